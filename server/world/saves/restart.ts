import { distance } from "../base/geometry.js";
import { Commands } from "../commands.js";
import type { PatrolTask, Unit } from "../orders/records.js";
import type { Parts } from "../parts.js";
import type { MoveOptions } from "../types.js";
import type { SavedOrder, SavedWorld } from "./format.js";

/** For a save whose detail is of no use: gives every order again under its old number, to units where they stand. */
export function restart(parts: Parts, saved: SavedWorld): void {
  const { roster, counters, events, evictions } = parts;
  const commands = new Commands(parts);
  events.state.outcomes = saved.outcomes;
  // A wall may have been built on a unit since the last step.
  evictions.setClear(roster.inSlot);
  if (parts.rules.tileLocked) for (const unit of roster.inSlot) stepToCentre(parts, unit);

  const shares = saved.orders.map((order) => ({ order, ids: [] as number[] }));
  for (const { id, order, queue, steering } of saved.units) {
    if (steering) commands.steer(id, steering);
    for (const index of order === undefined ? [] : [order, ...queue]) shares[index].ids.push(id);
  }
  // Numbers rise along every queue.
  for (const { order, ids } of shares.sort((a, b) => a.order.number - b.order.number)) {
    counters.lastOrder = order.number - 1;
    const given = parts.knowledge ? order : { ...order, side: undefined, lastSeen: undefined };
    if (given.type !== "follow" || given.lastSeen || roster.byId.has(given.target))
      give(commands, given, ids);
    else for (const id of ids) events.record(id, order.number, "cancelled");
  }

  const told = new Map<number, number>();
  for (const { id, order, started, patrol } of saved.units) {
    if (order === undefined) continue;
    const unit = roster.get(id);
    if (started) told.set(id, saved.orders[order].number);
    if (unit.task?.order.number !== saved.orders[order].number) continue;
    unit.task.started ||= started;
    if (patrol && unit.task.order.type === "patrol") carryOn(parts, unit, patrol);
  }
  events.state.started = events.state.started.filter(({ unit, order }) => told.get(unit) !== order);
}

/** One that was saved between two cells would otherwise rest there. */
function stepToCentre({ roster }: Parts, unit: Unit): void {
  const cell = roster.cellOf(unit);
  if (distance(roster.positionOf(unit), unit.profile.centreOf(cell)) > 0)
    unit.step = { from: cell, to: cell };
}

function give(commands: Commands, order: SavedOrder, ids: number[]): void {
  const options = { ...order, queue: true };
  if (order.type === "hold") commands.hold(ids, options);
  else if (order.type === "patrol") commands.patrol(ids, order.points, options);
  else if (order.type === "follow") commands.follow(ids, order.target, options);
  else commands[order.type](ids, order.goal, options as MoveOptions);
}

function carryOn({ requests }: Parts, unit: Unit, { next, post }: Pick<PatrolTask, "next" | "post">): void {
  Object.assign(unit.task as PatrolTask, { next, post });
  if (next > 0) requests.askAgain(unit);
}
