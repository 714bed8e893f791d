// A unit's traits are one record, which a change replaces. All that is done with it here follows from `UNIT_FIELDS`.
import { checkBoolean, checkInteger, checkNumber } from "../../shared/checks.js";
import type { Fields } from "../../shared/commands/fields.js";
import {
  type Gait,
  type Traits,
  UNIT_FIELDS,
  type UnitData,
  type UnitField,
} from "../../shared/unit-fields.js";

/** Every client that sees a unit is sent its data, whole, with each change. */
const MAX_DATA_LENGTH = 1024;
const MAX_TEAM_LENGTH = 256;

/** `null` takes a team or a class away. */
export type TraitChanges = { [Name in keyof Traits]?: Traits[Name] | null };
type Reader = (name: string, value: never) => unknown;

export const TRAITS = Object.entries(UNIT_FIELDS) as [keyof Traits, UnitField<unknown>][];

export const DEFAULT_TRAITS = Object.fromEntries(
  TRAITS.map(([name, { byDefault }]) => [name, Object.freeze(byDefault)]),
) as Traits;

const SPECIAL_READERS: Partial<Record<keyof Traits, Reader>> = {
  team: (_name, team) => checkTeam(team) ?? null,
  // The terrain knows which there are.
  movementClass: (_name, movementClass) => movementClass,
  data(name, data) {
    if (typeof data === "object" && data !== null && !Array.isArray(data)) return data;
    throw new TypeError(`${name} must be an object`);
  },
};

function readerOf({ byDefault, range, isWhole }: UnitField<unknown>): Reader {
  const check = isWhole ? checkInteger : checkNumber;
  if (range) return (name, value) => (value === null ? undefined : check(name, value, range[0], range[1]));
  if (typeof byDefault === "boolean")
    return (name, value) => (value === null ? undefined : checkBoolean(name, value));
  return (name, value) => {
    if (typeof value === "string") return value;
    throw new TypeError(`${name} must be a string`);
  };
}

const readersOf = (traits: typeof TRAITS): object =>
  Object.fromEntries(traits.map(([name, field]) => [name, SPECIAL_READERS[name] ?? readerOf(field)]));

export const TRAIT_READERS = readersOf(TRAITS) as Fields<TraitChanges>;
export const GAIT_READERS = readersOf(
  TRAITS.filter(([, { changedBy }]) => changedBy === "setGait"),
) as Fields<Gait>;

/** For changes that have been read. */
export function withChanges(current: Traits, changes: TraitChanges): Traits {
  // Not a spread, which would give each generation of copies a hidden class of its own.
  const traits: Record<string, unknown> = Object.assign({}, current);
  for (const name in changes)
    if (name in UNIT_FIELDS) traits[name] = changes[name as keyof Traits] ?? undefined;
  if (changes.data) traits.data = mergeData(current.data, changes.data);
  return traits as Traits;
}

/** A field that `setUnit` cannot change is not dropped in silence. One that a snapshot passes back is no change. */
export function checkSettable(current: Traits, changes: TraitChanges): void {
  for (const [name, { changedBy }] of TRAITS) {
    if (changedBy === "setUnit" || (changes[name] ?? current[name]) === current[name]) continue;
    throw new TypeError(`${name} ${changedBy ? `is changed with ${changedBy}` : "is fixed at spawn"}`);
  }
}

/** Null and the empty string are no team. */
export function checkTeam(team: string | null | undefined): string | undefined {
  if (team === undefined || team === null || team === "") return undefined;
  if (typeof team === "string" && team.length <= MAX_TEAM_LENGTH) return team;
  throw new TypeError(`team must be a string of at most ${MAX_TEAM_LENGTH} characters`);
}

/** Gives a frozen copy, so that snapshots can share it. */
function mergeData(current: UnitData, changes: UnitData): UnitData {
  let json: string;
  try {
    json = JSON.stringify({ ...current, ...changes });
  } catch (error) {
    throw new TypeError(`data must be JSON: ${(error as Error).message}`);
  }
  if (json.length <= MAX_DATA_LENGTH) return JSON.parse(json, (_, value) => Object.freeze(value));
  throw new RangeError(`data must be at most ${MAX_DATA_LENGTH} characters of JSON, not ${json.length}`);
}
