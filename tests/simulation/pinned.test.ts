import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { hashOf } from "../../server/world/base/hash.js";
import { SIMULATION } from "../../server/world/saves/simulation.js";
import { chromiumPath } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { playPinnedScenes } from "./pinned-scenes.js";

const pinned = readFileSync(new URL("pinned-hashes.json", import.meta.url));

// Moving code changes no hash, and renaming a stored field only `state`. `vitest -u` records a change that is meant.
test("seeded scenes end with their recorded hashes", async () => {
  await expect(`${JSON.stringify(playPinnedScenes(), null, 2)}\n`).toMatchFileSnapshot("pinned-hashes.json");
});

test("the simulation's stamp is that of the recorded hashes", () => {
  expect(SIMULATION, "change server/world/saves/simulation.ts").toBe(hashOf(pinned));
});

testNeeding("Chromium", chromiumPath)("they end with the same hashes in Chromium", async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("pinned-scenes.ts", import.meta.url))],
    bundle: true,
    platform: "browser",
    globalName: "pinned",
    write: false,
  });
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: ["--disable-background-networking"],
  });
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    expect(await page.evaluate("pinned.playPinnedScenes()")).toEqual(JSON.parse(pinned.toString()));
  } finally {
    await browser.close();
  }
});
