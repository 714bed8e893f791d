// Files that version 1 of the format wrote midway through pool-scene.ts, and in v1.json what that world held. Every
// release must open them: never write them again. A new version of the format gets files of its own.
// The served-* files are what `serve` wrote, in each version of a room's file; tests/hosting/sleep.slow.ts plays on them.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fingerprintsOf } from "../../server/app/saves/room-extra.js";
import { Grid, World } from "../../server/browser.js";
import { decodeRoom } from "../../server/room/persist/room-file.js";
import { documentsOf, fromOtherVersion } from "./documents.js";
import { expectMeaning } from "./meaning.js";

const read = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const meaning = JSON.parse(read("v1.json").toString());
/** The last order before the save, which no step had yet told of. */
const UNTOLD = { unit: 999, order: 22, outcome: "rejected" };
const RECORDED_TICKS = 200;

/** Each call's name, and the arguments that it was given. A replay reads each id once. */
const callsOf = (file: Uint8Array) =>
  documentsOf("recording", file)
    .slice(3)
    .flat()
    .filter(({ type }) => type === "call")
    .map(({ name, args }) => [
      name,
      ...args.map((each) => (Array.isArray(each) ? [...new Set(each)] : (each ?? {}))),
    ]);

describe.each([
  ["as written", (_kind, file) => file],
  ["as if another simulation had written it", fromOtherVersion],
])("version 1, %s", (_, alter) => {
  test("a save opens whole, carries on its numbers, and ends each open order once", () => {
    const world = World.restore(alter("save", read("v1.save")));
    const outcomes = [...expectMeaning(world, meaning)];
    expect(outcomes).toContainEqual(expect.objectContaining(UNTOLD));
    expect(world.hold([])).toBe(UNTOLD.order + 1);
    expect(world.spawn({ x: 15, y: 2 })).toBeGreaterThan(meaning.units.at(-1).id);

    for (let tick = 0; tick < 100; tick++) outcomes.push(...world.step());
    world.close();
    outcomes.push(...world.step());
    const open = meaning.units.flatMap(({ id, orders }) => orders.map(({ order }) => `${id} ${order}`));
    expect(outcomes.map(({ unit, order }) => `${unit} ${order}`).sort()).toEqual(
      [...open, `${UNTOLD.unit} ${UNTOLD.order}`].sort(),
    );
    expect(outcomes.map(({ outcome }) => outcome)).toContain("arrived");
  });

  test("a recording opens whole, makes each of its calls, and says that another version made it", () => {
    const file = alter("recording", read("v1.replay"));
    expectMeaning(World.replay(file).world, meaning);

    const replay = World.replay(file);
    const tape = replay.world.record();
    while (replay.step());
    expect([replay.played, replay.world.tick]).toEqual([RECORDED_TICKS, meaning.tick + RECORDED_TICKS]);
    expect(replay).toMatchObject({ isFromOtherVersion: true, matches: false });
    // A call that throws is not recorded again.
    const again = tape.stop();
    expect(callsOf(again)).toMatchObject(callsOf(file));
    const second = World.replay(again);
    while (second.step());
    expect(second).toMatchObject({ played: RECORDED_TICKS, isFromOtherVersion: false, matches: true });
  });
});

test("a saved room of version 1 opens, and its map is still known for the same", () => {
  const { world: bytes, extra } = decodeRoom(read("v1.room"));
  const world = World.restore(bytes);
  expect(extra).toEqual({
    map: fingerprintsOf(world.grid)[1],
    starts: [{ x: 2.5, y: 2.5 }],
    seats: [{ owner: "ann", name: "Ann", team: "red", index: 0, keyDigest: "digest" }],
  });
  expectMeaning(world, meaning);
});

test("a recording by `serve` in version 1 plays to the world that its room saved", () => {
  const replay = World.replay(read("served-v1.replay"));
  while (replay.step());
  const saved = World.restore(decodeRoom(read("served-v1.room")).world);
  const contentsOf = (world: World) => [world.tick, world.grid.toData(), world.structures(), world.unitIds()];
  expect(contentsOf(replay.world)).toEqual(contentsOf(saved));
  expect(replay).toMatchObject({ isFromOtherVersion: true, matches: false });
});

test("a saved room of version 2 knows its map, and its world tells its own changes from its level's", () => {
  const { world, extra } = decodeRoom(read("served-v2.room"));
  expect(extra).toMatchObject({
    map: fingerprintsOf(new Grid(32, 32))[0],
    seats: [{ name: "Ada" }],
    unitCount: 3,
  });
  const { grid } = World.restore(world, { level: Grid.from(32, 32, (x) => x === 3) });
  expect([0, 1, 2, 3].map((x) => grid.isBlocked(x, 0))).toEqual([true, true, false, true]);
});
