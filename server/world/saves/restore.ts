import { Grid } from "../../grid/grid.js";
import type { Unit } from "../orders/records.js";
import { Parts } from "../parts.js";
import { LocalSession } from "../routing/local-session.js";
import { checkRules } from "../rules.js";
import { checkGait, checkTraits, DEFAULT_GAIT, DEFAULT_TRAITS } from "../unit-options.js";
import { newUnit, Units } from "../units.js";
import { checkDetail } from "./check-detail.js";
import { checkMeaning } from "./check-meaning.js";
import { demand } from "./checks.js";
import type { Decoder } from "./decode.js";
import type { SavedUnit, SavedWorld } from "./format.js";
import { restart } from "./restart.js";
import { resume } from "./resume.js";
import { SIMULATION } from "./simulation.js";
import { type Detail, UNIT_BLANKS } from "./snapshot.js";

export interface Loaded {
  parts: Parts;
  units: Units;
}

/** Reads a meaning and a detail, and builds their world. Its searches wait in `session`. */
export function load(decoder: Decoder, simulation: string, session = new LocalSession()): Loaded {
  const saved = decoder.next() as SavedWorld;
  const anyDetail = decoder.next();
  const detail = simulation === SIMULATION ? (anyDetail as Detail) : undefined;
  checkMeaning(saved);
  if (detail) checkDetail(detail, saved);

  const parts = new Parts(Grid.fromData(saved.grid), checkRules(saved.rules), session);
  const loaded = { parts, units: new Units(parts) };
  const { lastUnit, lastOrder, isClosed, structures } = saved;
  demand(saved.units.length <= parts.rules.maxUnits, "it has more units than its world may hold");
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
  };
  for (const [slot, unit] of saved.units.entries()) addUnit(loaded, unit, detail?.units[slot]);
  const { byId, inSlot } = parts.roster;
  byId.clear();
  for (const unit of inSlot.toSorted((a, b) => a.id - b.id)) byId.set(unit.id, unit);
  demand(byId.size === inSlot.length, "two units have one id");

  if (detail) resume(parts, saved, detail);
  else restart(parts, saved);
  Object.assign(parts.counters, { lastUnit, lastOrder, isClosed });
  return loaded;
}

function addUnit({ parts, units }: Loaded, saved: SavedUnit, detail: Unit | undefined): void {
  const { id, x, y, radius, flies, paused } = saved;
  const traits = checkTraits({ ...saved, data: JSON.parse(saved.data) }, DEFAULT_TRAITS);
  const gait = checkGait(saved.gait, DEFAULT_GAIT);
  const profile = parts.terrain.profileFor(saved);
  demand(profile.cellAt(x, y) >= 0, "a unit stands off the map");
  // A new record rather than the decoded one, since the tick is quickest when all units have one hidden class.
  const unit = newUnit(id, profile, { ...traits, radius, flies, gait });
  for (const [key, value] of Object.entries(detail ?? {}))
    if (value !== undefined && Object.hasOwn(unit, key) && !Object.hasOwn(UNIT_BLANKS, key))
      Reflect.set(unit, key, value);
  unit.paused = paused;
  units.add(unit, saved);
  parts.roster.bodies.headingX[unit.slot] = saved.headingX;
  parts.roster.bodies.headingY[unit.slot] = saved.headingY;
}
