import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Point } from "../../shared/space.js";
import { findProgram } from "./needs.js";

export const chromiumPath =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
  const errors: string[] = [];

  /** A page with a storage of its own, once it shows the game. */
  async function visit(
    url: string,
    options: BrowserContextOptions = {},
    prepare?: (page: Page) => Promise<unknown>,
  ) {
    const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, ...options });
    page.on("pageerror", (error) => errors.push(String(error)));
    await prepare?.(page);
    await page.goto(url);
    await page.waitForFunction("window.gridmarch");
    return page;
  }

  async function closePages() {
    await Promise.all(browser.contexts().map((context) => context.close()));
  }
  /** For several tabs with one storage. */
  const newContext = async () =>
    (await browser.newContext({ viewport: { width: 800, height: 500 } })).on("weberror", (thrown) =>
      errors.push(String(thrown.error())),
    );
  return { visit, newContext, errors, closePages, close: () => browser.close() };
}

/** Where a point of the map is in the window. */
export function onScreen(page: Page, { x, y }: Point): Promise<Point> {
  return page.evaluate((point) => gridmarch.game.camera.toScreen(point), { x, y });
}
