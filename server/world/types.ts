import type { Side } from "../../shared/commands/orders.js";
import type { PlannedOrder } from "../../shared/protocol.js";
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
  /** Kinds of open terrain that hide what is in them, and behind them, such as bushes. */
  opaque?: readonly string[];
  /** Units stand on cells' centres or walk from one to the next, and no two that collide hold the same cell. */
  tileLocked?: boolean;
  /** How far back a cast or an overlap can look, with `at`. Default 0. */
  historyMs?: number;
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

export interface UnitFilter {
  /** Only the enemies of this unit. */
  enemiesOf?: number;
  /** Only the units of this team. */
  team?: string;
  /** Not these units. */
  except?: readonly number[];
}

export interface OverlapOptions extends UnitFilter {
  /** Takes units where they were at this tick, such as a client's `nav.tick`. Anything but a finite number is now. */
  at?: number;
}

export interface CastOptions extends OverlapOptions {
  /** Of the disc. Default 0. */
  radius?: number;
  /** Whether they stop it. Default true. */
  walls?: boolean;
  units?: boolean;
}

/** A unit's id or a cell's column and row. */
export type Obstacle<Key extends string> =
  ({ [Name in Key]: number } & { cell?: undefined }) | ({ [Name in Key]?: undefined } & { cell: Point });

export type CastHit = Obstacle<"unit"> & {
  /** The disc's centre as it touches, and how far that is from the start. */
  point: Point;
  distance: number;
  /** A unit vector, away from what it has touched. */
  normal: Point;
};

export interface Circle extends Point {
  radius: number;
}

export interface Cone extends Circle {
  /** The direction of its middle, and its whole width, in radians. */
  heading: number;
  arc: number;
}

export type Shape = Circle | Cone | Rect;

export interface PushOptions {
  /** Default 200. */
  durationMs?: number;
  /** What does not stop it: other units, as in a dash, or anything at all, as in a leap. */
  through?: "units" | "all";
}

/** What stopped a pushed unit. */
export type Bump = Obstacle<"other"> & { unit: number };

/** What a unit was told, and why it is not on its way. */
export interface Plan {
  /** The present order, then the queued ones. */
  orders: (PlannedOrder & { order: number })[];
  /** In a few words, such as "no speed" or "held up by units". Left out while nothing keeps it. */
  waiting?: string;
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
  /** Units of `team` and its allies pass, and all others find a wall. */
  gate?: boolean;
  /** Builds on units too, which are set beside it, and on ground that is blocked already. */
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
