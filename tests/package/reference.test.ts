import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { apiPage } from "../../scripts/reference.mjs";
import { PROJECT_ROOT } from "../support/server.js";

const page = readFileSync(`${PROJECT_ROOT}/docs/api.md`, "utf8");

test("docs/api.md has today's signatures; if not, run `npm run docs`", () => {
  expect(page).toBe(apiPage());
});

test.each(["server/index", "server/room/index", "client/index"])(
  "it has each name that %s exports, and no private member",
  (entry) => {
    const names = Object.keys(createRequire(PROJECT_ROOT)(`./dist/${entry}.js`));
    expect(names).not.toEqual([]);
    for (const name of names) expect(page).toMatch(new RegExp(`^### ${name}$|\`${name}\``, "m"));
    expect(page).not.toMatch(/^ +private /m);
  },
);
