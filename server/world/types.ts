import type { Formation } from "../../shared/protocol.js";
import type { Point, Rect } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import type { PathStatus, RouteService } from "../search/routes.js";

/** How a class of unit treats one kind of terrain. */
export interface TerrainRule {
  /** Added to each cell's penalty, in tenths of a straight step. Default 0. */
  cost?: number;
  /** A factor on the unit's speed. Default 1. */
  speed?: number;
}

/** Rules by the name of a kind of terrain. The key `"*"` covers every kind that is not named. */
export type MovementClass = Record<string, TerrainRule | "forbidden">;

export interface WorldOptions {
  /** A `PathPool`. Without one, each `step()` finishes every waiting search itself. */
  pool?: RouteService;
  /** The length of a tick. Default 50. */
  tickMs?: number;
  classes?: Record<string, MovementClass>;
  /** `spawn` throws past this. Default 100,000. */
  maxUnits?: number;
  /** Kinds of terrain that do not block sight where they are blocked, such as water. */
  transparent?: readonly string[];
  /** Units stand on cells' centres or walk from one to the next, and no two that collide hold the same cell. */
  tileLocked?: boolean;
}

export interface RestoreOptions extends Pick<WorldOptions, "pool"> {
  /** The level as it is today. The restored grid is that, plus what the world itself has changed. */
  level?: Grid;
  /** In place of the saved ones. */
  classes?: Record<string, MovementClass>;
  /** @internal In place of the saved ones, and checked already. */
  rules?: Partial<Omit<WorldRules, "tickMs">>;
}

export type WorldRules = Required<Omit<WorldOptions, "pool">> & { visibility?: Visibility };

/** What hides units in a room: `fog` and its `walls`, or the host's own `canSee`. */
export interface Visibility {
  fog: boolean;
  walls: boolean;
  asksHost: boolean;
}

/** A client as the world knows it. It sees what the units of its owner and of its team do. */
export interface Side {
  readonly owner: string;
  readonly team: string | undefined;
}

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
  owner?: string;
  /** Two units are enemies if both have a team and the teams differ. `null` is none. */
  team?: string | null;
  /** The lighter of two friends gives way. Default 1. */
  mass?: number;
  /** With false, units pass through it. Walls still hold. */
  collides?: boolean;
  /** A key of the world's `classes`. `null` is none. */
  movementClass?: string | null;
  /** Radians from the x axis towards the y axis. */
  heading?: number;
  /** How far it sees under fog, in cells. Default 8. */
  sight?: number;
  /** Merged by key; `undefined` removes one. Whoever sees the unit sees it. */
  data?: UnitData;
}

export interface SpawnOptions extends Point, Gait, UnitChanges {
  /** Default 0.4. */
  radius?: number;
  movementClass?: string;
  /** It goes straight, over walls and terrain, and meets only other flyers. */
  flies?: boolean;
}

export interface UnitFilter {
  /** Only the enemies of this unit. */
  enemiesOf?: number;
}

export interface PushOptions {
  /** Default 200. */
  durationMs?: number;
}

export interface QueueOption {
  /** Do this after the unit's present orders, instead of superseding them. */
  queue?: boolean;
  /** @internal The client that gave the order, whose sight limits it. */
  side?: Side;
}

export interface MoveOptions extends QueueOption {
  /** Go as near as possible if the goal cannot be reached. Default true. */
  partial?: boolean;
  /** Stop once this near to the goal. Default 0. */
  range?: number;
  /** March at the speed of the slowest: in the present offsets ("keep"), or in a shape that faces the way. */
  formation?: Formation;
}

export interface ApproachOptions extends QueueOption {
  /** Stop with the unit's edge this near to the rectangle. Default 0.25. */
  range?: number;
}

export interface FollowOptions extends QueueOption {
  /** Wait once this near to the target, between centres. Default: just short of touching it. */
  range?: number;
  /** How far the target moves before the follower searches again. Default 0.5. */
  threshold?: number;
  /** Go on until the target is in sight as well as in range. */
  lineOfSight?: boolean;
  /** @internal For an order that is given again from a save, whose target may be hidden or gone. */
  lastSeen?: Point;
}

/** A unit as it is now; the object does not change afterwards. */
export interface UnitSnapshot extends Point, Required<Gait> {
  id: number;
  owner: string;
  radius: number;
  movementClass: string | undefined;
  team: string | undefined;
  mass: number;
  collides: boolean;
  flies: boolean;
  sight: number;
  data: UnitData;
  /** Radians from the x axis towards the y axis. */
  heading: number;
  activity: "idle" | "move" | "follow" | "patrol" | "hold" | "approach" | "steer";
  paused: boolean;
}

export interface RemainingRoute {
  /** The corners still to be passed, the end last. Empty if the unit is not walking. */
  points: Point[];
  distance: number;
}

export interface RoutePreview extends RemainingRoute {
  status: PathStatus;
}

export interface LinkCrossing {
  unit: number;
  link: number;
}

export interface PlaceOptions {
  /** Refuse to part any two of these. One inside a structure or wall stands for the open cells beside that. */
  keepConnected?: readonly Point[];
  team?: string;
  /** Units of `team` pass, and all others find a wall. */
  gate?: boolean;
  /** @internal The client that builds, which must see the site, and is told nothing of hidden units. */
  side?: Side;
}

export type PlaceResult = { id: number; reason?: undefined } | { id?: undefined; reason: string };

export interface Structure extends Readonly<Rect> {
  readonly id: number;
  readonly team?: string;
  readonly gate: boolean;
}
