import { expect, onTestFinished } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import { startRelay } from "../support/relay.js";
import {
  clickAt,
  drag,
  expectAtRestNear,
  offsets,
  pixelAt,
  test,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host, guest, shared } = usePages(() => serveOpenMap(120, ["--units", "6"]));

test.each([2, 3])("%i players each order their units, and see the others' arrive", async (count) => {
  const pages = [await host()];
  while (pages.length < count) pages.push(await guest(pages[0]));
  const goals = [];
  for (const page of pages) {
    expect(await page.isVisible("#notice")).toBe(false);
    goals.push((await offsets(page))(7, 1));
    await clickAt(page, goals.at(-1), "right");
  }
  for (const page of pages) {
    for (const [index, owner] of pages.entries()) {
      await until(async () => expectAtRestNear(await unitsOf(owner, page), goals[index]));
    }
    await until(async () => expect(await page.locator("#players li").count()).toBe(count));
  }

  const [theirs] = await unitsOf(pages[1], pages[0]);
  await pages[0].locator("#players button").nth(1).click();
  await until(async () => expect((await pixelAt(pages[0], "field", theirs))[3]).toBe(255));
});

test("a wall drawn across a marching group shows, and the group goes round it", async () => {
  const page = await host();
  const at = await offsets(page);
  await page.evaluate(() => gridmarch.game.camera.zoomBy(0.4));
  const ground = await pixelAt(page, "terrain", at(24, 0));
  await page.evaluate(() => {
    const { nav } = gridmarch;
    window.framesInWalls = 0;
    setInterval(() => {
      for (const { x, y } of nav.units.values()) window.framesInWalls += nav.grid.isBlocked(x, y);
    }, 10);
  });
  const before = await unitsOf(page);

  await clickAt(page, at(29, 0), "right");
  await until(async () => expect(await unitsOf(page)).not.toEqual(before));
  await page.keyboard.press("w");
  await drag(page, at(24, -5), at(24, 5));
  await until(async () =>
    expect((await pixelAt(page, "terrain", at(24, 0)))[1]).toBeLessThan(ground[1] - 30),
  );
  await until(async () => expectAtRestNear(await unitsOf(page), at(29, 0)));
  expect(await page.evaluate("framesInWalls")).toBe(0);

  await page.getByRole("button", { name: "Erase" }).click();
  await drag(page, at(24, -5), at(24, 5));
  await until(async () => expect(await page.evaluate("gridmarch.nav.grid.blocked.includes(1)")).toBe(false));
});

test("a reload gets the same units back, with the map as it now is", async () => {
  const page = await host();
  const at = await offsets(page);
  const ids = (await unitsOf(page)).map(({ id }) => id);
  await page.evaluate(
    (cell) => gridmarch.nav.edit({ x: Math.floor(cell.x), y: Math.floor(cell.y), blocked: true }),
    at(4, 4),
  );

  for (const goal of [at(7, 0), at(0, 0)]) {
    await clickAt(page, goal, "right");
    await until(async () => expect((await unitsOf(page))[0].speed).toBeGreaterThan(0));
    await page.reload();
    await page.waitForFunction("window.gridmarch");
    expect((await unitsOf(page)).map(({ id }) => id)).toEqual(ids);
    await until(async () => expectAtRestNear(await unitsOf(page), goal));
  }
  expect(await page.evaluate(({ x, y }) => gridmarch.nav.grid.isBlocked(x, y), at(4, 4))).toBe(true);
  expect(await page.locator("#players li").count()).toBe(1);
});

test("a duplicated tab is told that it is a new player, and the first plays on", async () => {
  const page = await host();
  const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void open(location.href)")]);
  await copy.waitForFunction("window.gridmarch");
  expect(await copy.evaluate("gridmarch.nav.owner")).not.toBe(await page.evaluate("gridmarch.nav.owner"));
  expect(await page.evaluate("gridmarch.nav.status")).toBe("connected");
  expect(await copy.innerText("#notice:visible")).toContain("Another tab is playing your units");
  expect(await page.isVisible("#notice")).toBe(false);
});

test("the page says when its connection drops, and plays on once it is back", async () => {
  const relay = await startRelay(shared.server.url);
  onTestFinished(relay.close);
  const page = await host({}, relay.url);
  await page.evaluate(() => {
    const status = document.getElementById("status");
    window.shown = [];
    new MutationObserver(() => window.shown.push(status.textContent)).observe(status, { childList: true });
  });
  relay.cut();
  await until(async () => expect(await page.evaluate("shown")).toEqual(["Reconnecting", "Connected"]));
  const goal = (await offsets(page))(5, 0);
  await clickAt(page, goal, "right");
  await until(async () => expectAtRestNear(await unitsOf(page), goal));

  await page.evaluate("gridmarch.room.leave()");
  await page.getByRole("button", { name: "Join again" }).waitFor();
});

test("a name full of markup stays text", async () => {
  const [joinedAs, renamedTo] = ["<img src=x onerror=alert(1)>", '"><b>&amp;</b><script>'];
  const page = await host();
  const other = await guest(page, `&name=${encodeURIComponent(joinedAs)}`);
  const names = () => page.locator("#players .name").allTextContents();
  await until(async () => expect(await names()).toContain(joinedAs));

  await other.getByRole("button", { name: "Invite" }).click();
  await other.getByText("This link works only on this computer").waitFor();
  await other.getByLabel("The name that others see").fill(renamedTo);
  await other.keyboard.press("Enter");
  await until(async () => expect(await names()).toContain(renamedTo));
  expect(await page.locator("#players :is(img, b, script)").count()).toBe(0);
});

test("a link to a room that has ended leads to another, and says so", async () => {
  const page = await host({}, `${shared.server.url}/?room=gone`);
  await page.getByText("That room is full or has ended").waitFor();
  expect(await unitsOf(page)).toHaveLength(6);
});
