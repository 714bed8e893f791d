// One's own room, in a process of its own that is stopped as a deploy stops it.
import { readFileSync, writeFileSync } from "node:fs";
import { Client } from "colyseus.js";
import { expect, onTestFinished, test } from "vitest";
import { World } from "../../server/index.js";
import { eventually } from "../hosting/players.js";
import { folderInProject, typeErrors } from "../support/in-project.js";
import { PROJECT_ROOT, startListening } from "../support/server.js";

const [, ZONE] = readFileSync(`${PROJECT_ROOT}/docs/saves.md`, "utf8").match(/```ts\n(.*?)```/s)!;
const SERVER = `
  import { Server } from "@colyseus/core";
  import { WebSocketTransport } from "@colyseus/ws-transport";
  import { Zone } from "./zone.ts";
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false });
  server.define("zone", Zone);
  await server.listen(0, "127.0.0.1");
  console.log("http://127.0.0.1:" + transport.server.address().port);`;

function projectWith(zone: string) {
  const cwd = folderInProject();
  const write = (name: string, text: string) => writeFileSync(`${cwd}/${name}`, text);
  write("zone.ts", zone);
  write("server.mjs", SERVER);
  write("level.txt", `${".".repeat(20)}\n`.repeat(3));
  async function deploy() {
    const server = await startListening([process.execPath, "--import", "tsx", "server.mjs"], { cwd });
    onTestFinished(async () => void (await server.stop()));
    const client = new Client(server.url);
    client.auth.token = "ada";
    const room = await client.joinOrCreate("zone");
    room.reconnection.enabled = false;
    await eventually(() => expect(room.state.nav.units.size).toBe(1));
    room.onMessage("*", () => {});
    return { server, room, hero: () => room.state.nav.units.get("1") };
  }
  return { cwd, write, deploy };
}

test("the room that docs/saves.md begins with survives a deploy and a patch of its level", async () => {
  expect(ZONE.trimEnd().split("\n").length).toBeLessThan(20);
  const { cwd, write, deploy } = projectWith(ZONE);
  const first = await deploy();
  first.room.send("nav:move", { units: [1], x: 18.5, y: 1.5 });
  await eventually(() => expect(first.hero().activity).toBe("move"));
  expect(await first.server.stop("SIGTERM")).toBe(0);

  write("level.txt", `${".".repeat(16)}#...\n`.repeat(3));
  const { hero } = await deploy();
  await eventually(() => expect(hero()).toMatchObject({ owner: "ada", activity: "idle", x: 15.5 }));

  expect(await typeErrors(cwd)).toBe("");
});

test("a room whose exception ends the server does not save what it left half done", async () => {
  const spoiling = `messages = { spoil: () => { this.plugins.nav.world.despawn(1); setImmediate(() => JSON.parse("{")); } }; onCreate()`;
  const { deploy } = projectWith(ZONE.replace("onCreate()", spoiling));
  expect(await (await deploy()).server.stop("SIGTERM")).toBe(0);
  const { server, room } = await deploy();
  room.send("spoil");
  expect(await server.exited).toBe(1);
  expect((await deploy()).hero()).toMatchObject({ owner: "ada" });
});

test("a room without `persist` that saves in onDispose has the units of a player who was connected", async () => {
  const saving = `onDispose() { writeFileSync("world.save", this.plugins.nav.world.save()); } onCreate()`;
  const zone = ZONE.replace("ownerOf, persist", "ownerOf").replace("onCreate()", saving);
  const { cwd, deploy } = projectWith(`import { writeFileSync } from "node:fs";\n${zone}`);
  expect(await (await deploy()).server.stop("SIGTERM")).toBe(0);
  expect(World.restore(readFileSync(`${cwd}/world.save`)).unitIds("ada")).toEqual([1]);
});
