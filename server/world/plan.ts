// What a unit was told, and why it is not on its way.
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import type { PathGoal } from "./routing/path-goal.js";
import { canReach } from "./routing/reachability.js";
import type { Plan } from "./types.js";

const HELD_UP_SECONDS = 1;

/** The present order, then the queued ones. */
export function ordersOf({ orders }: Parts, { task, queue }: Unit): Plan["orders"] {
  return (task ? [task.order, ...queue] : []).map((order, index) => {
    const points = orders.kinds[order.type].pointsOf?.(order, index === 0 ? task : undefined) ?? [];
    const planned = { order: order.number, type: order.type, points: points.map(({ x, y }) => ({ x, y })) };
    return "target" in order ? Object.assign(planned, { target: order.target }) : planned;
  });
}

/** The first reason that holds. One that the unit has of its own comes before any that blames others. */
export function waitOf(parts: Parts, unit: Unit): string | undefined {
  const { orders, headway } = parts;
  const { task, path, steering } = unit;
  if (unit.paused) return "paused";
  if (unit.crossing) return "in a link";
  if (unit.knockback) return "knocked back";
  const kind = task && orders.kinds[task.order.type];
  const missedGoal = task ? kind?.missedGoal?.(unit, task) : unit.missedGoal;
  if (missedGoal && isTooWide(parts, unit, missedGoal)) return "too wide to get there";
  const reason = task && !path && unit.ticket === 0 ? kind?.waitOf?.(unit, task) : undefined;
  if (reason || !(kind?.goalOf || steering)) return reason;
  if (unit.traits.speed === 0) return "no speed";
  if (!path) return unit.ticket === 0 ? undefined : "waiting for a path";
  if (unit.holdUp?.barred) return "barred by units";
  return headway.secondsStalled(unit) >= HELD_UP_SECONDS ? headway.causeOfStall(unit) : undefined;
}

/** Whether a unit one cell wide, and like this one in all else, could get there from where this one stands. */
function isTooWide({ terrain, roster }: Parts, unit: Unit, goal: PathGoal): boolean {
  const { profile, traits } = unit;
  if (profile.size === 1) return false;
  const narrow = terrain.profileFor({ ...traits, radius: 0.5 });
  const { x, y } = roster.positionOf(unit);
  return !canReach(profile, roster.cellOf(unit), goal) && canReach(narrow, narrow.cellAt(x, y), goal);
}
