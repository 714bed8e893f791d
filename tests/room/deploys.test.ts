// One's own room, in a process of its own that is stopped as a deploy stops it.
import { readFileSync } from "node:fs";
import { Client } from "colyseus.js";
import { expect, test } from "vitest";
import { World } from "../../server/index.js";
import { roomProject } from "../docs/room-project.js";
import { eventually } from "../hosting/players.js";
import { typeErrors } from "../support/in-project.js";
import { blockWith, codeBlocks, edited } from "../support/manual.js";

const [ZONE] = codeBlocks("saves.md", "ts");
const TOKEN = "ada's secret";
const [WOLF, HERO] = [1, 2];

function projectWith(zone: string) {
  const project = roomProject("Zone", { "zone.ts": zone, "level.txt": `${".".repeat(20)}\n`.repeat(3) });
  async function deploy() {
    const server = await project.start();
    const client = new Client(server.url);
    client.auth.token = TOKEN;
    const room = await client.joinOrCreate("zone");
    room.reconnection.enabled = false;
    room.onMessage("*", () => {});
    const gold = await new Promise((resolve) => room.onMessage("gold", resolve));
    await eventually(() => expect(room.state.nav.units.size).toBe(2));
    return { server, room, gold, unit: (id: number) => room.state.nav.units.get(String(id)) };
  }
  return { ...project, deploy };
}

test("the room that docs/saves.md begins with survives a deploy and a patch of its level", async () => {
  const { cwd, write, deploy } = projectWith(ZONE);
  const first = await deploy();
  const { owner } = first.unit(HERO);
  expect(JSON.stringify(first.room.state)).not.toContain(TOKEN);
  first.room.send("nav:move", { units: [HERO], x: 18.5, y: 1.5 });
  await eventually(() => expect(first.unit(HERO).activity).toBe("move"));
  expect(await first.server.stop("SIGTERM")).toBe(0);

  write("level.txt", `${".".repeat(16)}#...\n`.repeat(3));
  const { unit, gold } = await deploy();
  await eventually(() => expect(unit(HERO)).toMatchObject({ owner, activity: "idle", x: 15.5 }));
  expect([first.gold, gold]).toEqual([10, 20]);
  expect(JSON.parse(unit(WOLF).data)).toEqual({ kind: "wolf" });

  expect(await typeErrors(cwd)).toBe("");
});

test("a hero that is put away as docs/saves.md says comes back where it was, after a deploy", async () => {
  const [field, option, spawning] = blockWith("saves.md", "whenOwnerLeaves:").split("\n\n");
  const { cwd, deploy } = projectWith(
    edited(
      ZONE,
      ["plugins =", `${field}\n$&`],
      ["persist:", `${option}\n$&`],
      [/if \(world\.unitIds.*/, spawning],
      ["gold: this.gold", "$&, away: this.away"],
      ["this.gold = nav.restored.extra.gold", "Object.assign(this, nav.restored.extra)"],
    ),
  );
  const { server, room, unit } = await deploy();
  room.send("nav:move", { units: [HERO], x: 3.5, y: 2.5 });
  await eventually(() => expect(unit(HERO)).toMatchObject({ activity: "idle", x: 3.5 }));
  await room.leave();
  expect(await server.stop("SIGTERM")).toBe(0);
  expect((await deploy()).unit(HERO + 1)).toMatchObject({ x: 3.5, y: 2.5 });
  expect(await typeErrors(cwd)).toBe("");
});

test("a room whose exception ends the server does not save what it left half done", async () => {
  const spoiling = `messages = { spoil: () => { this.plugins.nav.world.despawn(${HERO}); setImmediate(() => JSON.parse("{")); } }; $&`;
  const { deploy } = projectWith(edited(ZONE, ["onCreate()", spoiling]));
  expect(await (await deploy()).server.stop("SIGTERM")).toBe(0);
  const { server, room } = await deploy();
  room.send("spoil");
  expect(await server.exited).toBe(1);
  expect((await deploy()).unit(HERO)).toBeDefined();
});

test("a room without `persist` that saves in onDispose has the units of a player who was connected", async () => {
  const saving = `onDispose() { writeFileSync("world.save", this.plugins.nav.world.save()); } $&`;
  const zone = edited(ZONE, [/persist:.*/, ""], ["onCreate()", saving]);
  const { cwd, deploy } = projectWith(`import { writeFileSync } from "node:fs";\n${zone}`);
  const { server, unit } = await deploy();
  expect(await server.stop("SIGTERM")).toBe(0);
  expect(World.restore(readFileSync(`${cwd}/world.save`)).unitIds(unit(HERO).owner)).toEqual([HERO]);
});
