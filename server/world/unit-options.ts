import { checkBoolean, checkNumber } from "../../shared/checks.js";
import type { Gait, UnitChanges, UnitData } from "./types.js";

/** Every client that sees a unit is sent its data, whole, with each change. */
const MAX_DATA_LENGTH = 1024;
const MAX_TEAM_LENGTH = 256;

export const DEFAULT_GAIT: Required<Gait> = {
  speed: 5,
  turnDistance: 0.5,
  turnSpeed: 12,
  stoppingDistance: 0.5,
};

/** What `setUnit` can change, apart from the heading. */
export interface Traits {
  owner: string;
  team: string | undefined;
  movementClass: string | undefined;
  mass: number;
  collides: boolean;
  sight: number;
  data: UnitData;
}

export const DEFAULT_TRAITS: Traits = {
  owner: "",
  team: undefined,
  movementClass: undefined,
  mass: 1,
  collides: true,
  sight: 8,
  data: Object.freeze({}),
};

export function checkGait(gait: Gait, current: Required<Gait>): Required<Gait> {
  const { speed, turnDistance, turnSpeed, stoppingDistance } = current;
  return {
    speed: checkNumber("speed", gait.speed ?? speed, 0, 10_000),
    turnDistance: checkNumber("turnDistance", gait.turnDistance ?? turnDistance, 0, 1000),
    turnSpeed: checkNumber("turnSpeed", gait.turnSpeed ?? turnSpeed, 0.01, Number.POSITIVE_INFINITY),
    stoppingDistance: checkNumber("stoppingDistance", gait.stoppingDistance ?? stoppingDistance, 0, 1000),
  };
}

export function checkTraits(changes: UnitChanges, current: Traits): Traits {
  const { owner = current.owner, team = current.team, movementClass = current.movementClass } = changes;
  if (typeof owner !== "string") throw new TypeError("owner must be a string");
  return {
    owner,
    team: checkTeam(team),
    movementClass: movementClass ?? undefined,
    mass: checkNumber("mass", changes.mass ?? current.mass, 0.001, 1_000_000),
    collides: checkBoolean("collides", changes.collides ?? current.collides),
    sight: checkNumber("sight", changes.sight ?? current.sight, 0, 10_000),
    data: changes.data === undefined ? current.data : mergeData(current.data, changes.data),
  };
}

/** A field that `setUnit` cannot change is not dropped in silence. One that a snapshot passes back is no change. */
export function checkChanges(
  changes: UnitChanges,
  fixed: Required<Gait> & { radius: number; flies: boolean },
): void {
  if (typeof changes !== "object" || changes === null) throw new TypeError("changes must be an object");
  for (const [name, value] of Object.entries(fixed)) {
    if (((changes as Record<string, unknown>)[name] ?? value) === value) continue;
    throw new TypeError(`${name} ${name in DEFAULT_GAIT ? "is changed with setGait" : "is fixed at spawn"}`);
  }
}

export function checkHeading(heading: number): number {
  return checkNumber("heading", heading, -1_000_000, 1_000_000);
}

/** Null and the empty string are no team. */
export function checkTeam(team: string | null | undefined): string | undefined {
  if (team === undefined || team === null || team === "") return undefined;
  if (typeof team === "string" && team.length <= MAX_TEAM_LENGTH) return team;
  throw new TypeError(`team must be a string of at most ${MAX_TEAM_LENGTH} characters`);
}

/** A frozen copy, so that snapshots can share it. */
export function parseData(json: string): UnitData {
  return JSON.parse(json, (_, value) => Object.freeze(value));
}

function mergeData(current: UnitData, changes: UnitData): UnitData {
  if (typeof changes !== "object" || changes === null || Array.isArray(changes))
    throw new TypeError("data must be an object");
  let json: string;
  try {
    json = JSON.stringify({ ...current, ...changes });
  } catch (error) {
    throw new TypeError(`data must be JSON: ${(error as Error).message}`);
  }
  if (json.length <= MAX_DATA_LENGTH) return parseData(json);
  throw new RangeError(`data must be at most ${MAX_DATA_LENGTH} characters of JSON, not ${json.length}`);
}
