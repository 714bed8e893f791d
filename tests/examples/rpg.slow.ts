import { expect } from "vitest";
import { PATIENCE, picture, serve, test } from "./game.js";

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
