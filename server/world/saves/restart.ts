import type { PatrolTask } from "../orders/patrol.js";
import type { Parts } from "../parts.js";
import { steer } from "../units.js";
import { orderFrom } from "./check-meaning.js";
import type { SavedWorld } from "./format.js";

/** For a save whose detail is of no use: gives every order again under its old number, to units where they stand. */
export function restart(parts: Parts, saved: SavedWorld): void {
  const { roster, terrain, orders, events, evictions, motion, requests, pursuits, pushes, facings } = parts;
  events.state.outcomes = saved.outcomes;
  for (const { id, facing, faces, landing } of saved.units) {
    const unit = roster.get(id);
    const { x, y } = roster.positionOf(unit);
    if (landing) pushes.begin(unit, { x: landing.x - x, y: landing.y - y }, 1, "all");
    unit.faces = faces;
    if (facing) facings.set(unit, facing);
  }
  // A wall may have been built on a unit since the last step.
  evictions.setClear(roster.inSlot);
  for (const unit of roster.inSlot) if (!unit.landing) motion.finishStep?.(unit);

  const shares = saved.orders.map((order) => ({ order, ids: new Set<number>() }));
  for (const { id, order, queue, steering } of saved.units) {
    if (steering) steer(parts, roster.get(id), steering);
    for (const index of order === undefined ? [] : [order, ...queue]) shares[index].ids.add(id);
  }
  // Numbers rise along every queue.
  for (const share of shares.sort((a, b) => a.order.number - b.order.number)) {
    const order = orderFrom(share.order, parts.rules);
    const units = Array.from(share.ids, (id) => roster.get(id));
    const { lastSeen } = share.order;
    if (order.side && lastSeen && "target" in order) pursuits?.begin(order.side, order.target, lastSeen);
    terrain.catchUp();
    orders.kinds[order.type].prepare?.(order, units);
    orders.give(order, units, true);
  }

  const told = new Map<number, number>();
  for (const { id, order, started, waitUntil, patrol } of saved.units) {
    if (order === undefined) continue;
    const unit = roster.get(id);
    if (started) told.set(id, saved.orders[order].number);
    if (unit.task?.order.number !== saved.orders[order].number) continue;
    unit.task.started ||= started;
    if (waitUntil && "waitUntil" in unit.task) unit.task.waitUntil = waitUntil;
    if (!patrol || unit.task.order.type !== "patrol") continue;
    Object.assign(unit.task as PatrolTask, { next: patrol.next, home: patrol.post });
    if (patrol.next > 0) requests.askAgain(unit);
  }
  events.state.started = events.state.started.filter(({ unit, order }) => told.get(unit) !== order);
}
