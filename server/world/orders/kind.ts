import type { Outcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import type { Clock } from "../base/clock.js";
import type { Senses } from "../bodies/senses.js";
import type { Charges } from "../formation/charge.js";
import type { Gatherings } from "../formation/gatherings.js";
import type { Groups } from "../formation/groups.js";
import type { Marching } from "../formation/marching.js";
import type { Motion } from "../motion/motion.js";
import type { Places } from "../places/places.js";
import type { Detours } from "../routing/detours.js";
import type { Flickers } from "../routing/flickers.js";
import type { Navigator } from "../routing/navigator.js";
import type { PathChecks } from "../routing/path-checks.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Progress } from "../routing/progress.js";
import type { Reachability } from "../routing/reachability.js";
import type { PathRequests, Ticket } from "../routing/requests.js";
import type { ShortCuts } from "../routing/short-cuts.js";
import type { Budgets } from "../step/budgets.js";
import type { LineOfSight } from "../terrain/line-of-sight.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { OrderEvents } from "./events.js";
import type { Pursuits } from "./follow/pursuits.js";
import type { Ending, Task, Unit } from "./records.js";

/** What a kind of order may use. It learns of bodies from `senses`, and gives its intent to `navigator`. */
export interface OrderParts {
  clock: Clock;
  budgets: Budgets;
  senses: Senses<Unit>;
  navigator: Navigator;
  motion: Motion;
  places: Places;
  changes: MapChanges;
  lineOfSight: LineOfSight;
  requests: PathRequests;
  pathChecks: PathChecks;
  shortCuts: ShortCuts;
  flickers: Flickers;
  reachability: Reachability;
  detours: Detours;
  progress: Progress;
  groups: Groups;
  gatherings: Gatherings;
  marching: Marching;
  charges: Charges;
  pursuits: Pursuits | undefined;
  events: OrderEvents;
}

/** The rules of one kind of order. The order book calls those that take a task only for a unit's present one. */
export interface OrderKind<Of extends Task = Task> {
  /** Whether its orders have a `group`. */
  readonly hasGroup?: boolean;
  /** Why a unit cannot take an order. */
  objection?(unit: Unit, order: Of["order"]): string | undefined;
  /** Completes a new order, once, for the units that will take it. */
  prepare?(order: Of["order"], units: Unit[]): void;
  /** Must change nothing, since the order may yet be refused. */
  create(unit: Unit, order: Of["order"]): Of;
  /** Whether an order of the same kind asks for just what a task is doing, which may then go on under its number. */
  isRepeat?(task: Of, order: Of["order"]): boolean;
  /** Whether it starts with a search. That would be for this unit alone, or else for others that begin with it too. */
  needsPath?(unit: Unit, task: Of, isAlone: boolean): boolean;
  /** Asked at the moment when a search is sent off. */
  goalOf?(unit: Unit, task: Of): PathGoal;
  begin(unit: Unit, task: Of): Ending;
  /** In place of `begin`, for a task that a save has brought back. */
  restored?(unit: Unit, task: Of): void;
  /** Called every tick once the task has asked for it with `OrderEvents.watch`. */
  update?(unit: Unit, task: Of): Ending;
  /** Called once in a tick, after every update. */
  afterUpdates?(): void;
  /** For a unit of any order or none, which is about to be removed. */
  seeOff?(unit: Unit): void;
  answered?(unit: Unit, task: Of, route: Route, ticket: Ticket): Ending;
  reachedEnd?(unit: Unit, task: Of): Ending;
  pathLost?(unit: Unit, task: Of): Ending;
  slow?(unit: Unit, task: Of): Ending;
  /** A unit that it cannot push is in its way. */
  obstructed?(unit: Unit, task: Of): Ending;
  /** It has tried for long enough. */
  stuck?(unit: Unit, task: Of): Ending;
  end?(unit: Unit, task: Of, outcome: Outcome): void;
  /** The points that show the order on a map. `task` is there once it has begun. */
  pointsOf?(order: Of["order"], task: Of | undefined): readonly Point[];
  /** The goal for which its latest search found no way, if that is so. */
  missedGoal?(unit: Unit, task: Of): PathGoal | undefined;
  /** Why the unit has no path, if the task knows. */
  waitOf?(unit: Unit, task: Of): string | undefined;
}
