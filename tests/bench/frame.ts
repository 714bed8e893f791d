import type { Page } from "playwright-core";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { bundleHelper } from "../support/helper-size.js";
import { BUILT_CLI, startServer } from "../support/server.js";
import { baseline } from "./release.js";

const UNITS = 10_000;
const MEASURED_MS = 3000;
const VIEWS = [
  { name: "far", zoom: 2.9, pans: false },
  { name: "close", zoom: 20, pans: false },
  { name: "close, panning", zoom: 20, pans: true },
];

/** Times every frame callback and every socket message of the page, from outside its code. */
const STOPWATCH = `
  window.spent = { frames: [], patches: {} };
  const requestFrame = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => requestFrame((nowMs) => {
    const startMs = performance.now();
    draw(nowMs);
    spent.frames.push(performance.now() - startMs);
  });
  const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(handle) {
      set.call(this, (event) => {
        const startMs = performance.now();
        handle(event);
        const spentMs = performance.now() - startMs;
        const tick = window.gridmarch?.room.state.nav.tick;
        spent.patches[tick] = (spent.patches[tick] ?? 0) + spentMs;
      });
    },
  });`;

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

async function measure(page: Page, { zoom, pans }) {
  await page.evaluate(`gridmarch.game.camera.zoom = ${zoom}, gridmarch.game.lookAtSelection()`);
  await page.waitForTimeout(700);
  if (pans) await page.keyboard.down("ArrowRight");
  await page.evaluate("spent = { frames: [], patches: {} }");
  await page.waitForTimeout(MEASURED_MS);
  const { frames, patches, walking, inView } = await page.evaluate(`{
    const { x, y, width, height } = gridmarch.game.camera.view;
    const units = [...gridmarch.nav.units.values()];
    ({
      ...spent,
      walking: units.filter((unit) => unit.speed > 0).length,
      inView: units.filter((unit) => unit.x > x && unit.y > y && unit.x < x + width && unit.y < y + height).length,
    });
  }`);
  await page.keyboard.up("ArrowRight");
  const patchMs: number[] = Object.values(patches);
  return {
    walking,
    inView,
    patchMs: [percentile(patchMs, 0.5), patchMs.reduce((sum, ms) => sum + ms) / patchMs.length],
    frameMs: [percentile(frames, 0.5), percentile(frames, 0.95)],
    rate: (frames.length * 1000) / MEASURED_MS,
  };
}

/** Each build serves its own page. */
async function measureBuild(browser, cli: string) {
  const server = await startServer(["--units", String(UNITS)], {}, cli);
  try {
    const viewport = { width: 1440, height: 900 };
    const page = await browser.visit(server.url, { viewport }, (blank) => blank.addInitScript(STOPWATCH));
    await page.evaluate("gridmarch.game.orders.scatter()");
    await page.waitForTimeout(5000);
    const results = [];
    for (const view of VIEWS) results.push(await measure(page, view));
    return results;
  } finally {
    await Promise.all([browser.closePages(), server.stop()]);
  }
}

function row(view: string, build: string, { walking, inView, patchMs, frameMs, rate }, before?) {
  const patches = patchMs.map(
    (ms, index) => ms.toFixed(1) + (before ? ` (${(ms / before.patchMs[index]).toFixed(2)})` : ""),
  );
  const frames = frameMs.map((ms) => ms.toFixed(1));
  return `| ${[view, build, walking, inView, ...patches, ...frames, rate.toFixed(0)].join(" | ")} |`;
}

export async function run(): Promise<string> {
  const { gzippedBytes } = await bundleHelper();
  const size = `\`gridmarch/client\` is ${(gzippedBytes / 1000).toFixed(1)} kB, minified and gzipped.`;
  if (!chromiumPath) return `${size} Frames were not measured: Chromium is missing.`;

  const { name, cli } = baseline();
  const browser = await launchBrowser();
  try {
    const before = await measureBuild(browser, cli);
    const after = await measureBuild(browser, BUILT_CLI);
    return [
      `The page at 1440×900 with ${UNITS.toLocaleString("en")} selected units scattering over the default map. A patch is all`,
      "that the page does with a tick's messages, and a frame all of its own code for one. The frame rate also",
      "counts Chromium's drawing, here without a GPU and on the same cores as the server.",
      "",
      `| View | Build | Walking | On screen | Patch p50, ms (share of the ${name}'s) | Patch mean, ms | Frame p50, ms | Frame p95, ms | Frames a second |`,
      "|---|---|--:|--:|--:|--:|--:|--:|--:|",
      ...VIEWS.flatMap((view, index) => [
        row(view.name, name, before[index]),
        row(view.name, "this", after[index], before[index]),
      ]),
      "",
      size,
    ].join("\n");
  } finally {
    await browser.close();
  }
}
