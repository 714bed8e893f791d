import { expect, onTestFinished } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import {
  around,
  clickAt,
  contrast,
  edit,
  offsets,
  pixelAt,
  press,
  seal,
  test,
  until,
  usePages,
} from "./player.js";

const { host, guest } = usePages(() => serveOpenMap(1024, ["--units", "2", "--filter-by-viewport"]));

test("walls of one cell on odd rows show on the minimap of a large map", async () => {
  const page = await host();
  const middle = () =>
    page.locator("#minimap").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(canvas.width / 4, canvas.height / 2 - 2, 1, 5);
      return Math.min(...data.filter((_, index) => index % 4 === 1));
    });
  await until(async () => expect(await middle()).toBeGreaterThan(140));
  await edit(page, { x: 150, y: 513, width: 200, height: 1, blocked: true });
  await until(async () => expect(await middle()).toBeLessThan(135));
});

test("no sealed pen has the mainland's colour, however many there are", async () => {
  const page = await host();
  const at = await offsets(page);
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle, 10), at(20, 0));
  const pens = Array.from({ length: 12 }, (_, index) => at(5 + 5 * (index % 6), index < 6 ? -3 : 2));
  for (const pen of pens) await seal(page, pen);
  await press(page, "Regions");
  await until(async () => {
    const mainland = await pixelAt(page, "terrain", at(1, 0));
    expect(Math.min(...mainland)).toBeGreaterThan(170);
    for (const pen of pens)
      expect(contrast(await pixelAt(page, "terrain", pen), mainland)).toBeGreaterThan(60);
  });
});

test("terrain looks the same in any letter case, and a walkable forest looks walkable", async () => {
  const page = await host();
  const at = await offsets(page);
  const kinds = [
    ["water", true],
    ["Water", true],
    ["swamp", false],
    ["Swamp", false],
    ["forest", false],
    ["forest", true],
  ];
  await edit(
    page,
    ...kinds.map(([terrain, blocked], index) => ({ ...around(at(6 + 5 * index, 0), 2), terrain, blocked })),
  );
  // Too far out for scenery, so that a pixel shows the ground itself.
  await page.evaluate((middle) => gridmarch.game.camera.lookAt(middle, 4), at(18, 0));
  await until(async () => {
    const [water, capitalWater, swamp, capitalSwamp, glade, thicket] = await Promise.all(
      kinds.map((_, index) => pixelAt(page, "terrain", at(6 + 5 * index, 0))),
    );
    expect(water[2]).toBeGreaterThan(water[0] + 50);
    expect(contrast(water, capitalWater)).toBeLessThan(20);
    expect(contrast(swamp, capitalSwamp)).toBeLessThan(20);
    expect(glade[1]).toBeGreaterThan(Math.max(glade[0], glade[2], thicket[1]) + 25);
  });
});

test("the row of a player whose units are not sent says so", async () => {
  const page = await host();
  await guest(page);
  await page.getByRole("button", { name: "Player 2 unseen" }).click();
  await page.getByText("Player 2 has no units in sight").waitFor();
});

test("a tiny map opens large, and a click off it gets one message", async () => {
  const server = await serveOpenMap(8, ["--units", "2"]);
  onTestFinished(() => server.stop());
  const page = await host({}, server.url);
  expect(await page.evaluate("8 * gridmarch.game.camera.zoom / innerHeight")).toBeGreaterThan(0.5);
  await clickAt(page, { x: -1, y: 4 }, "right");
  await page.getByText("went as near as possible").waitFor();
  expect(await page.locator(".toast").count()).toBe(1);
});

test("Help speaks of walls only where they can be built", async () => {
  const server = await serveOpenMap(30, ["--edits", "no"]);
  onTestFinished(() => server.stop());
  for (const [url, allowsWalls] of [
    [undefined, true],
    [server.url, false],
  ]) {
    const page = await host({}, url);
    await press(page, "Help");
    expect(/wall/i.test(await page.locator("#help").innerText())).toBe(allowsWalls);
  }
});
