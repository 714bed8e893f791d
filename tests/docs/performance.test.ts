import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderInProject, node } from "../support/in-project.js";
import { codeBlocks, pageText } from "../support/manual.js";
import { PROJECT_ROOT } from "../support/server.js";

test("the script times a level", async () => {
  const script = join(folderInProject(), "time.mjs");
  writeFileSync(script, codeBlocks("performance.md", "js")[0]);
  const lines = (await node(script, "examples/levels/outpost.tmj")).trimEnd().split("\n");
  const times = lines.map((line) => line.match(/^(.+): ([\d.]+) ms$/)!);
  expect(times.map(([, name]) => name)).toEqual(["prepare()", "mean search", "mean tick"]);
  for (const [, , ms] of times) expect(Number(ms)).toBeGreaterThan(0);
});

test("the benchmarks that the page names exist", () => {
  const mentions = pageText("performance.md").match(
    /Benchmarks?: [^.]+|\((`[a-z-]+`(, )?)+\)|`load-[a-z-]+`/g,
  )!;
  const names = mentions.join().match(/(?<=`)[a-z-]+(?=`)/g)!;
  expect(names).toContain("search-speed");
  expect(names.filter((name) => !existsSync(join(PROJECT_ROOT, `tests/bench/${name}.ts`)))).toEqual([]);
});
