// Serves an example game and plays it in Chromium. Set SCREENSHOTS to a folder to keep pictures of it.
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { startRelay } from "../support/relay.js";
import { newFolder } from "../support/scratch.js";
import { PROJECT_ROOT, startListening } from "../support/server.js";

export const test = testNeeding("Chromium", chromiumPath);
export const PATIENCE = { timeout: 45_000, polling: 100 };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

/** Browsers reach the game through `network`, which can lag and fail. */
export async function serve(game: string) {
  const env = { ...process.env, PORT: "0", SAVES: newFolder(), DOTENV_CONFIG_QUIET: "true" };
  const command = [process.execPath, "--import", "tsx", `examples/${game}/play.ts`];
  let server = await startListening(command, { cwd: PROJECT_ROOT, env });
  const network = await startRelay(server.url);
  const browser = await launchBrowser();
  onTestFinished(async () => {
    await browser.close();
    network.close();
    await server.stop();
  });

  async function play(page: Page) {
    const until = (condition: string) => page.waitForFunction(condition, undefined, PATIENCE);
    await until("window.nav");
    return { page, until };
  }
  return {
    network,
    /** A player in a browser of their own. `visit` waits for the mark of the project's own page. */
    open: async (options: BrowserContextOptions) =>
      play(await browser.visit(network.url, options, (page) => page.addInitScript("gridmarch = true"))),
    /** Returns a function that opens one more tab of one browser. */
    async tabs() {
      const context = await browser.newContext();
      return async () => {
        const page = await context.newPage();
        await page.goto(network.url);
        return play(page);
      };
    },
    stop: (signal: NodeJS.Signals) => server.stop(signal),
    async start() {
      server = await startListening(command, { cwd: PROJECT_ROOT, env });
      network.pointAt(server.url);
    },
    problems: () => [...browser.errors, server.stderr()].filter(Boolean),
  };
}

type Game = Awaited<ReturnType<typeof serve>>;

/** The same player and hero after a reload, and after a drop, which a banner tells of while it lasts. */
export async function expectToComeBack(
  { network }: Game,
  { page, until }: Awaited<ReturnType<Game["open"]>>,
) {
  const who = "[nav.owner, hero.id]";
  const before = await page.evaluate<unknown[]>(who);
  await page.reload();
  await until("window.nav");
  expect(await page.evaluate(who)).toEqual(before);

  network.refuse();
  network.cut();
  await page.getByRole("alert").getByText("The connection is lost").waitFor();
  network.refuse(false);
  await page.getByRole("alert").waitFor({ state: "hidden" });
  expect(await page.evaluate(who)).toEqual(before);
  await until('nav.status === "connected" && nav.units.get(hero.id) === hero');
}

export async function picture(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
