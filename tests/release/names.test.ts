// What the release promised that types do not show. Each line of a snapshot is a subject and its words, and today
// may have more of either.
import { createRequire } from "node:module";
import { Metadata } from "@colyseus/schema";
import { expect, onTestFinished, test } from "vitest";
import { eventually, join } from "../hosting/players.js";
import { node } from "../support/in-project.js";
import { BUILT_CLI, PROJECT_ROOT, startServer } from "../support/server.js";
import { snapshot } from "./snapshot.js";

function expectKept(name: string, lines: string[]) {
  const parse = (line: string) => [line.split(":")[0], line.match(/(?<=:.* |: )\S+/g) ?? []] as const;
  const today = new Map(lines.map(parse));
  const promised = snapshot(name, () => lines.join("\n")).split("\n");
  const isKept = ([subject, words]: ReturnType<typeof parse>) =>
    today.has(subject) && words.every((word) => today.get(subject).includes(word));
  expect(promised.filter((line) => !isKept(parse(line)))).toEqual([]);
}

async function flagsOf(command: string) {
  const entries = (await node(BUILT_CLI, command, "--help")).split(/\n(?= {2}-|\S)/);
  return entries.flatMap((entry) => {
    const text = entry.replace(/\s+/g, " ");
    const [, short, name, value] = text.match(/^ (?:(-\w), )?(--[\w-]+)(?: ([<[]))?/) ?? [];
    const kind = { "<": "value", "[": "optional-value" }[value] ?? "switch";
    // A default that is given in words may be worded otherwise.
    const byDefault = text.match(/default: [^ ,)]+(?=[,)])/)?.[0].replace(": ", "=");
    const words = [kind, short, byDefault, text.match(/env: (\w+)/)?.[1]].filter(Boolean);
    return name && name !== "--help" ? `${command} ${name}: ${words.join(" ")}` : [];
  });
}

test("each command has its flags, with their defaults and variables", async () => {
  const commands = (await node(BUILT_CLI, "--help")).match(/(?<=^ {2})(?!help)\w+/gm);
  expectKept("flags.txt", (await Promise.all(commands.map(flagsOf))).flat());
});

test("serve has its routes and metrics", async () => {
  const server = await startServer(["--map-size", "64", "--units", "1"]);
  onTestFinished(async () => void (await server.stop()));
  const player = await join(server.url);
  const [{ id, x, y }] = player.units();
  player.room.send("nav:move", { units: [id], x: x + 1, y });
  const metrics = await eventually(async () => {
    const text = await (await fetch(`${server.url}/metrics`)).text();
    expect(text).toMatch(/^gridmarch_outcomes_total\{outcome="arrived"\} 1/m);
    return [...text.matchAll(/^# TYPE (gridmarch_\w+) (\w+)/gm)].map(([, name, kind]) => {
      const labels = text.match(new RegExp(`(?<=^${name}(?:_count)?\\{).*(?=\\})`, "gm")) ?? [];
      return [`${name}:`, kind, ...labels].join(" ");
    });
  });
  const routes = ["/", "/healthz", "/livez", "/metrics", "/matchmake/joinOrCreate/world"].map(
    async (path) => {
      const post = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
      const answer = await fetch(server.url + path, path.startsWith("/matchmake") ? post : {});
      const [type] = answer.headers.get("content-type").split(";");
      const fields = type.includes("json") ? Object.keys(await answer.json()) : [];
      return [`${path}:`, answer.status, type, ...fields].join(" ");
    },
  );
  expectKept("serve.txt", [...(await Promise.all(routes)), ...metrics]);
});

test("the schema has its fields, and a browser its exports", () => {
  const load = (module: string) => createRequire(PROJECT_ROOT)(`./dist/server/${module}.js`);
  const { NavState, FilteredNavState } = load("room/index");
  const classes = { NavState, FilteredNavState, NavUnit: Metadata.getFields(NavState).units.map };
  const members = Object.entries(classes).map(([name, type]) => [name, Metadata.getFields(type)]);
  const lines = [...members, ["browser", load("browser")]];
  expectKept(
    "members.txt",
    lines.map(([name, each]) => `${name}: ${Object.keys(each).join(" ")}`),
  );
});
