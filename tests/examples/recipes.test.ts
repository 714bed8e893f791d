import { expect, test } from "vitest";
import { pageText } from "../support/manual.js";

/** The formatter wraps a line differently at another depth. */
const unwrapped = (code: string) => code.replace(/\s+/g, "").replace(/,(?=[)}\]])/g, "");

test.each(
  pageText("recipes.md")
    .split("\n## ")
    .slice(1)
    .map((recipe) => [recipe.split("\n")[0], recipe]),
)("the recipe %j is code from the file that it links to", (_, recipe) => {
  const source = unwrapped(pageText(/\((\.\.\/\S+\.ts)\)/.exec(recipe)?.[1] ?? "no link"));
  const blocks = [...recipe.matchAll(/```ts\r?\n(.*?)```/gs)];
  expect(blocks).not.toEqual([]);
  for (const [, code] of blocks) expect(source).toContain(unwrapped(code));
});
