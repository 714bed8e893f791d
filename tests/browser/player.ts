import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, vi } from "vitest";
import { chromiumPath, launchBrowser, onScreen } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { startRelay } from "../support/relay.js";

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

export const PHONE = {
  viewport: { width: 360, height: 640 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

export const idsOf = async (page: Page) => (await unitsOf(page)).map(({ id }) => id);

export async function reload(page: Page) {
  await page.reload();
  await page.waitForFunction("window.gridmarch");
}

/** A relay to a server, which lasts as long as the test. */
export async function relayTo({ url }) {
  const relay = await startRelay(url);
  onTestFinished(relay.close);
  return relay;
}

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** The cell that holds a point, as a rectangle `reach` cells larger on each side. */
export const around = ({ x, y }, reach = 0) => ({
  x: Math.floor(x) - reach,
  y: Math.floor(y) - reach,
  width: 2 * reach + 1,
  height: 2 * reach + 1,
});

export async function edit(page: Page, ...edits) {
  const replies = await page.evaluate((all) => Promise.all(all.map((one) => gridmarch.nav.edit(one))), edits);
  expect(replies).toEqual(edits.map(() => ({ ok: true })));
}

/** Walls in the three by three cells round a point. */
export const seal = (page: Page, point) =>
  edit(page, { ...around(point, 2), blocked: true }, { ...around(point, 1), blocked: false });

/** Returns a function that gives the orders which the page has sent since it was last called. */
export async function spyOnOrders(page: Page) {
  await page.evaluate(() => {
    const { room } = gridmarch;
    const send = room.send.bind(room);
    window.sent = [];
    room.send = (type, message) => {
      if (/move|follow|patrol|hold/.test(type)) window.sent.push({ type, ...message });
      send(type, message);
    };
  });
  return () => page.evaluate("sent.splice(0)");
}

/** Fingers on the screen: `touch("touchStart", point)`, and so on. */
export async function fingersOn(page: Page) {
  const input = await page.context().newCDPSession(page);
  return (type, ...points) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(({ x, y }, id) => ({ x, y, id })),
    });
}

/** Where a point of a square map is on the minimap. */
export async function onMinimap(page: Page, { x, y }) {
  const box = await page.locator("#minimap").boundingBox();
  const scale = (box.width - 2) / (await page.evaluate("gridmarch.nav.grid.width"));
  return { x: box.x + 1 + x * scale, y: box.y + 1 + y * scale };
}

export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const contrast = (a, b) => Math.hypot(...a.map((channel, index) => channel - b[index]));

export const toolOf = (page: Page) => page.evaluate("gridmarch.game.tool");

/** Returns a function that gives all that the page has told the player in passing. */
export async function spyOnToasts(page: Page) {
  await page.evaluate(() => {
    window.toasts = [];
    new MutationObserver((changes) => {
      for (const { addedNodes } of changes)
        window.toasts.push(...[...addedNodes].map((it) => it.textContent));
    }).observe(document.getElementById("toasts"), { childList: true });
  });
  return () => page.evaluate("toasts");
}
