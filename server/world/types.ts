import type { Side } from "../../shared/commands/orders.js";
import type { PlannedOrder } from "../../shared/protocol.js";
import type { Point, Rect } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import type { PathStatus, RouteService } from "../search/routes.js";

/** How a class of unit treats one kind of terrain. */
export interface TerrainRule {
  /** Added to each cell's penalty, in tenths of a straight step. Default 0. */
  cost?: number;
  /** Multiplies the unit's speed. It has no effect on which route is chosen. Default 1. */
  speed?: number;
}

/** How one sort of unit treats each kind of terrain, by name. The key `"*"` covers every kind that is not named. */
export type MovementClass = Record<string, TerrainRule | "forbidden">;

export interface WorldOptions {
  /** A `PathPool`, to search on worker threads. Without one, each `step()` runs the waiting searches itself. */
  pool?: RouteService;
  /** The game time that one `step()` covers, in milliseconds. Default 50. */
  tickMs?: number;
  /** The movement classes, by name. A unit's `movementClass` picks one. */
  classes?: Record<string, MovementClass>;
  /** `spawn` throws past this. Default 100,000. */
  maxUnits?: number;
  /** Kinds of terrain whose blocked cells do not stop sight or casts, such as water. */
  transparent?: readonly string[];
  /** Kinds of open terrain that hide what is in them, and behind them, such as bushes. */
  opaque?: readonly string[];
  /** With true, units step from one cell's centre to the next, and no two that collide share a cell. Default false. */
  tileLocked?: boolean;
  /** How long the world remembers where units were, for the option `at` of casts and overlaps. Default 0. */
  historyMs?: number;
}

export interface RestoreOptions extends Pick<WorldOptions, "pool"> {
  /** The level as it is today. The restored grid is this grid, with the saved world's own edits made on it. */
  level?: Grid;
  /** Movement classes to use in place of the saved ones. */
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

export interface UnitFilter {
  /** Only the enemies of this unit. */
  enemiesOf?: number;
  /** Only the units of this team. */
  team?: string;
  /** Not these units. */
  except?: readonly number[];
}

export interface OverlapOptions extends UnitFilter {
  /**
   * Uses the units' positions at this past tick, such as a client's `nav.tick`. It needs the world's
   * `historyMs`. Anything but a finite number means now.
   */
  at?: number;
}

export interface CastOptions extends OverlapOptions {
  /** The radius of the disc that is cast. Default 0. */
  radius?: number;
  /** Whether walls and fences stop the disc. Default true. */
  walls?: boolean;
  /** Whether units stop the disc. Default true. */
  units?: boolean;
}

/** Either a unit's id, in the field that `Key` names, or the column and row of a `cell`. */
export type Obstacle<Key extends string> =
  ({ [Name in Key]: number } & { cell?: undefined }) | ({ [Name in Key]?: undefined } & { cell: Point });

export type CastHit = Obstacle<"unit"> & {
  /** The disc's centre at the moment that it touches. */
  point: Point;
  /** How far `point` is from the start. */
  distance: number;
  /** A vector of length 1, which points away from the thing that was touched. */
  normal: Point;
};

export interface Circle extends Point {
  radius: number;
}

export interface Cone extends Circle {
  /** The direction in which the cone points, in radians. */
  heading: number;
  /** The cone's whole width, in radians. */
  arc: number;
}

export type Shape = Circle | Cone | Rect;

export interface PushOptions {
  /** How long the push lasts. Default 200. */
  durationMs?: number;
  /** With "units" it passes through other units, as in a dash. With "all" it also clears walls, as in a leap. */
  through?: "units" | "all";
}

/** A pushed `unit`, and the `other` unit or the `cell` that it ran into. */
export type Bump = Obstacle<"other"> & { unit: number };

/** A unit's orders, and what keeps it from moving. */
export interface Plan {
  /** The present order, then the queued ones. */
  orders: (PlannedOrder & { order: number })[];
  /** What keeps the unit, such as "no speed" or "held up by units". It is left out while nothing does. */
  waiting?: string;
}

export interface RemainingRoute {
  /** The corners still to be passed, the end last. Empty if the unit is not walking. */
  points: Point[];
  /** The length that is left to walk, in cells. */
  distance: number;
}

export interface RoutePreview extends RemainingRoute {
  status: PathStatus;
}

/** The ids of a unit and of the link that it came out of. */
export interface LinkCrossing {
  unit: number;
  link: number;
}

export interface PlaceOptions {
  /**
   * Refuse to cut the way between any two of these points. A point inside a structure or a wall stands for the
   * open cells beside it.
   */
  keepConnected?: readonly Point[];
  /** The team to which the structure belongs. A gate needs one. */
  team?: string;
  /** With true, units of `team` and its allies can walk through. To all others it is a wall. */
  gate?: boolean;
  /** With true, it also builds over walls, and over units, which are moved beside it. */
  displace?: boolean;
  /** @internal The client that builds, which must see the site, and is told nothing of hidden units. */
  onBehalfOf?: Side;
}

export type PlaceResult = { id: number; reason?: undefined } | { id?: undefined; reason: string };

export interface Structure extends Readonly<Rect> {
  readonly id: number;
  readonly team?: string;
  readonly gate: boolean;
}
