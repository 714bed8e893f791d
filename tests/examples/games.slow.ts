// Plays both games with the mouse, the keyboard and touch. Set SCREENSHOTS to a folder to keep pictures of them.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { PROJECT_ROOT, startListening } from "../support/server.js";

const test = testNeeding("Chromium", chromiumPath);
const PATIENCE = { timeout: 45_000, polling: 100 };

async function open(game: string, viewport: { width: number; height: number }, hasTouch = false) {
  const server = await startListening([process.execPath, "--import", "tsx", `examples/${game}/play.ts`], {
    cwd: PROJECT_ROOT,
    env: { ...process.env, PORT: "0", DOTENV_CONFIG_QUIET: "true" },
  });
  onTestFinished(async () => void (await server.stop()));
  const browser = await launchBrowser();
  onTestFinished(browser.close);
  // `visit` waits for the mark of the project's own page.
  const page = await browser.visit(server.url, { viewport, hasTouch }, (fresh) =>
    fresh.addInitScript("gridmarch = true"),
  );
  await page.waitForFunction("window.nav");
  return {
    page,
    until: (condition: string) => page.waitForFunction(condition, undefined, PATIENCE),
    problems: () => [...browser.errors, server.stderr()].filter(Boolean),
  };
}

async function picture(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

test("the RPG: walk by keys and by clicks, be chased, fight, and take the stairs", {
  timeout: 150_000,
}, async () => {
  const { page, until, problems } = await open("rpg", { width: 1056, height: 700 });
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

test("the skirmish: mine, build, and attack-move into the fog", { timeout: 150_000 }, async () => {
  const { page, until, problems } = await open("skirmish", { width: 1280, height: 756 });
  const click = (x: number, y: number, button: "left" | "right" = "left") =>
    page.mouse.click(32 * x, 32 * y, { button });
  const units = (condition: string) =>
    `[...nav.units.values()].filter(({ x, team, data }) => ${condition}).length`;
  const build = async (name: string, x: number, y: number) => {
    await page.getByRole("button", { name }).click();
    await click(x, y);
  };
  expect(await page.evaluate(units('team === "red"'))).toBe(0);

  await build("Gate", 11.5, 10.5);
  await until('nav.structures.some(({ gate, team }) => gate && team === "blue")');
  await page.mouse.move(32 * 5, 32 * 12.6);
  await page.mouse.down();
  await page.mouse.move(32 * 10, 32 * 17);
  await page.mouse.up();
  await page.getByLabel("Formation").selectOption("line");
  await click(39.9, 21.9, "right");
  await click(32, 11, "right");
  await until(`${units('team === "blue" && x > 13')} >= 8`);
  await until("room.state.gold >= 80");
  await build("Barracks", 7.5, 14.5);
  await picture(page, "skirmish-march");

  await until(`${units('team === "red"')} > 0 && ${units('data.kind === "archer" && data.blow')} > 0`);
  await until('!nav.structures.some(({ gate, team }) => gate && team === "red")');
  await picture(page, "skirmish-battle");
  await until('nav.structures.filter(({ team }) => team === "blue").length === 3');
  expect(problems()).toEqual([]);
});

test("the skirmish on a phone: a tap orders, and a swipe or a pinch does not", {
  timeout: 90_000,
}, async () => {
  const { page, until, problems } = await open("skirmish", { width: 390, height: 844 }, true);
  await until("document.forms[0].gold.value");
  await page.evaluate("targets = []; void (nav.move = (units, to) => targets.push(nav.cellAt(to)))");
  await page.getByLabel("Order").selectOption("move");
  const map = await page.locator("canvas").boundingBox();
  const pixelsACell = map.width / (await page.evaluate<number>("nav.grid.width"));
  const device = await page.context().newCDPSession(page);
  // Each step lists the cells under the fingers.
  const gesture = async (...steps: number[][][]) => {
    for (const [i, fingers] of [...steps, []].entries()) {
      await device.send("Input.dispatchTouchEvent", {
        type: i === 0 ? "touchStart" : i < steps.length ? "touchMove" : "touchEnd",
        touchPoints: fingers.map(([x, y], id) => ({
          id,
          x: map.x + x * pixelsACell,
          y: map.y + y * pixelsACell,
        })),
      });
    }
  };
  const selectArmy = () => gesture([[1, 1]], [[12, 20]]);

  await selectArmy();
  await gesture([[20, 4]], [[26, 4]]);
  await selectArmy();
  await gesture([
    [20, 4],
    [24, 4],
  ]);
  await gesture([[18.5, 11.5]]);
  await until("targets.length > 0");
  expect(await page.evaluate("targets")).toEqual([{ x: 18, y: 11 }]);
  await picture(page, "skirmish-phone");
  expect(problems()).toEqual([]);
});
