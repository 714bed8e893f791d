// What a unit was told, and why it is not on its way.
import type { Point } from "../../shared/space.js";
import { lengthOf, pointTowards } from "./base/geometry.js";
import { TOUCHING } from "./bodies/roster.js";
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import { rimOf } from "./places/zone.js";
import type { PathGoal } from "./routing/path-goal.js";
import { fitsAt } from "./terrain/fit.js";
import type { AgentProfile } from "./terrain/profile.js";
import type { Plan } from "./types.js";

/** What stops a steered disc is looked for this far ahead of it. */
const JUST_AHEAD = 0.05;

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
  const { orders, progress } = parts;
  const { task, path, steering } = unit;
  if (unit.paused) return "paused";
  if (unit.crossing) return "in a link";
  if (unit.knockback) return "knocked back";
  const kind = task && orders.kinds[task.order.type];
  const missedGoal = task ? kind?.missedGoal?.(unit, task) : unit.missedGoal;
  if (missedGoal && isTooWide(parts, unit, missedGoal)) return "too wide to get there";
  const reason = task && !path && unit.ticket === 0 ? kind?.waitOf?.(unit, task) : undefined;
  const isSteered = steering && (steering.x !== 0 || steering.y !== 0);
  if (reason || !(kind?.goalOf || isSteered)) return reason;
  if (unit.traits.speed === 0) return "no speed";
  if (isSteered) return obstacleAhead(parts, unit, steering);
  if (!path) return unit.ticket === 0 ? undefined : "waiting for a path";
  return progress.causeOfStall(unit);
}

function obstacleAhead({ roster, motion, places }: Parts, unit: Unit, direction: Point): string | undefined {
  const { profile, radius, slot } = unit;
  const { vx, vy } = roster.bodies;
  if (lengthOf(vx[slot], vy[slot]) > TOUCHING || motion.isMidStep(unit)) return undefined;
  const here = roster.positionOf(unit);
  const ahead = pointTowards(
    here,
    { x: here.x + direction.x, y: here.y + direction.y },
    motion.leastApart + JUST_AHEAD,
  );
  if (!fitsAt(profile, motion.centresOnly ? 0 : radius, ahead)) return "against a wall";
  return motion.isTaken(places.footprintOf(unit), ahead) ? "held up by units" : undefined;
}

/** Whether it cannot get there, while a unit one cell wide, and like it in all else, could from where it stands. */
function isTooWide({ terrain, roster }: Parts, unit: Unit, goal: PathGoal): boolean {
  if (unit.profile.size === 1) return false;
  const { x, y } = roster.positionOf(unit);
  const zone = goal.beside?.zone ?? { x: goal.x, y: goal.y, width: 0, height: 0, reach: goal.range };
  const canReach = (profile: AgentProfile, radius: number): boolean => {
    const ends = zone.reach > 0 ? rimOf(zone, profile, radius) : [profile.cellAt(goal.x, goal.y)];
    return ends.some((end) => profile.canReach(profile.cellAt(x, y), end));
  };
  const narrow = terrain.profileFor({ ...unit.traits, radius: 0.5 });
  return !canReach(unit.profile, unit.radius) && canReach(narrow, 0.5);
}
