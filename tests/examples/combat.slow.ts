import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectToComeBack, PHONE, picture, serve, test } from "./game.js";

const inWindow = (page: Page, point: string) =>
  page.evaluate<[number, number]>(`(({ x, y }) => [x, y])(painter.view.transformPoint(${point}))`);
const RIVALS = '[...nav.units.values()].filter(({ team }) => team !== "horde" && team !== nav.team)';

test("the arena, for a player with a mouse and one with a phone", { timeout: 150_000 }, async () => {
  const game = await serve("combat");
  const mouse = await game.open({ viewport: { width: 1000, height: 600 } });
  const phone = await game.open(PHONE);
  await mouse.page.getByText("Player 2: 0").waitFor();
  expect(await mouse.page.evaluate(RIVALS)).toEqual([]);

  // The hero sets off although nothing reaches the server.
  game.network.stall();
  await mouse.page.mouse.click(...(await inWindow(mouse.page, "{ x: 6.5, y: 5.3 }")));
  await mouse.until("hero.x > 3.5");
  game.network.resume();
  await mouse.until("hero.x > 6.3 && hero.speed === 0");
  await phone.until(`${RIVALS}.length === 1`);

  await mouse.page.evaluate(`overWall = false;
    void setInterval(() => { overWall ||= nav.grid.isBlocked(hero.x, hero.y); }, 10)`);
  await mouse.page.mouse.move(...(await inWindow(mouse.page, "{ x: 6.5, y: 8.5 }")));
  await mouse.page.keyboard.press("Space");
  await mouse.until("overWall && hero.y > 7.3");

  await mouse.until("hero.data.health < 100");
  const nearest = `[...nav.units.values()].filter(({ team }) => team === "horde")
    .sort((a, b) => Math.hypot(a.x - hero.x, a.y - hero.y) - Math.hypot(b.x - hero.x, b.y - hero.y))[0]`;
  await expect
    .poll(
      async () => {
        await mouse.page.mouse.click(...(await inWindow(mouse.page, nearest)), { button: "right" });
        return mouse.page.evaluate("room.state.players.get(nav.owner).score");
      },
      { timeout: 30_000, interval: 200 },
    )
    .toBeGreaterThan(0);
  await picture(mouse.page, "arena");

  await phone.page.getByRole("button", { name: "Leap" }).tap();
  await phone.page.touchscreen.tap(...(await inWindow(phone.page, "{ x: 24.5, y: 4.5 }")));
  await phone.until("hero.data.leap && hero.x < 25.5");
  await picture(phone.page, "arena-phone");

  await expectToComeBack(game, mouse);
  await mouse.page.getByText(/You: [1-9]/).waitFor();
  expect(await mouse.page.getByRole("listitem").count()).toBe(2);
  expect(game.problems()).toEqual([]);
});
