import type { Point } from "../../../shared/space.js";
import type { Facts } from "../bodies/facts.js";
import type { Places } from "../places/places.js";
import type { SpotRules } from "../places/spot-rules.js";
import type { Agent } from "../routing/agent.js";
import type { Crossings } from "../routing/crossings.js";
import type { DetourParts, Detours } from "../routing/detours.js";
import type { Navigator } from "../routing/navigator.js";
import type { Path } from "../routing/path.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Pushes } from "../routing/pushes.js";
import type { RouteAhead } from "../routing/route-ahead.js";
import type { Budgets } from "../step/budgets.js";
import type { EventSink } from "../step/sync-events.js";

export interface MotionParts extends DetourParts {
  grid: { width: number; height: number };
  sink: EventSink;
  budgets: Budgets;
  crossings: Crossings;
  pushes: Pushes;
  places: Places;
}

/** How bodies take up room and get about: as discs, or from tile to tile. The rest of the world does not know which. */
export interface Motion extends SpotRules {
  readonly navigator: Navigator;
  readonly detours: Detours;
  readonly largestRadius: number;
  /** How near two units' centres can be, however small they are. */
  readonly leastApart: number;
  /** Whether units that overlap are pushed apart. */
  readonly separates: boolean;

  /** Moves every body by one tick. */
  move(facts: Facts): void;
  /** The radius of the room that a unit keeps others out of. */
  roomOf(agent: Agent): number;
  /** Whether a unit has begun a step that it must finish before it can stop. */
  isMidStep(agent: Agent): boolean;
  /** What to search for, so that a unit can stop within a goal's range at the end of the route. */
  searchGoal(goal: PathGoal): PathGoal;
  /** The legs that a unit would walk along a path if nothing disturbed it. */
  routeAhead(agent: Agent, start: Point, path: Path | undefined, maxCorners: number): RouteAhead;
  /** After an edit beside a unit: moves it off a wall that only grazes it. Returns false if it must be evicted. */
  stepClear(agent: Agent): boolean;
  /** For a unit that has been put back where a save had it, without the step that it was taking. */
  finishStep?(agent: Agent): void;
  /** Whether a follower would mirror its target's moves for ever, unless it stood still for now. */
  mustWaitFor?(follower: Agent, target: Agent): boolean;
  /** Whether a follower would mirror its target's moves for ever, unless it kept to the route that it has. */
  mustKeepRoute?(follower: Agent, target: Agent): boolean;
}
