// The page is a map of the source, so it must follow when the source moves. printed.test.ts runs its example.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PHASE_NAMES } from "../../server/world/step/phases.js";
import { pageText } from "../support/manual.js";
import { PROJECT_ROOT } from "../support/server.js";

const page = pageText("architecture.md");

test("every file and folder that it names exists", () => {
  const paths = page
    .match(/(?<=`)[\w./-]+(\.ts|\/)(?=`)/g)!
    .map((path) => (/^(server|shared|client|tests)\//.test(path) ? path : `server/world/${path}`));
  expect(paths).toContain("server/world/step/phases.ts");
  expect(paths.filter((path) => !existsSync(join(PROJECT_ROOT, path)))).toEqual([]);
});

test("it lists the phases of a step in their order", () => {
  const [section] = page.match(/^## A step$.*?^## /ms)!;
  expect(section.match(/(?<=^\| `)\w+/gm)).toEqual(PHASE_NAMES);
});
