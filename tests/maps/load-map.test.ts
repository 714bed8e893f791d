import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/server.js";
import { load, problem, save, tiled, tileLayer } from "./support.js";

const FILES = { "a.txt": ".#", "a.tmj": tiled(2, 1, [tileLayer("Walls", [0, 1])]) };

test.each(Object.entries(FILES))("%s takes a count of directions", async (name, content) => {
  expect((await load({ [name]: content })).grid.directions).toBe(8);
  expect((await load({ [name]: content }, { directions: 4 })).grid.directions).toBe(4);
});

test.each([
  [{ directions: 6 }, 'directions must be the number 4 or 8, not "6"'],
  [{ level: 2 }, 'level must be a name, not "2"'],
  [{ level: "cave" }, 'there is no level "cave"'],
])("refuses the options %j", async (options, cause) => {
  expect(await problem({ "a.txt": ".#" }, options as object)).toContain(cause);
});

test("in CommonJS under tsx, every reader gives the host's own Grid", () => {
  const script = save({
    "host.ts": `import { Grid, loadMap } from ${JSON.stringify(join(PROJECT_ROOT, "dist/server/index.js"))};
      Promise.all(${JSON.stringify(Object.keys(FILES))}.map((name) => loadMap(__dirname + "/" + name)))
        .then((maps) => console.log(maps.map(({ grid }) => grid instanceof Grid).join()));`,
    "package.json": { type: "commonjs" },
    ...FILES,
  });
  const output = execFileSync(process.execPath, ["--import", "tsx", script], { cwd: PROJECT_ROOT });
  expect(String(output)).toBe("true,true\n");
});
