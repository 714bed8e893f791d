import { expect } from "vitest";
import { PHONE, picture, serve, test } from "./game.js";

test("the skirmish: mine, build, and attack-move into the fog", { timeout: 150_000 }, async () => {
  const { open, problems } = await serve("skirmish");
  const { page, until } = await open({ viewport: { width: 1280, height: 756 } });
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
  const { open, problems } = await serve("skirmish");
  const { page, until } = await open(PHONE);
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
