import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../hosting/players.js";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { pageText } from "../support/manual.js";
import { testNeeding } from "../support/needs.js";
import { freePort } from "../support/server.js";
import { guideBlocks, writeGuideFiles } from "./project.js";
import { installed, startIn } from "./support.js";

const project = installed("guide");
const [port, pagePort] = [await freePort(), await freePort()];
writeGuideFiles(project, port);

test.each(["@colyseus/core", "@colyseus/schema"])("the project has one copy of %s", async (name) => {
  const copies = JSON.parse(await project.run(`npm query "#${name}"`));
  expect(copies).toMatchObject([{ location: `node_modules/${name}` }]);
});

test("the guide's code type-checks", async () => {
  const [command] = pageText("guide.md").match(/npx tsc [^`]+/);
  expect(await project.run(command)).toBe("");
});

/** Where the canvas shows something blue and something red, in cells. */
const FIND_SQUARES = `[2, 0].map((channel) => {
  const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 0, 512, 192);
  const pixel = data.findIndex((_, i) => i % 4 === 0 && data[i + channel] === 255 && data[i + 1] === 0) / 4;
  return pixel < 0 ? null : { x: (pixel % 512) / 32, y: Math.floor(pixel / 512) / 32 };
})`;

testNeeding("Chromium", chromiumPath)(
  "the guide's hero obeys keys and clicks, and its monster gives chase",
  async () => {
    const [serveGame, servePage] = guideBlocks("sh")[1].trim().split("\n");
    await startIn(project, serveGame, /Listening/);
    await startIn(project, servePage.replace("8000", `${pagePort}`), /http:/);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    // The helper waits for the global that our own page sets.
    const page = await browser.visit(`http://127.0.0.1:${pagePort}`, {}, (each) =>
      each.addInitScript("window.gridmarch = {}"),
    );
    const expectSquares = (holds: (hero, monster) => boolean) =>
      eventually(async () => {
        const [hero, monster] = await page.evaluate<object[]>(FIND_SQUARES);
        expect(hero && monster && holds(hero, monster), JSON.stringify([hero, monster])).toBe(true);
      });

    await expectSquares((hero, monster) => Math.hypot(hero.x - monster.x, hero.y - monster.y) < 1.5);
    await page.keyboard.down("ArrowDown");
    await expectSquares((hero) => hero.y > 5);
    await page.keyboard.up("ArrowDown");
    await page.click("canvas", { position: { x: 496, y: 176 } });
    await expectSquares((hero, monster) => hero.x > 15 && monster.x > 13);
    expect(browser.errors).toEqual([]);

    const inspect = `npx gridmarch inspect --url 127.0.0.1:${port} --room-name game --port 0`;
    const inspector = await browser.visit((await startIn(project, inspect, /ready at .*\n/)).url);
    await inspector.waitForFunction("gridmarch.nav.units.size === 3");
    // Long enough for the monster to leave, if the newcomer had drawn it away.
    await inspector.waitForTimeout(2000);
    await expectSquares((_, monster) => monster.x > 13);

    await page.close();
    await inspector.waitForFunction(`(([monster, hero, other]) =>
      !other && Math.hypot(monster.x - hero.x, monster.y - hero.y) < 2)([...gridmarch.nav.units.values()].sort((a, b) => a.id - b.id))`);
  },
);

test("the world bundles for a browser with no other flags", async () => {
  project.write(
    "solo.js",
    `import { Grid, Pathfinder, World } from "gridmarch";
     const grid = new Grid(8, 8), goal = { x: 6.5, y: 6.5 }, world = new World(grid);
     world.move([world.spawn({ x: 0.5, y: 0.5 })], goal);
     const outcomes = Array.from({ length: 200 }, () => world.step()).flat();
     result = [new Pathfinder(grid).find({ x: 0, y: 0 }, goal).status, outcomes[0].outcome];`,
  );
  const bundle = await project.run("npx esbuild solo.js --bundle --platform=browser");
  // No `require`, `process` or `Buffer` is there.
  const globals = { result: undefined, TextEncoder, TextDecoder, structuredClone };
  runInNewContext(bundle, globals);
  expect(globals.result).toEqual(["found", "arrived"]);
});
