import type { Point } from "../../shared/space.js";
import type { RouteService, SearchTiming } from "../search/routes.js";
import type { MoveLog } from "./move-log.js";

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

export interface SpawnOptions extends Point, Gait {
  /** Default 0.4. */
  radius?: number;
  owner?: string;
  /** A key of the world's `classes`. */
  movementClass?: string;
}

export interface QueueOption {
  /** Do this after the unit's present orders, instead of superseding them. */
  queue?: boolean;
}

export interface MoveOptions extends QueueOption {
  /** Go as near as possible if the goal cannot be reached. Default true. */
  partial?: boolean;
  /** Stop once this near to the goal. Default 0. */
  range?: number;
}

export interface FollowOptions extends QueueOption {
  /** Wait once this near to the target, between centres. Default: just short of touching it. */
  range?: number;
  /** How far the target moves before the follower searches again. Default 0.5. */
  threshold?: number;
}

/** A unit as it is now; the object does not change afterwards. */
export interface UnitSnapshot extends Point, Required<Gait> {
  id: number;
  owner: string;
  radius: number;
  movementClass: string | undefined;
  /** Radians from the x axis towards the y axis. */
  heading: number;
  activity: "idle" | "move" | "follow" | "patrol" | "hold";
  paused: boolean;
}

export interface RemainingRoute {
  /** The corners still to be passed, the end last. Empty if the unit is not walking. */
  points: Point[];
  distance: number;
}

/**
 * @internal How state sync hears of changes. `handle` is a small index that is the unit's own while it lives.
 * Spawns, despawns and teleports are told at once, the rest during `step()`.
 */
export interface WorldObserver {
  spawned(id: number, handle: number): void;
  despawned(id: number, handle: number): void;
  /** Holds each unit that moved in this tick, and each one more time after it stops. */
  moved(moves: MoveLog): void;
  /** The unit got a new route or lost its route. */
  rerouted(id: number): void;
  searchApplied(timing: SearchTiming): void;
  /** Whether the routes still waiting are better left to the next tick. A world has no clock of its own. */
  isTickLate(): boolean;
}
