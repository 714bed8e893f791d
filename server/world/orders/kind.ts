import type { Outcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ticket } from "../routing/requests.js";
import type { Ending, Task, Unit } from "./records.js";

/** The rules of one kind of order. The order book calls these only for a unit's present task. */
export interface OrderKind<Of extends Task = Task> {
  /** Must change nothing, since the order may yet be refused. */
  create(unit: Unit, order: Of["order"]): Of;
  /** Whether an order of the same kind asks for just what a task is doing, which may then go on under its number. */
  isRepeat?(task: Of, order: Of["order"]): boolean;
  /** Whether it starts with a search. */
  needsPath?(unit: Unit, task: Of): boolean;
  /** Asked at the moment when a search is sent off. */
  goalOf?(unit: Unit, task: Of): PathGoal;
  begin(unit: Unit, task: Of): Ending;
  /** Called every tick once the task has asked for it with `OrderEvents.watch`. */
  update?(unit: Unit, task: Of): Ending;
  /** Called once in a tick, after every update. */
  afterUpdates?(): void;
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
  pointsOf?(order: Of["order"], task: Of | undefined): Point[];
  /** Why the unit is not on its way, if the task knows. */
  waitOf?(unit: Unit, task: Of): string | undefined;
}
