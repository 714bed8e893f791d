import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { freePort, PROJECT_ROOT, startProgram } from "../support/server.js";
import { emptyProject } from "./project.js";

const guide = readFileSync(join(PROJECT_ROOT, "docs/guide.md"), "utf8");
const blocks = (language: string) =>
  [...guide.matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);
const [install, bundleWithoutPackages, bundleWithGridmarch] = blocks("sh");
const { cwd, env, run, write } = emptyProject();
const port = await freePort();

beforeAll(async () => {
  const { tarball } = inject("packed");
  copyFileSync(tarball, join(cwd, basename(tarball)));
  write("package.json", '{ "type": "module" }');
  write("level.txt", blocks("text")[0]);
  // The one change is a free port for the default one, which something else may hold.
  for (const code of blocks("ts")) write(code.split(/\s/)[1], code.replaceAll("2567", `${port}`));
  for (const line of install.trim().split("\n")) await run(line);
});

async function expectUnitToArrive(...serverCommand: string[]) {
  const server = await startProgram(serverCommand, /Listening/, { cwd, env, detached: true });
  try {
    expect(await run("npx tsx client.ts")).toBe("arrived\n");
  } finally {
    await server.stop();
  }
}

test.each(["@colyseus/core", "@colyseus/schema"])("the project has one copy of %s", async (name) => {
  expect(JSON.parse(await run(`npm query "#${name}"`))).toMatchObject([{ location: `node_modules/${name}` }]);
});

test("the guide's code type-checks", async () => {
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node";
  expect(await run(`npx tsc ${flags} server.ts client.ts`)).toBe("");
});

test("the guide's code moves a unit", () => expectUnitToArrive("npx", "tsx", "server.ts"));

test("so does a bundle that leaves packages out", async () => {
  await run(bundleWithoutPackages);
  await expectUnitToArrive("node", "build/server.js");
});

test("so does a bundle that holds Gridmarch and its worker", async () => {
  await run(bundleWithGridmarch);
  expect(readFileSync(join(cwd, "build/server.js"), "utf8")).not.toMatch(/from "gridmarch/);
  rmSync(join(cwd, "node_modules/gridmarch/dist/server"), { recursive: true });
  await expectUnitToArrive("node", "build/server.js");
});
