import type { Page } from "playwright-core";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { bundleHelper } from "../support/helper-size.js";
import { startServer } from "../support/server.js";

const UNITS = 10_000;
const MEASURED_MS = 3000;
const VIEWS = [
  { name: "far", zoom: 2.9, pans: false },
  { name: "middle distance", zoom: 8, pans: false },
  { name: "close", zoom: 20, pans: false },
  { name: "close, panning", zoom: 20, pans: true },
];

/** Times every frame callback and every socket message of the page, from outside its code. */
const STOPWATCH = `
  window.spent = { frames: [], messagesMs: 0 };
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
        spent.messagesMs += performance.now() - startMs;
      });
    },
  });`;

async function measure(page: Page, { name, zoom, pans }) {
  await page.evaluate(`gridmarch.game.camera.zoom = ${zoom}, gridmarch.game.lookAtSelection()`);
  await page.waitForTimeout(1000);
  if (pans) await page.keyboard.down("ArrowRight");
  const startTick = await page.evaluate(
    "spent = { frames: [], messagesMs: 0 }, gridmarch.room.state.nav.tick",
  );
  await page.waitForTimeout(MEASURED_MS);
  const { frames, messagesMs, tick, walking, inView } = await page.evaluate(`{
    const { x, y, width, height } = gridmarch.game.camera.view;
    const units = [...gridmarch.nav.units.values()];
    ({
      ...spent,
      tick: gridmarch.room.state.nav.tick,
      walking: units.filter((unit) => unit.speed > 0).length,
      inView: units.filter((unit) => unit.x > x && unit.y > y && unit.x < x + width && unit.y < y + height).length,
    });
  }`);
  await page.keyboard.up("ArrowRight");
  const percentile = (share) =>
    frames.toSorted((a, b) => a - b)[Math.floor(frames.length * share)].toFixed(1);
  const patchMs = (messagesMs / (tick - startTick)).toFixed(1);
  const meanMs = (frames.reduce((sum, ms) => sum + ms, messagesMs) / frames.length).toFixed(1);
  const rate = ((frames.length * 1000) / MEASURED_MS).toFixed(0);
  return `| ${[name, walking, inView, percentile(0.5), percentile(0.95), patchMs, meanMs, rate].join(" | ")} |`;
}

export async function run(): Promise<string> {
  const { gzippedBytes } = await bundleHelper();
  const size = `\`gridmarch/client\` is ${(gzippedBytes / 1000).toFixed(1)} kB, minified and gzipped.`;
  if (!chromiumPath) return `${size} Frames were not measured: Chromium is missing.`;

  const [server, browser] = await Promise.all([startServer(["--units", String(UNITS)]), launchBrowser()]);
  try {
    const viewport = { width: 1440, height: 900 };
    const page = await browser.visit(server.url, { viewport }, (blank) => blank.addInitScript(STOPWATCH));
    await page.evaluate("gridmarch.game.orders.scatter()");
    await page.waitForTimeout(8000);
    const rows = [];
    for (const view of VIEWS) rows.push(await measure(page, view));
    return [
      `The page at 1440×900 with ${UNITS.toLocaleString("en")} selected units scattering over the default map. A frame is`,
      "all of the page's own code for it; a patch is decoding and reading one, 20 times a second. The frame rate also",
      "counts Chromium's drawing, here without a GPU and on the same cores as the server.",
      "",
      "| View | Walking | On screen | Frame p50, ms | Frame p95, ms | Patch, ms | Mean with patches, ms | Frames a second |",
      "|---|--:|--:|--:|--:|--:|--:|--:|",
      ...rows,
      "",
      size,
    ].join("\n");
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}
