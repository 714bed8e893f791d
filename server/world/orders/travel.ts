import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ticket } from "../routing/requests.js";
import type { OrderKind, OrderParts } from "./kind.js";
import type { Ending, Travel, Unit } from "./records.js";

/** A unit that cannot even set off never stalls, so its failed attempts in a row are counted instead. */
const MAX_USELESS_PATHS = 50;

/** What moving, following and patrolling share: ask for a path, walk it, and ask again when it fails. */
export abstract class Traveller<Of extends Travel> implements OrderKind<Of> {
  constructor(protected readonly parts: OrderParts) {}

  abstract create(unit: Unit, order: Of["order"]): Of;
  abstract goalOf(unit: Unit, task: Of): PathGoal;
  abstract begin(unit: Unit, task: Of): Ending;
  abstract reachedEnd(unit: Unit, task: Of): Ending;
  abstract stuck(unit: Unit, task: Of): Ending;

  answered(unit: Unit, task: Of, route: Route, { goal, revision }: Ticket): Ending {
    const { navigator, progress, events, changes, pathChecks, shortCuts } = this.parts;
    if (!task.status) progress.beginJourney(unit);
    task.status = route.status;
    task.lookedAt = revision;
    if (route.status !== "found") {
      events.tellNoWay(unit, task);
      events.watch(unit);
    }
    if (route.status === "unreachable") {
      navigator.halt(unit);
      return this.reachedEnd(unit, task);
    }
    events.announce(unit, task);
    if (revision < changes.state.harmedAt) pathChecks.schedule();
    if (!navigator.walk(unit, route, this.endIn(unit, task, route.lastCell, goal), revision))
      return ++task.uselessPaths < MAX_USELESS_PATHS ? this.pathLost(unit, task) : this.stuck(unit, task);
    task.uselessPaths = 0;
    return shortCuts.isOutdated(unit, revision) ? this.pathLost(unit, task) : undefined;
  }

  pathLost(unit: Unit, _task: Of): Ending {
    this.parts.requests.askAgain(unit);
    return undefined;
  }

  obstructed(unit: Unit, _task: Of): Ending {
    this.parts.detours.ask(unit, "barred");
    return undefined;
  }

  slow(unit: Unit, task: Of): Ending {
    if (!task.status) return undefined;
    const verdict = this.parts.progress.judge(unit, this.parts.detours.mayAsk(unit, "jammed"));
    if (verdict === "stuck") return this.stuck(unit, task);
    // One that waits keeps an eye out for a way to open.
    if (verdict !== "go on") this.parts.detours.ask(unit, verdict === "wait" ? "barred" : "jammed");
    return verdict === "search again" ? this.pathLost(unit, task) : undefined;
  }

  missedGoal(unit: Unit, task: Of): PathGoal | undefined {
    return task.status && task.status !== "found" ? this.goalOf(unit, task) : undefined;
  }

  waitOf(unit: Unit, task: Of): string | undefined {
    return this.missedGoal(unit, task) && "no way";
  }

  /** The exact spot to stop on, given the last cell of a route. */
  protected endIn(unit: Unit, _task: Of, lastCell: number, goal: PathGoal): Point {
    return this.parts.places.endOfRoute(unit, lastCell, goal);
  }

  /** Whether an edit has opened the way to a goal that was out of reach. It may say so a few ticks late. */
  protected hasOpened(unit: Unit, task: Of): boolean {
    const { changes, reachability } = this.parts;
    const isInDoubt = task.status !== "found" && unit.ticket === 0 && task.lookedAt < changes.state.openedAt;
    if (!isInDoubt || reachability.budget.isSpent) return false;
    task.lookedAt = changes.state.revision;
    return reachability.canReach(unit, this.goalOf(unit, task));
  }
}
