import { expect } from "vitest";
import { onScreen } from "../support/browser.js";
import { serveOpenMap } from "../support/open-map.js";
import {
  around,
  clickAt,
  drag,
  edit,
  fingersOn,
  gap,
  idsOf,
  offsets,
  onMinimap,
  PHONE,
  press,
  selected,
  spyOnOrders,
  test,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host } = usePages(() => serveOpenMap(120, ["--units", "6"]));

const middleOf = (page) => page.evaluate("({ x: gridmarch.game.camera.x, y: gridmarch.game.camera.y })");

test.each(["Enter", "Space"])("after a button is pressed by keyboard, %s acts on the map", async (key) => {
  const page = await host();
  const sent = await spyOnOrders(page);
  for (const [button, type] of [
    ["Patrol", "nav:patrol"],
    ["All", "nav:move"],
  ]) {
    await page.getByRole("button", { name: button, exact: true }).focus();
    await page.keyboard.press(key);
    const start = await middleOf(page);
    await page.keyboard.down("ArrowDown");
    await page.waitForFunction((y) => gridmarch.game.camera.y > y + 5, start.y);
    await page.keyboard.up("ArrowDown");
    await page.keyboard.press(key);
    const [order] = await sent();
    expect(order.type).toBe(type);
    expect(gap(order.points?.[0] ?? order, await middleOf(page))).toBeLessThan(0.01);
  }
});

test("an empty selection does not replace a group, and the number pad recalls one", async () => {
  const page = await host();
  await page.keyboard.press("Shift+Digit1");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+Digit1");
  await page.getByText("Select some units to save as group 1").waitFor();
  expect(await selected(page)).toEqual([]);
  await page.keyboard.press("Numpad1");
  expect(await selected(page)).toEqual(await idsOf(page));
});

test("a shaky right-click is an order, and the minimap aims a tool", async () => {
  const page = await host();
  const sent = await spyOnOrders(page);
  const [goal, middle] = [(await offsets(page))(6, 0), await middleOf(page)];
  const { x, y } = await onScreen(page, goal);
  await page.mouse.move(x, y);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(x + 7, y);
  await page.mouse.up({ button: "right" });
  expect(await sent()).toMatchObject([{ type: "nav:move", x: expect.closeTo(goal.x, 0) }]);

  await press(page, "Patrol");
  const far = await onMinimap(page, { x: 60, y: 60 });
  await page.mouse.click(far.x, far.y);
  expect(gap((await sent())[0].points[0], { x: 60, y: 60 })).toBeLessThan(2);
  await press(page, "Wall");
  const farther = await onMinimap(page, { x: 70, y: 60 });
  await page.mouse.move(far.x, far.y);
  await page.mouse.down();
  await page.mouse.move(farther.x, farther.y);
  await page.mouse.up();
  await page.waitForFunction("[59, 60, 61].some((y) => gridmarch.nav.grid.isBlocked(65, y))");
  await press(page, "Wall");
  expect(await middleOf(page)).toEqual(middle);

  await page.mouse.click(far.x, far.y);
  expect(gap(await middleOf(page), { x: 60, y: 60 })).toBeLessThan(2);
  expect(await sent()).toEqual([]);
});

test("on a phone a slow tap and a tap in the crowd are orders, and every target takes a finger", async () => {
  const page = await host(PHONE);
  const sent = await spyOnOrders(page);
  const touch = await fingersOn(page);
  const units = await unitsOf(page);
  const inCrowd = await onScreen(page, units[0]);
  await page.touchscreen.tap(inCrowd.x, inCrowd.y);
  await touch("touchStart", await onScreen(page, (await offsets(page))(5, -2)));
  await page.waitForFunction("gridmarch.game.box");
  await touch("touchEnd");
  const order = { type: "nav:move", units: units.map(({ id }) => id) };
  await page.waitForFunction("sent.length === 2");
  expect(await sent()).toMatchObject([order, order]);
  await press(page, "None");
  expect(await selected(page)).toEqual([]);

  for (const panel of ["Room", "Invite"]) {
    await press(page, panel);
    const targets = await page
      .locator(":is(button, input, select):visible")
      .evaluateAll((all) => all.map((it) => [it.textContent, Math.min(it.offsetWidth, it.offsetHeight)]));
    expect(targets.length).toBeGreaterThan(20);
    expect(targets.filter(([, side]) => side < 44)).toEqual([]);
  }
});

test("erasing a wall lays bare the road and the swamp under it, and erasing again clears them", async () => {
  const page = await host();
  const at = await offsets(page);
  const cells = [at(8, -2), at(8, 2)];
  await edit(
    page,
    { ...around(cells[0], 1), terrain: "road" },
    { ...around(cells[1], 1), terrain: "swamp", penalty: 30 },
  );
  const stroke = async (expected) => {
    await drag(page, at(8, -2), at(8, 3));
    const read = (points) => {
      const { grid } = gridmarch.nav;
      return points.map(({ x, y }) =>
        grid.isBlocked(x, y) ? "wall" : `${grid.terrainAt(x, y)} ${grid.penaltyAt(x, y)}`,
      );
    };
    await until(async () => expect(await page.evaluate(read, cells)).toEqual(expected));
    await page.waitForFunction("gridmarch.game.brush.unanswered.size === 0");
  };
  await press(page, "Wall");
  await stroke(["wall", "wall"]);
  await press(page, "Erase");
  await stroke(["road 0", "swamp 30"]);
  await stroke(["ground 0", "ground 0"]);
  await clickAt(page, at(0, 5), "right");
  expect(await page.evaluate("gridmarch.game.tool")).toBe("select");
});
