import { expect } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import {
  clickAt,
  expectAtRestNear,
  gap,
  offsets,
  pixelAt,
  press,
  reload,
  seal,
  spyOnOrders,
  spyOnToasts,
  test,
  toolOf,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host, guest } = usePages(() => serveOpenMap(120, ["--units", "2"]));

async function queueAt(page, point, button: "left" | "right" = "right") {
  await page.keyboard.down("Shift");
  await clickAt(page, point, button);
  await page.keyboard.up("Shift");
}

const plansOf = (page) =>
  page.evaluate(
    "[...gridmarch.nav.plans.values()].map(({ orders }) => orders.map(({ type }) => type).join())",
  );
const untilPlans = (page, types) => until(async () => expect(await plansOf(page)).toEqual([types, types]));

/** Whether the flag of a waypoint is drawn there. */
async function hasFlag(page, { x, y }) {
  const zoom = await page.evaluate("gridmarch.game.camera.zoom");
  const pixels = await Promise.all([6, -6].map((dy) => pixelAt(page, "field", { x, y: y + dy / zoom })));
  return pixels.every((pixel) => pixel[3] > 200);
}

async function holdAndReload() {
  const page = await host();
  const at = await offsets(page);
  await press(page, "Hold");
  await untilPlans(page, "hold");
  await reload(page);
  await untilPlans(page, "hold");
  return { page, at };
}

test("an order queued behind a hold or a patrol takes over, even one given before a reload", async () => {
  const { page, at } = await holdAndReload();
  const sent = await spyOnOrders(page);
  await press(page, "Queue");
  await press(page, "Patrol");
  await clickAt(page, at(6, 0));
  await clickAt(page, at(3, 3), "right");
  expect((await sent()).map(({ queue }) => queue)).toEqual([false, false, false]);
  await until(async () => expectAtRestNear(await unitsOf(page), at(3, 3)));
});

test("it also takes over for a unit whose plan the page is not watching, as in a large selection", async () => {
  const { page, at } = await holdAndReload();
  await page.evaluate("gridmarch.nav.watchPlans([])");
  await queueAt(page, at(3, 3));
  await until(async () => expectAtRestNear(await unitsOf(page), at(3, 3)));
});

test("a patrol runs from each unit's own post, or from the end of the move that it is queued behind", async () => {
  const page = await host();
  const at = await offsets(page);
  const [first] = await unitsOf(page);
  await page.evaluate(([id, goal]) => gridmarch.nav.move([id], goal), [first.id, at(0, 4)]);
  await until(async () => expect((await unitsOf(page)).map(({ speed }) => speed)).toEqual([0, 0]));
  const units = await unitsOf(page);
  const sent = await spyOnOrders(page);
  await press(page, "Patrol");
  await clickAt(page, at(8, 0));
  const patrols = await sent();
  for (const unit of units) {
    expect(gap(patrols.find((patrol) => patrol.units[0] === unit.id).points[1], unit)).toBeLessThan(0.1);
  }

  await page.evaluate("gridmarch.game.camera.zoomBy(0.4)");
  await clickAt(page, at(45, 0), "right");
  await press(page, "Patrol");
  await queueAt(page, at(30, 10), "left");
  const [move, patrol] = await sent();
  expect(patrol).toMatchObject({ queue: true, points: [{}, { x: move.x, y: move.y }] });
});

test("a queued order replaces only an endless one, and a queued patrol gains a point", async () => {
  const page = await host();
  const at = await offsets(page);
  await page.evaluate("gridmarch.game.camera.zoomBy(0.2)");
  const [first, second, third, fourth] = [at(80, 0), at(30, 10), at(10, 10), at(10, -10)];
  const near = (...points) =>
    points.map(({ x, y }) => ({ x: expect.closeTo(x, 0), y: expect.closeTo(y, 0) }));
  const untilPoints = (...orders) =>
    until(async () =>
      expect(
        await page.evaluate(
          "[...gridmarch.nav.plans.values()].map((it) => it.orders.map(({ points }) => points))",
        ),
      ).toEqual([orders, orders]),
    );
  await queueAt(page, first);
  await page.keyboard.press("Shift+H");
  await queueAt(page, second);
  await page.keyboard.press("p");
  for (const point of [third, fourth]) await queueAt(page, point, "left");
  await untilPlans(page, "move,move,patrol");
  await untilPoints(near(first), near(second), near(third, fourth, second));

  // After a reload, only the server knows the queue.
  await reload(page);
  await untilPlans(page, "move,move,patrol");
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle, 8), third);
  await queueAt(page, third);
  await untilPoints(near(first), near(second), near(third));
});

test("a spot that a unit holds is not called out of reach", async () => {
  const page = await host();
  const [holder, walker] = await unitsOf(page);
  const spot = (await offsets(page))(3, 0);
  await page.evaluate(([id, goal]) => gridmarch.nav.move([id], goal), [holder.id, spot]);
  await page.evaluate((id) => void gridmarch.nav.hold([id]), holder.id);
  const told = await spyOnToasts(page);
  await clickAt(
    page,
    (await unitsOf(page)).find(({ id }) => id === walker.id),
  );
  await clickAt(page, spot, "right");
  await until(async () => expect(await told()).not.toEqual([]));
  expect(await told()).toEqual(["Another unit holds that spot: stopped beside it"]);
});

test("queued waypoints stay on the map, and a unit that holds stands on a square", async () => {
  const page = await host();
  const at = await offsets(page);
  const [unit] = await unitsOf(page);
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle, 60), unit);
  const corner = async () => (await pixelAt(page, "field", { x: unit.x - 0.42, y: unit.y - 0.42 }))[3];
  await until(async () => expect(await corner()).toBeLessThan(100));
  await press(page, "Hold");
  await until(async () => expect(await corner()).toBe(255));

  await page.evaluate("gridmarch.game.camera.zoomBy(1 / 8)");
  const waypoints = [at(45, 0), at(30, 10), at(10, 10)];
  for (const waypoint of waypoints) await queueAt(page, waypoint);
  await untilPlans(page, "move,move,move");
  // The ripple of the click has to be over.
  await page.waitForFunction("performance.now() - gridmarch.game.markers.at(-1).sinceMs > 1000");
  for (const waypoint of waypoints.slice(1)) expect(await hasFlag(page, waypoint)).toBe(true);
  await press(page, "Stop");
  await until(async () => expect(await hasFlag(page, waypoints[2])).toBe(false));
});

test("a move, a patrol and a follow into a sealed pen say that there is no way, before the walk", async () => {
  const page = await host();
  const at = await offsets(page);
  const pen = at(50, 0);
  await seal(page, pen);
  await page.evaluate((point) => gridmarch.nav.spawn(1, point), pen);
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle, 10), at(25, 0));
  await until(async () => expect(await unitsOf(page)).toHaveLength(3));
  await page.evaluate(() => {
    const { tell } = gridmarch.game;
    gridmarch.game.tell = (text) => {
      window.told = text;
      tell(text);
    };
  });
  for (const tool of ["", "Patrol", "Follow"]) {
    if (tool) await press(page, tool);
    await clickAt(page, pen, tool ? "left" : "right");
    await page.waitForFunction("window.told === 'There is no way there'");
    await page.getByText("There is no way there").waitFor();
    expect(gap((await unitsOf(page))[0], pen)).toBeGreaterThan(10);
    await press(page, "Stop");
    await page.evaluate("window.told = undefined");
  }
});

test("Follow stays armed after a miss, and the player is told when the followed unit leaves", async () => {
  const page = await host();
  const other = await guest(page);
  await until(async () => expect(await unitsOf(other, page)).toHaveLength(2));
  const [target] = await unitsOf(other, page);
  await press(page, "Follow");
  await clickAt(page, (await offsets(page))(6, 0));
  await page.getByText("There is no unit there to follow").waitFor();
  await page.keyboard.press("n");
  await clickAt(page, await page.evaluate("(({ x, y }) => ({ x, y }))(gridmarch.game.selection.units[0])"));
  await page.getByText("A unit cannot follow itself").waitFor();
  expect(await toolOf(page)).toBe("follow");
  await page.keyboard.press("a");
  await page.evaluate((point) => gridmarch.game.camera.lookAt(point), target);
  await clickAt(page, target);
  await untilPlans(page, "follow");
  await other.evaluate("gridmarch.room.leave()");
  await page.getByText("The unit that was being followed is gone").waitFor();
});
