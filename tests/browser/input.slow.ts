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
  reload,
  selected,
  spyOnOrders,
  test,
  toolOf,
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

test("a shaky right-click is an order, and the minimap aims an order but builds nothing", async () => {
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
  expect(await middleOf(page)).toEqual(middle);
  await press(page, "Wall");
  const farther = await onMinimap(page, { x: 70, y: 60 });
  await page.mouse.move(far.x, far.y);
  await page.mouse.down();
  await page.mouse.move(farther.x, farther.y);
  await page.mouse.up();
  expect(gap(await middleOf(page), { x: 70, y: 60 })).toBeLessThan(2);
  // Edits are answered in turn, so a wall would have come before this.
  await edit(page, { x: 0, y: 0, penalty: 1 });
  expect(await page.evaluate("gridmarch.nav.grid.blocked.includes(1)")).toBe(false);
  await press(page, "Wall");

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

test("on a phone a pan after a rest keeps the selection, and a tap picks a unit that is being followed", async () => {
  const page = await host(PHONE);
  const touch = await fingersOn(page);
  const [ids, at, start] = [await idsOf(page), await offsets(page), await middleOf(page)];
  const { x, y } = await onScreen(page, at(0, -8));
  await touch("touchStart", { x, y });
  await page.waitForFunction("gridmarch.game.box");
  await touch("touchMove", { x: x + 30, y: y - 36 });
  await touch("touchEnd");
  await until(async () => expect((await middleOf(page)).y).toBeCloseTo(start.y + 2));
  expect(await selected(page)).toEqual(ids);

  const tap = async (point) => {
    const place = await onScreen(page, point);
    await page.touchscreen.tap(place.x, place.y);
  };
  const [leader] = await unitsOf(page);
  await press(page, "Follow");
  await tap(leader);
  await page.waitForFunction("gridmarch.nav.plans.size === 5");
  const sent = await spyOnOrders(page);
  await tap(leader);
  await until(async () => expect(await selected(page)).toEqual([leader.id]));
  expect(await sent()).toEqual([]);
});

test("letters, digits and signs work on Russian, French and Swiss keyboards", async () => {
  const page = await host();
  await page.addInitScript(
    "navigator.keyboard.getLayoutMap = async () => new Map([['KeyW', 'z'], ['KeyA', 'q']])",
  );
  await reload(page);
  const input = await page.context().newCDPSession(page);
  const [CONTROL, SHIFT] = [2, 8];
  /** The character that the layout gives, and where its key is on a US keyboard. */
  async function type(key, code, modifiers = 0) {
    for (const type of ["rawKeyDown", "keyUp"])
      await input.send("Input.dispatchKeyEvent", { type, key, code, modifiers });
  }
  async function zoomBy(...key) {
    const before = await page.evaluate("gridmarch.game.camera.zoom");
    await type(...key);
    return Math.sign((await page.evaluate("gridmarch.game.camera.zoom")) - before);
  }
  async function countAfter(...key) {
    await page.keyboard.press("Escape");
    await type(...key);
    return (await selected(page)).length;
  }
  async function opensHelp(...key) {
    await type(...key);
    const isOpen = await page.locator("#help").isVisible();
    await page.locator("#help").evaluate((dialog) => dialog.close());
    await page.locator("#field").focus();
    return isOpen;
  }

  // Russian
  expect([await countAfter("т", "KeyN"), await countAfter("ф", "KeyA", CONTROL)]).toEqual([1, 6]);
  await type("ц", "KeyW");
  expect(await toolOf(page)).toBe("wall");
  await type("Ц", "KeyW", SHIFT);
  expect(await opensHelp("?", "Digit7", SHIFT)).toBe(true);

  // French
  expect([await countAfter("q", "KeyA"), await countAfter("a", "KeyQ")]).toEqual([0, 6]);
  await type("q", "KeyA");
  await type("2", "Digit2", SHIFT);
  await type("n", "KeyN");
  await type("-", "Digit6", CONTROL);
  await type("2", "Digit2", SHIFT);
  expect(await selected(page)).toHaveLength(6);
  expect([await countAfter("é", "Digit2"), await countAfter("6", "Digit6", SHIFT)]).toEqual([6, 1]);
  expect([await zoomBy("-", "Digit6"), await zoomBy("+", "Equal", SHIFT)]).toEqual([-1, 1]);
  await type(",", "KeyM");
  expect(await toolOf(page)).toBe("select");
  expect(await opensHelp("?", "KeyM", SHIFT)).toBe(true);
  await type("v", "KeyV");
  await page.locator("#hint", { hasText: "ZQSD" }).waitFor();
  await page.keyboard.press("Escape");

  // Swiss
  expect([await zoomBy("-", "Slash"), await zoomBy("+", "Digit1", SHIFT)]).toEqual([-1, 1]);
  await type("*", "Digit3", SHIFT);
  expect([await countAfter("1", "Digit1"), await countAfter("3", "Digit3")]).toEqual([0, 1]);
  await type("y", "KeyZ");
  expect(await page.evaluate("gridmarch.game.tint")).toBe("penalties");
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
