import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { hashOf } from "../../server/world/base/hash.js";
import { chromiumPath } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { playPinnedScenes } from "./pinned-scenes.js";

// A change that only moves code leaves these alone. One that means to change behaviour records them with `vitest -u`.
test("seeded scenes end with their recorded hashes", async () => {
  const hashes = `${JSON.stringify(playPinnedScenes(), null, 2)}\n`;
  await expect(hashes).toMatchFileSnapshot("pinned-hashes.json");
  const source = [
    "// Tells versions that simulate differently apart. `vitest -u tests/simulation/pinned` writes it from the pinned hashes.",
    `export const SIMULATION: string = "${hashOf(new TextEncoder().encode(hashes))}";\n`,
  ];
  await expect(source.join("\n")).toMatchFileSnapshot("../../server/world/saves/simulation.ts");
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
    expect(await page.evaluate("pinned.playPinnedScenes()")).toEqual(playPinnedScenes());
  } finally {
    await browser.close();
  }
});
