// Ramps, and runs that end before their time.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, test, vi } from "vitest";
import { htmlReport } from "../../server/loadtest/report/html-report.js";
import { chromiumPath } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { startServer } from "../support/server.js";
import { startLoadtest } from "./support.js";

const SMALL = "--json --map-size 64 --clients 2";
/** So that only refusals fail a step, however busy the machine is. */
const RAMP = "--scenario ramp --duration 1 --max-latency 4000";

const folder = mkdtempSync(join(tmpdir(), "gridmarch-"));
afterAll(() => rmSync(folder, { recursive: true }));

const measuring = (run) => vi.waitUntil(run.isMeasuring, { timeout: 40_000 });

const cappedRamp = startLoadtest(`${SMALL} ${RAMP} --units 200 --max-rejected 0`, [], {
  GRIDMARCH_ORDERS_PER_SECOND: "40",
}).reported();

test("a ramp on a server capped at 80 orders a second finds about 80, and is judged at that rate", async ({
  expect,
}) => {
  const { status, report } = await cappedRamp;
  const { highestRate } = report.ramp;
  expect(highestRate).toBeGreaterThan(55);
  expect(highestRate).toBeLessThan(95);
  expect(report.phases.at(-1)).toMatchObject({ name: "confirmation", rate: highestRate, passed: true });
  expect(report.finding).toMatchObject({ keptUp: true, limitedBy: "rules" });
  expect(report.orders.rejected).toBeGreaterThan(0);
  expect([status, report.problems]).toEqual([0, []]);
}, 120_000);

testNeeding("Chromium", chromiumPath)(
  "the page fits a phone, and shows which steps passed",
  async ({ expect, onTestFinished }) => {
    const { report } = await cappedRamp;
    const browser = await chromium.launch({
      executablePath: chromiumPath,
      args: ["--disable-gpu", "--disable-background-networking"],
    });
    onTestFinished(() => browser.close());
    for (const width of [360, 700, 1280]) {
      const page = await browser.newPage({ viewport: { width, height: 800 } });
      await page.setContent(htmlReport(report));
      await page.click("summary");
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
      expect((await page.locator("svg text").first().boundingBox()).height).toBeGreaterThanOrEqual(11);
      const verdicts = await page.locator('td[data-label="Kept up"]').allInnerTexts();
      expect(verdicts).toEqual(
        report.phases.map(({ passed }) => ({ true: "yes", false: "no", null: "-" })[passed]),
      );
      expect(await page.innerText("body")).not.toMatch(/undefined|NaN/);
    }
  },
);

test.concurrent.for([
  ["SIGKILL", "the server ended every connection"],
  ["SIGSTOP", "the server stopped answering"],
])(
  "a server that gets %s in a ramp is named as the cause",
  async ([signal, cause], { expect, onTestFinished }) => {
    const server = await startServer(["--map-size=64", "--units=100"]);
    onTestFinished(() => server.stop());
    const run = startLoadtest(`--json --clients 2 --rate 20 ${RAMP} --url ${server.url}`);
    await measuring(run);
    server.child.kill(signal);
    const { status, report } = await run.reported();
    expect(report.ramp).toMatchObject({ confirmed: false, limitedBy: expect.stringContaining(cause) });
    expect(report.finding.text).toMatch(new RegExp(`^The server did not keep up: .*${cause}`));
    expect(status).toBe(1);
  },
);

test.concurrent("SIGTERM in mid-run gives a report of what ran", async ({ expect }) => {
  const page = join(folder, "interrupted.html");
  const run = startLoadtest(`${SMALL} --rate 20 --duration 600 --html`, [page]);
  await measuring(run);
  run.child.kill("SIGTERM");
  const { status, report } = await run.reported();
  expect(report.orders.answered).toBeGreaterThan(0);
  expect(report).toMatchObject({ passed: false, orders: { lost: 0 }, clients: { dropped: 0 } });
  expect(report.seconds).toBeLessThan(60);
  expect(readFileSync(page, "utf8")).toMatch(/<h1.*interrupted by SIGTERM/);
  expect(status).toBe(143);
});
