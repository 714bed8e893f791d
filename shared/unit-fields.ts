// What a game can say of a unit, defined once. Defaults, checks, `world.unit`, recordings, saves and the stream all
// follow from the table. A synced field is also appended to the schema, in server/room/sync/state.ts.
import type { Activity } from "./commands/orders.js";
import type { Point } from "./space.js";

/** How a unit walks. */
export interface Gait {
  /** Cells a second. Default 5. */
  speed?: number;
  /** How far before a corner the unit starts to turn, in cells. Default 0.5. */
  turnDistance?: number;
  /** Radians a second. Default 12. */
  turnSpeed?: number;
  /** How far before its goal the unit starts to slow down, in cells. Default 0.5. */
  stoppingDistance?: number;
}

/** A small JSON object of the game's own. */
// biome-ignore lint/suspicious/noExplicitAny: only the game knows what it keeps here.
export type UnitData = Readonly<Record<string, any>>;

export interface UnitChanges {
  /** The player to whom the unit belongs. Default "", which is nobody. */
  owner?: string;
  /** Two units are enemies if both have a team, and the teams differ and are not allies. `null` is no team. */
  team?: string | null;
  /** When two units that are not enemies push each other, the lighter gives way. Default 1. */
  mass?: number;
  /** With false, the unit passes through other units. Walls still stop it. Default true. */
  collides?: boolean;
  /** A mask of eight bits. Two units collide only if their masks share a bit. Default 1. */
  layers?: number;
  /** A key of the world's `classes`. `null` is none. */
  movementClass?: string | null;
  /** Radians from the x axis towards the y axis. */
  heading?: number;
  /** How far it sees under fog, in cells. Default 8. */
  sight?: number;
  /** Your own fields. They are merged by key, and `undefined` removes one. Each client that sees the unit gets them. */
  data?: UnitData;
}

export interface SpawnOptions extends Point, Gait, UnitChanges {
  /** The radius of the unit's disc, in cells. It is fixed at spawn. Default 0.4. */
  radius?: number;
  movementClass?: string;
  /** With true, the unit goes straight over walls and terrain, and collides only with other flyers. Default false. */
  flies?: boolean;
}

/** A unit as it is now, with every field that it can be spawned with. The object does not change afterwards. */
export interface UnitSnapshot extends Required<Omit<SpawnOptions, "team" | "movementClass">> {
  id: number;
  /** Its velocity in cells a second, which is 0 once it has stopped. */
  vx: number;
  vy: number;
  team: string | undefined;
  movementClass: string | undefined;
  activity: Activity;
  paused: boolean;
}

/** The fields that only a command changes. */
export type Traits = Readonly<
  Omit<UnitSnapshot, "id" | "x" | "y" | "vx" | "vy" | "heading" | "activity" | "paused">
>;

export interface UnitField<Value> {
  /** Its type is the field's. A save from before the field has this value, and the stream leaves it out. */
  byDefault: Value;
  /** For a number. */
  range?: readonly [least: number, most: number];
  isWhole?: true;
  /** Without one, it is fixed at spawn. */
  changedBy?: "setUnit" | "setGait";
  /** Whether it goes to the clients that see the unit. `data` does, in a record of its own. */
  isSynced?: true;
}

export const UNIT_FIELDS = {
  radius: { byDefault: 0.4, range: [0.01, 16], isSynced: true },
  owner: { byDefault: "", changedBy: "setUnit", isSynced: true },
  team: { byDefault: undefined, changedBy: "setUnit", isSynced: true },
  movementClass: { byDefault: undefined, changedBy: "setUnit", isSynced: true },
  mass: { byDefault: 1, range: [0.001, 1_000_000], changedBy: "setUnit" },
  flies: { byDefault: false, isSynced: true },
  collides: { byDefault: true, changedBy: "setUnit", isSynced: true },
  layers: { byDefault: 1, range: [0, 255], isWhole: true, changedBy: "setUnit", isSynced: true },
  sight: { byDefault: 8, range: [0, 10_000], changedBy: "setUnit" },
  data: { byDefault: {}, changedBy: "setUnit" },
  speed: { byDefault: 5, range: [0, 10_000], changedBy: "setGait" },
  turnDistance: { byDefault: 0.5, range: [0, 1000], changedBy: "setGait" },
  turnSpeed: { byDefault: 12, range: [0.01, Infinity], changedBy: "setGait" },
  stoppingDistance: { byDefault: 0.5, range: [0, 1000], changedBy: "setGait" },
} as const satisfies { [Name in keyof Traits]: UnitField<Traits[Name]> };

/** Written out, because `world.unit` is called for every unit in every tick, and a spread takes twice as long. */
export function unitSnapshot(traits: Traits, live: Omit<UnitSnapshot, keyof Traits>): UnitSnapshot {
  return {
    id: live.id,
    x: live.x,
    y: live.y,
    vx: live.vx,
    vy: live.vy,
    heading: live.heading,
    activity: live.activity,
    paused: live.paused,
    radius: traits.radius,
    owner: traits.owner,
    team: traits.team,
    movementClass: traits.movementClass,
    mass: traits.mass,
    flies: traits.flies,
    collides: traits.collides,
    layers: traits.layers,
    sight: traits.sight,
    data: traits.data,
    speed: traits.speed,
    turnDistance: traits.turnDistance,
    turnSpeed: traits.turnSpeed,
    stoppingDistance: traits.stoppingDistance,
  };
}

export type SyncedField = {
  [Name in keyof Traits]: (typeof UNIT_FIELDS)[Name] extends { isSynced: true } ? Name : never;
}[keyof Traits];

export const SYNCED_FIELDS = Object.keys(UNIT_FIELDS).filter(
  (name) => "isSynced" in UNIT_FIELDS[name as keyof Traits],
) as SyncedField[];

/** Two units meet if these share a bit. Flyers have the upper eight. */
export const layerOf = ({
  collides = true,
  flies,
  layers = 1,
}: Partial<Pick<Traits, "collides" | "flies" | "layers">>): number =>
  collides ? layers << (flies ? 8 : 0) : 0;
