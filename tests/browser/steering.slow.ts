import { expect } from "vitest";
import { onScreen } from "../support/browser.js";
import { serveOpenMap } from "../support/open-map.js";
import {
  clickAt,
  expectAtRestNear,
  fingersOn,
  gap,
  offsets,
  PHONE,
  press,
  relayTo,
  selected,
  test,
  toolOf,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host, guest, shared } = usePages(() => serveOpenMap(60, ["--units", "1"]));

const heroOf = async (page, onlooker = page) => (await unitsOf(page, onlooker))[0];

test("keys move a unit before the server can know, and everyone sees it rest in one place", async () => {
  const relay = await relayTo(shared.server);
  const page = await host({}, relay.url);
  const witness = await guest(page);
  const start = await heroOf(page);
  await page.keyboard.press("v");
  await page.waitForFunction("[...gridmarch.nav.units.values()].some((unit) => unit.activity === 'steer')");
  relay.stall();
  await page.keyboard.down("s");
  await until(async () => expect((await heroOf(page)).y).toBeGreaterThan(start.y + 0.1));
  relay.resume();
  await until(async () => expect((await heroOf(page, witness)).y).toBeGreaterThan(start.y + 2));
  await page.keyboard.up("s");
  await until(async () => {
    const seen = await heroOf(page, witness);
    expect(seen.speed).toBe(0);
    expect(gap(await heroOf(page), seen)).toBeLessThan(0.05);
  });

  const goal = (await offsets(page))(2, 0);
  await clickAt(page, goal, "right");
  await until(async () => expectAtRestNear(await unitsOf(page, witness), goal, 0.3));
  expect(await toolOf(page)).toBe("steer");

  const card = page.locator("#unit-facts");
  await page.keyboard.down("w");
  await card.getByText("steer").waitFor();
  await page.keyboard.up("w");
  await page.keyboard.press("Escape");
  await card.getByText("idle").waitFor();
  await page.keyboard.press("w");
  expect(await page.evaluate("gridmarch.game.tool")).toBe("wall");
});

test("on a phone a drag is a stick, the camera goes along, and a tap walks there", async () => {
  const page = await host(PHONE);
  const touch = await fingersOn(page);
  const start = await heroOf(page);
  await press(page, "Steer");
  await touch("touchStart", { x: 250, y: 300 });
  await touch("touchMove", { x: 190, y: 300 });
  await until(async () => expect((await heroOf(page)).x).toBeLessThan(start.x - 3));
  await touch("touchEnd");
  await until(async () => {
    const hero = await heroOf(page);
    expect(hero).toMatchObject({ speed: 0, y: expect.closeTo(start.y, 1) });
    expect(await page.evaluate("gridmarch.game.camera.x")).toBeCloseTo(hero.x, 0);
  });
  expect(await selected(page)).toEqual([start.id]);

  const goal = (await offsets(page))(0, -4);
  const { x, y } = await onScreen(page, goal);
  await page.touchscreen.tap(x, y);
  // Letting go does not end the walk.
  await press(page, "Steer");
  await until(async () => expectAtRestNear(await unitsOf(page), goal, 0.3));
});

test("a unit that is let go while the connection is down stops being steered once it is back", async () => {
  const relay = await relayTo(shared.server);
  const page = await host({}, relay.url);
  await press(page, "Steer");
  await page.waitForFunction("gridmarch.game.selection.units[0].activity === 'steer'");
  relay.refuse();
  relay.cut();
  await page.waitForFunction("gridmarch.nav.status === 'reconnecting'");
  await page.keyboard.press("Escape");
  relay.refuse(false);
  await page.waitForFunction("gridmarch.game.selection.units[0].activity === 'idle'");
});
