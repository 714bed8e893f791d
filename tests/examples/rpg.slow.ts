import { expect } from "vitest";
import { expectToComeBack, PATIENCE, PHONE, picture, serve, test } from "./game.js";

test("the RPG: walk by keys and by clicks, be chased, fight, and take the stairs", {
  timeout: 150_000,
}, async () => {
  const { open, problems } = await serve("rpg");
  const { page, until } = await open({ viewport: { width: 1056, height: 700 } });
  const scene = "game.scene.scenes[0]";
  const pointAt = async (x: number, y: number) => {
    const view = await page.evaluate<{ x: number; y: number }>(`({ ...${scene}.cameras.main.worldView })`);
    await page.mouse.move(3 * (16 * x - view.x), 3 * (16 * y - view.y));
  };
  // A monster may step under the pointer, or into the way, so the player clicks until the hero is there.
  const clickUntil = (x: number, y: number, condition: string) =>
    expect
      .poll(
        async () => {
          if (await page.evaluate(condition)) return true;
          await pointAt(x, y);
          await page.mouse.down();
          await page.mouse.up();
        },
        { timeout: PATIENCE.timeout, interval: 500 },
      )
      .toBe(true);
  const walkTo = (x: number, y: number) =>
    clickUntil(x, y, `Math.hypot(hero.x / 16 - ${x}, hero.y / 16 - ${y}) < 0.3 && hero.speed === 0`);
  await until(`${scene}?.figures.size === 8`);
  await page.evaluate('moods = new Set(); void nav.on("data", ({ data }) => moods.add(data.mood))');

  await page.keyboard.down("d");
  await until("hero.x > 16 * 8");
  await page.keyboard.up("d");
  await until("hero.speed === 0");

  await pointAt(16.5, 5.5);
  await until(`${scene}.trail.commandBuffer.length > 100`);
  await picture(page, "rpg-preview");
  await walkTo(17.5, 10.5);
  await until('moods.has("chase") && hero.data.health < 30');
  await picture(page, "rpg-fight");
  await until('moods.has("flee")');

  await walkTo(26.5, 5.5);
  await page.keyboard.down("w");
  await until("hero.x > 16 * 32");
  await page.keyboard.up("w");
  await until(`${scene}.cameras.main.worldView.x >= 16 * 32`);
  await walkTo(40.5, 6.5);
  await picture(page, "rpg-crypt");
  await clickUntil(37.5, 2.5, "hero.x < 16 * 32");
  await until('moods.has("home")');
  expect(problems()).toEqual([]);
});

const HEROES = '[...nav.units.values()].filter(({ team }) => team === "heroes")';

test("the RPG keeps each player's hero through a reload, a drop, a crash and an absence", {
  timeout: 150_000,
}, async () => {
  const game = await serve("rpg");
  const newTab = await game.tabs();
  const first = await newTab();
  await first.page.evaluate("nav.move([hero.id], { x: 16 * 8.5, y: 16 * 5.5 })");
  const second = await newTab();
  await second.until(`game.scene.scenes[0]?.figures.size === 9`);
  const arrows = `[...game.scene.scenes[0].figures]
    .filter(([, { body }]) => body.list.some(({ type }) => type === "Triangle")).map(([id]) => id)`;
  expect(await second.page.evaluate(arrows)).toEqual([await second.page.evaluate("hero.id")]);
  await picture(second.page, "rpg-two");

  const isInPlace = "window.nav && Math.hypot(hero.x / 16 - 8.5, hero.y / 16 - 5.5) < 0.1";
  await first.until(isInPlace);
  await expectToComeBack(game, first);
  await first.until(`${isInPlace} && ${HEROES}.length === 2`);

  await second.page.close();
  // The first stop saves and says goodbye. The second leaves the page to find out for itself.
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    await game.stop(signal);
    await first.page.getByRole("alert").waitFor();
    await Promise.all([first.page.waitForEvent("load"), game.start()]);
    await first.until(`${isInPlace} && nav.units.size === 9`);
  }

  const secondAgain = await newTab();
  // Without this, a page that has left would join again.
  await first.page.route("**", (route) => route.abort());
  await first.page.evaluate("room.leave()");
  await first.page.close();
  await secondAgain.until(`${HEROES}.length === 1`);
  await (await newTab()).until(`${isInPlace} && ${HEROES}.length === 2`);
  expect(game.problems()).toEqual([]);
});

test("the RPG on a phone: a tap walks round the fence, which is drawn", async () => {
  const { open, problems } = await serve("rpg");
  const { page, until } = await open(PHONE);
  await until("game.scene.scenes[0]?.figures.size === 8");
  const stakes = "game.scene.scenes[0].children.list.filter(({ type }) => type === 'Rectangle').length";
  expect(await page.evaluate(`[nav.fences.length, ${stakes}]`)).toEqual([17, 4 * 17]);
  const canvas = await page.locator("canvas").boundingBox();
  expect(canvas.height).toBeGreaterThan(700);

  const { points } = await page.evaluate<{ points: { x: number }[] }>(
    "nav.preview(hero.id, { x: 16 * 6.5, y: 16 * 13.5 })",
  );
  expect(Math.max(...points.map(({ x }) => x / 16))).toBeGreaterThan(8);
  const view = await page.evaluate<DOMRect>("({ ...game.scene.scenes[0].cameras.main.worldView })");
  const zoom = canvas.width / view.width;
  await page.touchscreen.tap(canvas.x + zoom * (16 * 6.5 - view.x), canvas.y + zoom * (16 * 13.5 - view.y));
  await until("hero.y > 16 * 12");
  await picture(page, "rpg-phone");
  expect(problems()).toEqual([]);
});
