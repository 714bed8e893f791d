// A block of the manual with comments of the form `// → text` is a whole program, and those are the lines that it prints.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { folderInProject, node, typeErrors } from "../support/in-project.js";
import { codeBlocks, PAGES } from "../support/manual.js";

const folder = folderInProject(afterAll);
const programs = PAGES.flatMap((page) =>
  codeBlocks(page, "ts")
    .filter((code) => code.includes("// → "))
    .map((code, index) => ({ name: `${page}-${index + 1}.mts`, code })),
);
for (const { name, code } of programs) writeFileSync(join(folder, name), code);

test.concurrent.each(programs)("$name prints what the page says", async ({ name, code }) => {
  const promised = [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);
  expect((await node("--import", "tsx", join(folder, name))).trimEnd().split("\n")).toEqual(promised);
});

test("they type-check", async () => {
  expect(await typeErrors(folder)).toBe("");
});
