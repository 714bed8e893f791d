import type { Page } from "playwright-core";
import { expect } from "vitest";
import { PATIENCE, PHONE, picture, serve, test } from "./game.js";

const units = (condition: string) =>
  `[...nav.units.values()].filter(({ x, team, data }) => ${condition}).length`;
const IDS = "[...nav.units.values()].filter(({ team }) => team === nav.team).map(({ id }) => id)";
const shows = (page: Page, text: string | RegExp) => page.getByText(text).waitFor(PATIENCE);
const press = (page: Page, name: string) => page.getByRole("button", { name }).click();

/** Where a point of the field is in the window. */
async function pixelOf(page: Page, x: number, y: number): Promise<[number, number]> {
  const canvas = await page.locator("canvas").boundingBox();
  const camera = await viewOf(page);
  return [canvas.x + (x - camera.x) * camera.zoom, canvas.y + (y - camera.y) * camera.zoom];
}
const viewOf = (page: Page) =>
  page.evaluate<{ x: number; y: number; zoom: number }>("({ x: camera.x, y: camera.y, zoom: camera.zoom })");

test("the skirmish: prices, two buildings at once, and an attack-move into the fog", {
  timeout: 150_000,
}, async () => {
  const { open, problems } = await serve("skirmish");
  const { page, until } = await open({ viewport: { width: 1280, height: 800 } });
  const click = async (x: number, y: number, button: "left" | "right" = "left") =>
    page.mouse.click(...(await pixelOf(page, x, y)), { button });
  expect(await page.evaluate(units('team === "red"'))).toBe(0);

  await press(page, "Barracks 80 gold + wages");
  await shows(page, "trains a fighter every 6 s for a wage of 20 gold");
  await page.keyboard.press("Escape");
  await shows(page, "Bring down the red hall");
  await press(page, "Barracks");
  await click(7, 18);
  await press(page, "Gate 30 gold");
  await click(11.5, 10.2);
  await until('nav.structures.filter(({ team }) => team === "blue").length === 3');
  await shows(page, "wages: 20 every 6 s");

  await page.mouse.move(...(await pixelOf(page, 4, 12.6)));
  await page.mouse.down();
  await page.mouse.move(...(await pixelOf(page, 10, 17)));
  await page.mouse.up();
  await shows(page, /\d selected/);
  await page.mouse.wheel(0, -500);
  await until("camera.zoom > 60");
  await page.mouse.wheel(0, 1000);
  await until("camera.zoom < 33");
  await page.getByLabel("Formation").selectOption("line");
  await click(39.9, 21.9, "right");
  await click(32, 11, "right");
  await press(page, "Gate");
  await click(0.5, 6);
  await shows(page, "No gate: ");
  await until(`${units('team === "blue" && x > 13')} >= 8`);
  await picture(page, "skirmish-march");
  await shows(page, /\d selected/);

  await until(`${units('team === "red"')} > 0 && ${units('data.kind === "archer" && data.blow')} > 0`);
  await until('!nav.structures.some(({ gate, team }) => gate && team === "red")');
  await picture(page, "skirmish-battle");
  expect(problems()).toEqual([]);
});

test("the skirmish for two: a cut, a reload and a new tab keep the army, and both can play again", {
  timeout: 150_000,
}, async () => {
  const { tabs, network, problems } = await serve("skirmish");
  const newTab = await tabs();
  const blue = await newTab();
  await shows(blue.page, "You are blue against the computer");
  let red = await newTab();
  await shows(red.page, "You are red against another player");
  await shows(blue.page, "You are blue against another player");
  const match = await red.page.evaluate("room.roomId");
  const army = await red.page.evaluate<number[]>(IDS);
  const hasArmy = `window.nav && ${JSON.stringify(army)}.every((id) => ${IDS}.includes(id))`;

  network.refuse();
  network.cut();
  await shows(red.page, "The connection is lost");
  // This is not kept for later, or the match would end here.
  red.page.once("dialog", (question) => question.accept());
  await press(red.page, "Give up");
  network.refuse(false);
  for (const { until } of [blue, red]) await until('nav.status === "connected"');
  const gold = await red.page.evaluate("room.state.red.gold");
  await red.until(`room.state.red.gold > ${gold}`);
  await red.page.reload();
  await red.until(hasArmy);
  await red.page.close();
  await shows(blue.page, "against a player who is away");
  red = await newTab();
  await red.until(hasArmy);

  red.page.once("dialog", (question) => question.accept());
  await press(red.page, "Give up");
  await shows(red.page, "Defeat");
  await shows(blue.page, "Victory!");
  await picture(blue.page, "skirmish-victory");
  await press(blue.page, "Play again");
  await shows(blue.page, "You are blue against the computer");
  await red.page.reload();
  await shows(red.page, "You are red against another player");
  expect(await red.page.evaluate("room.roomId")).not.toBe(match);
  expect(await red.page.getByRole("dialog").count()).toBe(0);
  expect(problems()).toEqual([]);
});

test("the skirmish on a phone: all fits, a swipe pans, a pinch zooms, and only a tap orders", {
  timeout: 90_000,
}, async () => {
  const { open, problems } = await serve("skirmish");
  const { page, until } = await open(PHONE);
  await shows(page, "Drag to pan, pinch to zoom");
  await page.evaluate("targets = []; void (nav.move = (units, to) => targets.push(nav.cellAt(to)))");
  await page.getByLabel("Order").selectOption("move");
  const device = await page.context().newCDPSession(page);
  // Each step lists the pixels under the fingers.
  const gesture = async (...steps: number[][][]) => {
    for (const [i, fingers] of [...steps, []].entries()) {
      await device.send("Input.dispatchTouchEvent", {
        type: i === 0 ? "touchStart" : i < steps.length ? "touchMove" : "touchEnd",
        touchPoints: fingers.map(([x, y], id) => ({ id, x, y })),
      });
    }
  };
  const row = (...columns: number[]) => columns.map((x) => [x, 300]);
  const start = await viewOf(page);
  expect(start.zoom).toBeGreaterThan(28);

  await gesture([await pixelOf(page, 7, 14)]);
  await shows(page, "1 selected");
  await press(page, "Select area");
  await gesture([await pixelOf(page, 3, 12.6)], [await pixelOf(page, 10, 17)]);
  await shows(page, "8 selected");
  await picture(page, "skirmish-phone");
  expect(await viewOf(page)).toEqual(start);

  await gesture(row(350), row(200), row(50));
  await until(`Math.abs(camera.x - ${start.x + 300 / start.zoom}) < 0.01`);
  await gesture(row(150, 250), row(125, 275));
  await until(`Math.abs(camera.zoom - ${1.5 * start.zoom}) < 0.01`);
  await gesture([await pixelOf(page, 17.5, 11.5)]);
  await until("targets.length > 0");
  expect(await page.evaluate("targets")).toEqual([{ x: 17, y: 11 }]);

  for (const viewport of [
    { width: 320, height: 568 },
    { width: 844, height: 390 },
  ]) {
    await page.setViewportSize(viewport);
    await until(`(({ width, clientWidth }) => width === clientWidth)(document.querySelector("canvas"))`);
    expect((await viewOf(page)).zoom).toBeCloseTo(1.5 * start.zoom);
    const misfits = await page.locator("button:visible, select, #notice").evaluateAll((controls) =>
      controls
        .filter((control) => {
          const { left, right, bottom } = control.getBoundingClientRect();
          return left < 0 || right > innerWidth || bottom > innerHeight;
        })
        .map(({ textContent }) => textContent),
    );
    expect(misfits).toEqual([]);
    await picture(page, `skirmish-phone-${viewport.width}`);
  }
  expect(problems()).toEqual([]);
});
