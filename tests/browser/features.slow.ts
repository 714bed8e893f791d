import { expect, onTestFinished } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import {
  around,
  clickAt,
  drag,
  edit,
  expectAtRestNear,
  offsets,
  onMinimap,
  pixelAt,
  press,
  spyOnOrders,
  test,
  toolOf,
  unitsOf,
  until,
  usePages,
} from "./player.js";

const { host, guest } = usePages(() => serveOpenMap(60, ["--units", "6", "--teams", "--fog"]));

test("the picker's formation goes with each move, and a line arrives abreast", async () => {
  const page = await host();
  const at = await offsets(page);
  await press(page, "Formation");
  await press(page, "Formation");
  await page.getByRole("button", { name: "Formation" }).getByText("Line").waitFor();
  await clickAt(page, at(12, 0), "right");
  await until(async () => expectAtRestNear(await unitsOf(page), at(12, 0), 5));
  const units = await unitsOf(page);
  const span = (axis) =>
    Math.max(...units.map((unit) => unit[axis])) - Math.min(...units.map((unit) => unit[axis]));
  expect(span("y")).toBeGreaterThan(2 * span("x"));
});

test("fog darkens the map and the minimap, and hides an enemy, who is followed once in sight", async () => {
  const page = await host();
  const at = await offsets(page);
  const other = await guest(page);
  await page.getByRole("button", { name: "Player 2 enemy unseen" }).waitFor();
  const darkness = (point) =>
    page.evaluate((wanted) => {
      const { camera } = gridmarch.game;
      const { x, y } = camera.toScreen(wanted);
      const fog = document.getElementById("fog");
      const place = [(x * fog.width) / camera.width, (y * fog.height) / camera.height];
      return fog.getContext("2d").getImageData(...place, 1, 1).data[3];
    }, point);
  expect(await darkness(at(2, 0))).toBe(0);
  expect(await darkness(at(20, 0))).toBeGreaterThan(100);
  const greenOnMinimap = async (point) =>
    page.locator("#minimap").evaluate(
      (canvas, { x, y }) => {
        const { left, top } = canvas.getBoundingClientRect();
        return canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data[1];
      },
      await onMinimap(page, point),
    );
  await until(async () =>
    expect(await greenOnMinimap(at(20, 0))).toBeLessThan(0.7 * (await greenOnMinimap(at(5, 0)))),
  );

  await other.evaluate((point) => gridmarch.nav.spawn(1, point), at(6, 0));
  await until(async () => expect(await unitsOf(other, page)).toHaveLength(1));
  const [enemy] = await unitsOf(other, page);
  const sent = await spyOnOrders(page);
  await clickAt(page, enemy, "right");
  expect(await sent()).toMatchObject([{ type: "nav:follow", target: enemy.id }]);
});

test("a gate and a portal are placed, drawn, walked through and erased, even without --teams", async () => {
  const server = await serveOpenMap(60, ["--units", "6"]);
  onTestFinished(async () => void (await server.stop()));
  const page = await host({}, server.url);
  const at = await offsets(page);
  const [gap, near, far] = [at(5, 0), at(9, 0), at(16, 3)];
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle), at(10, 0));
  const wallAt = (point) => ({ x: Math.floor(point.x), y: 0, width: 1, height: 60, blocked: true });
  await edit(page, wallAt(gap), wallAt(at(13, 0)));
  const opacities = () =>
    Promise.all([gap, near, far].map(async (point) => (await pixelAt(page, "field", point))[3]));

  await press(page, "Gate");
  await drag(page, at(5, -1), at(5, 1));
  await until(async () => expect(await toolOf(page)).toBe("select"));
  await press(page, "Gate");
  await clickAt(page, gap);
  await page.getByText("a structure stands there").waitFor();
  expect(await toolOf(page)).toBe("gate");
  await press(page, "Portal");
  await clickAt(page, near);
  await clickAt(page, near);
  await page.getByText("the same cell").waitFor();
  await clickAt(page, near);
  await clickAt(page, far);
  await until(async () => expect(await opacities()).toEqual([255, 255, 255]));
  expect(await page.evaluate("gridmarch.nav.structures")).toMatchObject([
    { gate: true, width: 1, height: 3 },
  ]);

  await clickAt(page, at(19, -2), "right");
  await until(async () => expectAtRestNear(await unitsOf(page), at(19, -2)));
  await edit(page, { ...around(far), blocked: true });
  await until(async () => expect(Math.max(...(await opacities()).slice(1))).toBeLessThan(200));
  await press(page, "None");
  await press(page, "Erase");
  for (const point of [gap, far]) await clickAt(page, point);
  await page.mouse.move(0, 0);
  await until(async () => expect(await opacities()).toEqual([0, 0, 0]));
  // The gate was drawn onto the wall, which is there again.
  expect(await page.evaluate(({ x, y }) => gridmarch.nav.grid.isBlocked(x, y), gap)).toBe(true);
});
