import { existsSync, readdirSync } from "node:fs";
import { dirname, join as joinPath } from "node:path";
import { expect, test } from "vitest";
import { eventually, join } from "../hosting/players.js";
import { codeBlocks } from "../support/manual.js";
import { guideBlocks } from "./project.js";
import { installed, startIn } from "./support.js";

const alone = installed("tarball");

test.each(["tarball", "git"])(
  "installed from %s alone, npx gridmarch serves, inspects and load-tests",
  async (source) => {
    const project = installed(source);
    const { url } = await startIn(project, "npx gridmarch serve --port 0 --units 1", /ready at .*\n/);
    const page = await (await fetch(url)).text();
    const [, script] = page.match(/<script[^>]* src="([^"]+)"/) ?? [];
    expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
    await (await join(url)).walk();

    const inspect = `npx gridmarch inspect --url ${url} --room-name world --port 0`;
    const inspector = await startIn(project, inspect, /ready at .*\n/);
    expect(await (await fetch(inspector.url)).text()).toBe(page);

    const report = await project.run(
      "npx gridmarch loadtest --clients 2 --units 2 --rate 10 --duration 1 --json",
    );
    expect(JSON.parse(report).orders).toMatchObject({ sent: 10, answered: 10 });
  },
);

test.each(["tarball", "git"])(
  "from %s it installs few packages, and none under another's name",
  async (source) => {
    const project = installed(source);
    const packages: { location: string }[] = JSON.parse(await project.run(`npm query ":root *"`));
    console.log(`Installing Gridmarch installs ${packages.length} packages.`);
    expect(packages.length).toBeLessThan(50);
    const folderNames = packages.map(({ location }) => location.split("node_modules/").at(-1));
    const ownNames = packages.map(
      ({ location }) => JSON.parse(project.read(`${location}/package.json`)).name,
    );
    expect(folderNames).toContain("@colyseus/core");
    expect(folderNames).toEqual(ownNames);
  },
);

test("the installed README and docs link only to files and headings that came with them", () => {
  const { cwd, read } = installed("tarball/node_modules/gridmarch");
  const prose = (page: string) => read(page).replace(/^```.*?^```/gms, "");
  const anchorsOf = (page: string) =>
    (prose(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const docs = readdirSync(joinPath(cwd, "docs")).filter((name) => name.endsWith(".md"));
  const links = ["README.md", ...docs.map((name) => `docs/${name}`)].flatMap((page) =>
    (prose(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []).map((link) => {
      const [path, anchor] = link.split("#");
      return { page, file: path ? joinPath(dirname(page), path) : page, anchor };
    }),
  );
  expect(links).toContainEqual({ page: "docs/api.md", file: "docs/guide.md", anchor: "the-server" });
  const broken = links.filter(
    ({ file, anchor }) => !existsSync(joinPath(cwd, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("under Kubernetes, Swarm and Prometheus: the Service's variable, liveness, and series from zero", async () => {
  const project = { ...alone, env: { ...alone.env, GRIDMARCH_PORT: "tcp://127.0.0.1:2567" } };
  await expect(startIn(project, "npx gridmarch serve --map none.map", /ready/)).rejects.toThrow("none.map");

  const { url } = await startIn(alone, "npx gridmarch serve --port 0 --map-size 64", /ready at .*\n/);
  const [probed] =
    installed("repository")
      .read("Dockerfile")
      .match(/\/\w+z(?=`)/) ?? [];
  expect([probed, (await fetch(url + probed)).status]).toEqual(["/livez", 200]);
  expect(await (await fetch(`${url}/metrics`)).text()).toContain(
    'gridmarch_outcomes_total{outcome="stuck"} 0',
  );
});

test("on Windows: PowerShell's form of a point is read, and a checkout keeps the line ends that the linter wants", async () => {
  alone.write("yard.txt", "....\r\n....\r\n");
  const path = await alone.run('npx gridmarch path yard.txt "0 0" "3 0" --json');
  expect(JSON.parse(path)).toMatchObject({ status: "found" });

  await installed(".").run("git clone --quiet -c core.autocrlf=true repository windows");
  expect(installed("windows").read("server/index.ts")).not.toContain("\r");
});

test("on Windows: the first Ctrl+C lets players play on, and the second ends the server", async () => {
  alone.write("windows.cjs", 'Object.defineProperty(process, "platform", { value: "win32" });');
  const serve = "node_modules/.bin/gridmarch serve --port 0 --map-size 64 --units 1 --drain-seconds 600";
  const server = await startIn(alone, `exec node --require ./windows.cjs ${serve}`, /ready at .*\n/);
  const player = await join(server.url);
  server.child.kill("SIGINT");
  await eventually(() => expect(server.stderr()).toContain("draining"));
  await player.walk();
  expect([await server.stop("SIGINT"), await player.closed]).toEqual([0, 4001]);
});

test("the types are found by the old module resolution, and are sound without skipLibCheck", async () => {
  const project = installed("typescript5");
  project.write(
    "uses.ts",
    `export { World } from "gridmarch";
     export { NavigationPlugin } from "gridmarch/colyseus";
     export { NavClient } from "gridmarch/client";`,
  );
  const flags = "--noEmit --strict --module commonjs --moduleResolution node --target es2022 --listFiles";
  // Colyseus's own types have faults, so the compiler fails in any case.
  const output = await project.run(`npx tsc ${flags} uses.ts`).catch(String);
  expect(output).toContain("gridmarch/dist/client/index.d.ts");
  expect(output.match(/^(uses|node_modules\/gridmarch).*: error .*/gm)).toBeNull();
});

const manualCommands = (program: string) =>
  codeBlocks("protocol.md", "sh")
    .flatMap((block) => block.split("\n"))
    .filter((line) => line.startsWith(`npx ${program} `));

const guideRoom = guideBlocks("ts").find((code) => code.startsWith("// room.ts")) as string;

test("in the guide's project, the manual's commands generate classes for each engine", async () => {
  // A folder of its own, since the guide's check runs beside this one.
  const project = installed("guide/engines");
  project.write("room.ts", guideRoom);
  for (const command of manualCommands("gridmarch codegen")) await project.run(command);
  const { read } = project;

  expect(read("Assets/Schema/State.cs")).toContain("NavState nav");
  expect(read("Assets/Schema/NavState.cs")).toContain("MapSchema<NavUnit> units");
  expect(read("Assets/Schema/NavUnit.cs")).toMatch(/QuantizeMax = 7.999755859375.*\s+public \w+ vx/);
  expect(read("defold/schema/State.lua")).toContain("require 'schema.NavState'");
  expect(read("defold/schema/NavUnit.lua")).toMatch(/"vx".* max = 7.999755859375/);
  expect(read("src/schema/NavUnit.hx")).toMatch(/package schema;.* max: 7.999755859375/s);

  const gdscript = read("godot/schema/schema.gd");
  const [velocity] = codeBlocks("protocol.md", "gdscript");
  for (const part of [velocity, velocity.replace("vx", "vy"), '"nav", Colyseus.Schema.REF, NavState'])
    expect(gdscript).toContain(part);

  expect(read("Assets/World/WorldState.cs")).toMatch(/FilteredNavState nav.*MapSchema<Player> players/s);
  expect(read("Assets/World/Player.cs")).toContain("string color");
  expect(read("Assets/World/FilteredNavState.cs")).toContain("MapSchema<NavUnit> units");
});

test("codegen warns of a game's own quantised field in GDScript, and refuses a missing file", async () => {
  const project = installed("guide/quantised");
  project.write("state.ts", "const Ship = schema({ vx: t.quantized({ min: -1, max: 1 }) });");
  const codegen = (file: string) =>
    project.run(`npx gridmarch codegen ${file} --language gdscript --output . 2>&1`);
  expect((await codegen("state.ts")).match(/quantised field \w+/g)).toEqual(["quantised field vx"]);
  await expect(codegen("none.ts")).rejects.toThrow("none.ts: no such file");
});

test("with TypeScript 5, schema-codegen itself works as the manual says", async () => {
  const project = installed("typescript5");
  project.write("room.ts", guideRoom);
  await project.run(manualCommands("schema-codegen")[0]);
  const files = readdirSync(joinPath(project.cwd, "generated"));
  const code = files.map((name) => project.read(`generated/${name}`)).join();
  expect(code).toContain("7.999755859375");
  expect(code).not.toContain("undefined");
});
