import { expect } from "vitest";
import { onScreen } from "../support/browser.js";
import { serveOpenMap } from "../support/open-map.js";
import {
  clickAt,
  drag,
  expectAtRestNear,
  fingersOn,
  offsets,
  pixelAt,
  selected,
  test,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host } = usePages(() => serveOpenMap(120, ["--units", "4"]));

const cameraOf = (page) => page.evaluate("(({ x, y, zoom }) => ({ x, y, zoom }))(gridmarch.game.camera)");

test("units are selected by click, Shift, box, select-all and groups", async () => {
  const page = await host();
  const at = await offsets(page);
  const units = await unitsOf(page);
  const ids = units.map(({ id }) => id);
  expect(await selected(page)).toEqual(ids);

  await clickAt(page, units[0]);
  await page.keyboard.down("Shift");
  for (const unit of [units[1], units[2], units[0]]) await clickAt(page, unit);
  await page.keyboard.up("Shift");
  expect(await selected(page)).toEqual([ids[1], ids[2]]);
  await page.keyboard.press("Control+1");

  await clickAt(page, at(8, 0));
  expect(await selected(page)).toEqual([]);
  await drag(page, at(4, 4), at(-4, -4));
  expect(await selected(page)).toEqual(ids);
  await page.keyboard.press("1");
  expect(await selected(page)).toEqual([ids[1], ids[2]]);
  await page.keyboard.press("a");
  expect(await selected(page)).toEqual(ids);
});

test("orders are queued with Shift, and units follow, patrol and stop", async () => {
  const page = await host();
  const at = await offsets(page);
  const [leader, follower] = await unitsOf(page);
  await page.evaluate(() => {
    window.ended = [];
    gridmarch.nav.on("outcomes", (outcomes) => window.ended.push(...outcomes.map(({ outcome }) => outcome)));
  });
  const unit = async ({ id }) => (await unitsOf(page)).filter((other) => other.id === id);

  await clickAt(page, leader);
  await clickAt(page, at(4, 3), "right");
  await page.keyboard.down("Shift");
  await clickAt(page, at(8, 0), "right");
  await page.keyboard.up("Shift");
  await until(async () => expectAtRestNear(await unit(leader), at(8, 0), 0.2));

  await clickAt(page, (await unit(follower))[0]);
  await page.keyboard.press("f");
  await clickAt(page, at(8, 0));
  await until(async () => expectAtRestNear(await unit(follower), at(8, 0), 2));

  await page.getByRole("button", { name: "Patrol" }).click();
  await clickAt(page, at(8, 4));
  await until(async () => expect((await unit(follower))[0].y).toBeGreaterThan(at(8, 2.5).y));
  await until(async () => expect((await unit(follower))[0].y).toBeLessThan(at(8, 2).y));
  await page.keyboard.press("s");
  await until(async () =>
    expect(await page.evaluate("ended")).toEqual(["arrived", "arrived", "superseded", "cancelled"]),
  );
});

test("an order into a sealed yard says why it fell short, and overlays show the yard and a swamp", async () => {
  const page = await host();
  const at = await offsets(page);
  const { x, y } = at(8, 0);
  await page.evaluate(
    async ([left, top]) => {
      await gridmarch.nav.edit({ x: left - 2, y: top - 2, width: 5, height: 5, blocked: true });
      await gridmarch.nav.edit({ x: left - 1, y: top - 1, width: 3, height: 3, blocked: false });
    },
    [Math.floor(x), Math.floor(y)],
  );
  await clickAt(page, at(8, 0), "right");
  await page.getByText("There is no way there").waitFor();

  const colorAt = (point) => pixelAt(page, "terrain", point);
  const contrast = async () => {
    const [inside, outside] = [await colorAt(at(8, 0)), await colorAt(at(0, 5))];
    return Math.hypot(...inside.map((channel, index) => channel - outside[index]));
  };
  expect(await contrast()).toBeLessThan(40);
  await page.getByRole("button", { name: "Regions" }).click();
  await until(async () => expect(await contrast()).toBeGreaterThan(80));

  await page.keyboard.press("m");
  await clickAt(page, at(0, 5));
  await page.getByRole("button", { name: "Penalties" }).click();
  await until(async () => {
    const [[red, green], [, plainGreen]] = [await colorAt(at(0, 5)), await colorAt(at(8, 0))];
    expect(green).toBeLessThan(Math.min(red, plainGreen) - 40);
  });
});

test("added units scatter, and the figures show the load", async () => {
  const page = await host();
  await page.getByRole("button", { name: "+100" }).click();
  await until(async () => expect(await selected(page)).toHaveLength(104));
  await page.getByRole("button", { name: "Scatter" }).click();
  await until(async () =>
    expect((await unitsOf(page)).filter(({ speed }) => speed > 0).length).toBeGreaterThan(90),
  );
  await until(async () => {
    const values = await page.locator("#figures b").allTextContents();
    expect(values).toEqual(Array(5).fill(expect.stringMatching(/^\d/)));
  });
});

test("a crowd too large to draw one by one still shows each unit in its place", async () => {
  const page = await host({ deviceScaleFactor: 2 });
  await page.evaluate("gridmarch.nav.spawn(1500, { x: 60, y: 60 })");
  await page.evaluate("gridmarch.game.camera.lookAt({ x: 60, y: 60 }, 10)");
  await until(async () => {
    const crowd = (await unitsOf(page)).slice(4).sort((a, b) => a.x - b.x);
    expect(crowd).toHaveLength(1500);
    const [leftmost, rightmost] = [crowd[0], crowd.at(-1)];
    const opacityAt = async ({ x, y }, dx) => (await pixelAt(page, "field", { x: x + dx, y }))[3];
    expect([await opacityAt(leftmost, -0.8), await opacityAt(leftmost, 0)]).toEqual([0, 255]);
    expect([await opacityAt(rightmost, 0), await opacityAt(rightmost, 0.8)]).toEqual([255, 0]);
  });
});

test("the keyboard alone pans, zooms, gives an order and opens the help", async () => {
  const page = await host();
  const start = await cameraOf(page);
  await page.keyboard.press("+");
  await page.keyboard.down("ArrowDown");
  await page.waitForFunction((y) => gridmarch.game.camera.y > y + 3, start.y);
  await page.keyboard.up("ArrowDown");
  await page.keyboard.press("Enter");
  const camera = await cameraOf(page);
  expect(camera.zoom).toBeGreaterThan(start.zoom);
  await until(async () => expectAtRestNear(await unitsOf(page), camera));
  await page.keyboard.press("?");
  await page.getByRole("heading", { name: "How to play" }).waitFor();
});

test("on a phone everything fits and is sharp, a tap orders, and fingers select, pan and pinch", async () => {
  const viewport = { width: 360, height: 640 };
  const page = await host({ viewport, deviceScaleFactor: 2, isMobile: true, hasTouch: true });
  expect(await page.evaluate("document.getElementById('field').width")).toBe(720);
  const buttons = await page.locator(":is(header, #toolbar) button").all();
  expect(buttons).not.toEqual([]);
  for (const button of buttons) {
    const { x, y, width, height } = await button.boundingBox();
    expect(Math.min(x, y, viewport.width - x - width, viewport.height - y - height)).toBeGreaterThanOrEqual(
      0,
    );
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(32);
  }

  const goal = (await offsets(page))(5, -3);
  const { x, y } = await onScreen(page, goal);
  await page.touchscreen.tap(x, y);
  await until(async () => expectAtRestNear(await unitsOf(page), goal));

  const touch = await fingersOn(page);
  await page.evaluate("gridmarch.game.selection.select([])");
  await touch("touchStart", { x: x - 50, y: y - 50 });
  await page.waitForFunction("gridmarch.game.box");
  await touch("touchMove", { x: x + 50, y: y + 50 });
  await touch("touchEnd");
  await until(async () => expect(await selected(page)).toHaveLength(4));

  const row = (xs) => xs.map((left) => ({ x: left, y: 200 }));
  const swipe = (from, to) =>
    Promise.all([touch("touchStart", ...row(from)), touch("touchMove", ...row(to)), touch("touchEnd")]);
  const start = await cameraOf(page);
  await swipe([250], [160]);
  await until(async () => expect((await cameraOf(page)).x).toBeCloseTo(start.x + 90 / start.zoom));
  await swipe([140, 220], [100, 260]);
  await until(async () => expect((await cameraOf(page)).zoom).toBeCloseTo(2 * start.zoom));
});
