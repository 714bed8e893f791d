import { readOptions } from "../../../shared/commands/fields.js";
import type { Baseline } from "../../grid/baseline.js";
import { Grid } from "../../grid/grid.js";
import { wholeRect } from "../../grid/rect.js";
import { newIdBlocks } from "../id-blocks.js";
import type { OrderKinds } from "../orders/order-book.js";
import type { Unit } from "../orders/records.js";
import { Parts } from "../parts.js";
import { LocalSession } from "../routing/local-session.js";
import { checkRules, MOST_UNITS } from "../rules.js";
import { GAIT_READERS, TRAIT_READERS } from "../traits.js";
import { embody, newTraits, newUnit } from "../units.js";
import { demand } from "./checks.js";
import type { Contents, LevelChange } from "./contents.js";
import type { SavedUnit } from "./format.js";
import { restart } from "./restart.js";
import { resume } from "./resume.js";
import { UNIT_BLANKS } from "./snapshot.js";

export interface Loaded {
  parts: Parts;
  baseline: Baseline | undefined;
  levelChange: LevelChange | undefined;
}

/** The world's searches wait in `session`. */
export function build(contents: Contents, kinds: OrderKinds, session = new LocalSession()): Loaded {
  const { saved, detail, baseline, level, formerWalls, levelChange } = contents;
  const grid = Grid.fromData(saved.grid);
  const parts = new Parts(level ? grid.asCloneOf(level) : grid, checkRules(saved.rules), session, kinds);
  if (baseline) parts.grid.keepBaseline(baseline);
  const { lastUnit, lastOrder, isClosed, structures } = saved;
  // A room may have lowered its own limit since, which stops spawns and loses nobody.
  demand(saved.units.length <= MOST_UNITS, "it has more units than any world may hold");
  parts.clock.tick = saved.tick;
  parts.terrain.structures.state = {
    lastId: saved.lastStructure,
    standing: new Map(
      structures.map(({ id, x, y, width, height, team, gate }) => [
        id,
        Object.freeze({ id, x, y, width, height, team, gate }),
      ]),
    ),
    gateTeams: detail?.gateTeams ?? [
      ...new Set(structures.flatMap(({ gate, team }) => (gate && team) || [])),
    ],
    wallsBeneath: new Set(saved.wallsBeneath),
  };
  for (const [team, other] of saved.allies ?? [])
    if (parts.alliances.set(team, other, true)) parts.roster.setAllied(team, other, true);
  for (const [slot, unit] of saved.units.entries()) addUnit(parts, unit, detail?.units[slot]);
  const { byId, inSlot, owners } = parts.roster;
  const oldestFirst =
    saved.oldestFirst?.map((id) => parts.roster.get(id)) ?? inSlot.toSorted((a, b) => a.id - b.id);
  byId.clear();
  for (const unit of oldestFirst) {
    byId.set(unit.id, unit);
    owners.remove(unit.id, unit.traits.owner);
    owners.add(unit.id, unit.traits.owner);
  }
  demand(byId.size === inSlot.length, "two units have one id");
  parts.idBlocks = saved.idBlocks ?? (parts.idBlocks && newIdBlocks(lastUnit));

  if (detail) resume(parts, saved, detail);
  if (formerWalls) fitToNewGround(parts, formerWalls);
  if (!detail) restart(parts, saved);
  Object.assign(parts.counters, { lastUnit, lastOrder, isClosed });
  return { parts, baseline, levelChange };
}

/** Units leave new walls on their own side of the old ones. Each walker searches again, and walks on meanwhile. */
function fitToNewGround({ grid, terrain, roster, evictions, orders }: Parts, formerWalls: Uint8Array): void {
  terrain.changes.noteReplaced(formerWalls);
  const walkers = roster.inSlot.filter(({ path }) => path);
  const evicted = evictions.setClear(roster.inSlot, [wholeRect(grid)]);
  orders.tell("pathLost", new Set([...walkers, ...evicted].map(({ id }) => id)));
}

function addUnit(parts: Parts, saved: SavedUnit, detail: Unit | undefined): void {
  const { id, x, y, paused } = saved;
  const fields = readOptions(
    TRAIT_READERS,
    "a unit",
    { ...saved, data: JSON.parse(saved.data) },
    parts.rules,
  );
  const traits = newTraits(
    parts,
    Object.assign(fields, readOptions(GAIT_READERS, "gait", saved.gait, parts.rules)),
  );
  const profile = parts.terrain.profileFor(traits);
  demand(profile.cellAt(x, y) >= 0, "a unit stands off the map");
  // A new record rather than the decoded one, since the tick is quickest when all units have one hidden class.
  const unit = newUnit(id, profile, traits);
  for (const [key, value] of Object.entries(detail ?? {}))
    if (value !== undefined && Object.hasOwn(unit, key) && !Object.hasOwn(UNIT_BLANKS, key))
      Reflect.set(unit, key, value);
  unit.paused = paused;
  embody(parts, unit, saved);
  parts.roster.bodies.headingX[unit.slot] = saved.headingX;
  parts.roster.bodies.headingY[unit.slot] = saved.headingY;
}
