import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { chromiumPath, launchBrowser, onScreen } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";

export const test = testNeeding("Chromium: put it on the PATH, or set CHROMIUM", chromiumPath);

export const until = (check) => vi.waitFor(check, { timeout: 30_000 });

/** Gives a test file a browser and a server. Each test has a room of its own, and fails on a page's error. */
export function usePages(serve) {
  const shared = { browser: undefined, server: undefined };
  beforeAll(async () => {
    if (chromiumPath) [shared.browser, shared.server] = await Promise.all([launchBrowser(), serve()]);
  });
  afterEach(async () => {
    await shared.browser.closePages();
    expect(shared.browser.errors.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([shared.browser?.close(), shared.server?.stop()]));

  return {
    shared,
    /** The first player in a new room. */
    async host(options = {}, url = shared.server.url) {
      const makeNewRoom = (page) =>
        page.route("**/joinOrCreate/**", (route) =>
          route.continue({ url: route.request().url().replace("joinOrCreate", "create") }),
        );
      return await shared.browser.visit(url, options, makeNewRoom);
    },
    /** Another player, by the link that the host's page offers. */
    async guest(host: Page, query = "") {
      return await shared.browser.visit((await host.locator("#invite-link").inputValue()) + query);
    },
  };
}

/** The units that `page` draws for the player of `ownersPage`. */
export async function unitsOf(ownersPage: Page, page = ownersPage) {
  const owner = await ownersPage.evaluate("gridmarch.nav.owner");
  return await page.evaluate(
    (wanted) =>
      [...gridmarch.nav.units.values()]
        .filter((unit) => unit.owner === wanted)
        .map(({ id, x, y, speed }) => ({ id, x, y, speed })),
    owner,
  );
}

export const selected = (page: Page) => page.evaluate("[...gridmarch.game.selection.ids]");

export async function clickAt(page: Page, point, button: "left" | "right" = "left") {
  const { x, y } = await onScreen(page, point);
  await page.mouse.click(x, y, { button });
}

export async function drag(page: Page, from, to) {
  const [start, end] = [await onScreen(page, from), await onScreen(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

/** Points relative to the player's units, with x counted towards the middle of the map. */
export async function offsets(page: Page) {
  const [{ x, y }] = await unitsOf(page);
  const side = x < (await page.evaluate("gridmarch.nav.grid.width")) / 2 ? 1 : -1;
  return (dx, dy) => ({ x: Math.floor(x) + 0.5 + dx * side, y: Math.floor(y) + 0.5 + dy });
}

export function expectAtRestNear(units, goal, cells = 3) {
  expect(units.length).toBeGreaterThan(0);
  for (const { x, y, speed } of units) {
    expect(Math.hypot(x - goal.x, y - goal.y)).toBeLessThan(cells);
    expect(speed).toBe(0);
  }
}

/** The red, green, blue and opacity of a canvas where a point of the map is. */
export function pixelAt(page: Page, canvasId: string, point) {
  return page.evaluate(
    ([id, at]) => {
      const { x, y } = gridmarch.game.camera.toScreen(at);
      return [
        ...document
          .getElementById(id)
          .getContext("2d")
          .getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data,
      ];
    },
    [canvasId, point],
  );
}
