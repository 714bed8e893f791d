import { expect, onTestFinished } from "vitest";
import { eventually, join } from "../hosting/players.js";
import { BUILT_CLI, startServer } from "../support/server.js";
import { node, release, test } from "./support.js";

/** Each flag with the shape of its value, and its default and variable where it has them. */
async function flagsOf(cli: string, command: string) {
  const entries = (await node(cli, command, "--help")).split(/\n(?= {2}-|\S)/);
  const flags = entries.flatMap((entry) => {
    const text = entry.replace(/\s+/g, " ");
    const [, name, value = ""] = text.match(/^ (?:-\w, )?(--[\w-]+)(?: ([<[]))?/) ?? [];
    const [byDefault, variable] = [/default: ([^,)]+)/, /env: (\w+)/].map((part) => text.match(part)?.[1]);
    // A default that is given in words may be worded otherwise.
    const isLiteral = byDefault !== undefined && !byDefault.includes(" ");
    return name ? [[name, { value, ...(isLiteral && { byDefault }), ...(variable && { variable }) }]] : [];
  });
  return Object.fromEntries(flags);
}

test.for(["serve", "path", "map", "scen", "loadtest"])(
  "%s has its flags, with their defaults",
  async (name) => {
    const [released, present] = await Promise.all([flagsOf(release().cli, name), flagsOf(BUILT_CLI, name)]);
    expect(Object.keys(released).length).toBeGreaterThan(10);
    expect(present).toMatchObject(released);
  },
);

/** What a server answers on each route once a unit has walked. */
async function surfaceOf(cli: string) {
  const server = await startServer(["--map-size", "64", "--units", "1"], {}, cli);
  onTestFinished(async () => void (await server.stop()));
  const player = await join(server.url);
  const [{ id, x, y }] = player.units();
  player.room.send("nav:move", { units: [id], x: x + 1, y });
  const metrics = await eventually(async () => {
    const text = await (await fetch(`${server.url}/metrics`)).text();
    expect(text).toMatch(/^gridmarch_outcomes_total\{outcome="arrived"\} 1/m);
    return text.match(/^# TYPE gridmarch_.*|^gridmarch_\S+/gm) ?? [];
  });
  const routes = ["/", "/healthz", "/metrics", "/matchmake/joinOrCreate/world"].map(async (path) => {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
    const answer = await fetch(server.url + path, path.startsWith("/matchmake") ? post : {});
    const type = answer.headers.get("content-type");
    const fields = type?.includes("json") ? Object.keys(await answer.json()) : [];
    return { path, status: answer.status, type, fields };
  });
  const log = server.stderr().match(/"msg":".*?"/g);
  return { metrics, routes: await Promise.all(routes), log, ready: server.stdout().replace(/\d+\n/, "") };
}

test("serve has its routes, metrics and lines of log", async () => {
  const [{ metrics, ...released }, present] = await Promise.all([release().cli, BUILT_CLI].map(surfaceOf));
  expect(metrics.length).toBeGreaterThan(50);
  expect(present).toEqual({ ...released, metrics: expect.arrayContaining(metrics) });
});
