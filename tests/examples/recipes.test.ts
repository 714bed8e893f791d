import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/server.js";

const read = (path: string) => readFileSync(join(PROJECT_ROOT, "docs", path), "utf8");
/** The formatter wraps a line differently at another depth. */
const unwrapped = (code: string) => code.replace(/\s+/g, "").replace(/,(?=[)}\]])/g, "");

test.each(
  read("recipes.md")
    .split("\n## ")
    .slice(1)
    .map((recipe) => [recipe.split("\n")[0], recipe]),
)("the recipe %j is code from the file that it links to", (_, recipe) => {
  const source = unwrapped(read(/\((\.\.\/\S+\.ts)\)/.exec(recipe)?.[1] ?? "no link"));
  const blocks = [...recipe.matchAll(/```ts\r?\n(.*?)```/gs)];
  expect(blocks).not.toEqual([]);
  for (const [, code] of blocks) expect(source).toContain(unwrapped(code));
});
