import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { World } from "../../server/browser.js";
import { ManualPool } from "../support/manual-pool.js";
import { bytesOf, documentsOf } from "./documents.js";
import { Game, seeds } from "./game.js";

/** By class: the fields that may differ in a restored world, because no later tick depends on what they hold. */
const NOT_STATE: Record<string, string> = {
  // Scratch.
  ...Object.fromEntries(
    "Anticipation Board BroadPhase Constraints Contacts Cursor LocalField Mobility Priorities Rows Raycast Smoothing"
      .split(" ")
      .map((name) => [name, "*"]),
  ),
  Detours: "spent",
  TileDetours: "spent",
  Choices: "looker teamBudgets",
  RightOfWay: "byLink lettingOut leaders grants",
  Integration: "step met",
  Postings: "full",
  // Caches, and numberings of the world's own.
  AgentProfile: "hasPenalties",
  AssemblyArea: "*",
  Bodies: "columns allies handle profile team mask stepX stepY",
  ClassGrid: "*",
  Claims: "*",
  Cover: "*",
  Grid: "log contentId baselines",
  History: "frames alike",
  LinkSet: "byCell list nextId",
  MapChanges: "gridVersion",
  MoveLog: "hasAny",
  Neighbours: "*",
  Owners: "*",
  Parts: "restsAt",
  Places: "searches",
  PlainBlocks: "*",
  Reachability: "ends",
  Roster: "freeHandles profiles teamNumbers",
  ShortCuts: "mostSaved",
  Sight: "widest farSighted lastLookouts",
  Sightings: "finds",
  Structures: "idsByCell",
  Terrain: "gridVersion profiles views sky",
  // Searches are asked again.
  LocalSession: "*",
  PathRequests: "jobs arrivals",
  // What the last step reported.
  Crossings: "crossed",
  Pushes: "bumped",
  World: "lastStep",
  // Only what the host is asked.
  Verdicts: "questions",
};

const byKey = ([a], [b]) => String(a).localeCompare(String(b));

/** Every field, of every object that two worlds can reach, whose values differ. */
function differences(a, b, path: string, found: Map<string, string>, seen = new Set()) {
  if (Object.is(a, b) || typeof a === "function" || seen.has(a)) return;
  if (Object(a) !== a || Object(b) !== b) return void found.set(path, `${a} became ${b}`.slice(0, 99));
  seen.add(a);
  const type = a.constructor.name;
  if (NOT_STATE[type] === "*" || (ArrayBuffer.isView(a) && isDeepStrictEqual(a, b))) return;
  if (Symbol.iterator in a) {
    const [these, those] = [a, b].map((list) => (list instanceof Map ? [...list].sort(byKey) : [...list]));
    if (these.length !== those.length) found.set(path, `${these.length} items became ${those.length}`);
    else for (const [index, item] of these.entries()) differences(item, those[index], path, found, seen);
    return;
  }
  const skipped = NOT_STATE[type]?.split(" ") ?? [];
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)]))
    if (!skipped.includes(key))
      differences(a[key], b[key], `${type === "Object" ? path : type}.${key}`, found, seen);
}

test("a restored world differs from the original in no field but caches and scratch", () => {
  const found = new Map<string, string>();
  for (const seed of seeds(5)) {
    const game = new Game(seed);
    for (let tick = 0; tick < 150; tick++) {
      game.tell();
      if (tick % 10 === 9) differences(game.world, World.restore(game.world.save()), "", found);
      game.world.step();
    }
  }
  const advice = "Save these as server/world/saves/state.ts says, or add them to NOT_STATE";
  expect(Object.fromEntries(found), advice).toEqual({});
});

test.each(seeds(4))("a background save is of the tick on which it began, seed %i", async (seed) => {
  const pool = new ManualPool();
  const game = new Game(seed, seed % 2 ? undefined : (pool as never));
  const saves = [];
  for (let tick = 0; tick < 150; tick++) {
    game.tell();
    if (tick % 5 === 0) saves.push({ now: game.world.save(), later: game.world.saveInBackground() });
    if (game.chance(0.3)) pool.deliverAll();
    game.world.step();
  }
  const found = new Map<string, string>();
  for (const { now, later } of saves)
    differences(documentsOf("save", now), documentsOf("save", await later), "", found);
  expect(Object.fromEntries(found), "server/world/saves/freeze.ts lets these change").toEqual({});
  for (const { now, later } of saves) {
    const isSame = isDeepStrictEqual(bytesOf("save", now), bytesOf("save", await later));
    expect(isSame, "freeze.ts copies some record's fields in another order").toBe(true);
  }
});
