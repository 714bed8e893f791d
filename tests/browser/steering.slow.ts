import { expect } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import { fingersOn, gap, PHONE, press, relayTo, selected, test, unitsOf, until, usePages } from "./player.js";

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

  await page.keyboard.press("Escape");
  await page.keyboard.press("w");
  expect(await page.evaluate("gridmarch.game.tool")).toBe("wall");
});

test("on a phone a drag is a stick, and the camera goes along", async () => {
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
});
