import type { Rect } from "../../../shared/space.js";
import { paste } from "../../grid/planes.js";
import type { Route } from "../../search/routes.js";
import { WALKING } from "../bodies/bodies.js";
import type { Order, Unit } from "../orders/records.js";
import type { Parts } from "../parts.js";
import { modeOf } from "../routing/agent.js";
import { checkKnowledge } from "./check-knowledge.js";
import { orderFrom } from "./check-meaning.js";
import { at, demand } from "./checks.js";
import type { SavedUnit, SavedWorld } from "./format.js";
import { areInLine, readRoutes } from "./routes.js";
import { DETAIL_COLUMNS, type Detail } from "./snapshot.js";
import { plainParts } from "./state.js";

/** Puts the simulation's own records back in place, so that it goes on exactly as it would have. */
export function resume(parts: Parts, saved: SavedWorld, detail: Detail): void {
  const { grid, terrain, roster, events, budgets } = parts;
  const routes = readRoutes(saved.routes, grid);
  const { kinds } = parts.orders;
  const orders = saved.orders.map((meaning, index) => {
    const order = orderFrom(meaning, parts.rules);
    const { group, isShared } = detail.orders[index];
    if (kinds[order.type].hasGroup) order.group = at(detail.groups, group);
    if (isShared !== undefined) order.isShared = isShared;
    return order;
  });
  for (const name of DETAIL_COLUMNS) roster.bodies[name].set(detail.motion[name]);
  for (const unit of roster.inSlot) {
    joinUp(unit, saved.units[unit.slot], orders, routes);
    const [mode, expected] = [roster.bodies.mode[unit.slot], modeOf(unit)];
    demand(
      mode === expected || Math.max(mode, expected) < WALKING,
      "a unit's body is at odds with its orders",
    );
    if (unit.task) kinds[unit.task.order.type].restored?.(unit, unit.task);
  }
  roster.bodies.hasRelations ||= detail.hasRelations;
  roster.releases = detail.releases;
  for (const [index, budget] of Object.values(budgets).entries()) budget.spent = at(detail.spent, index);

  terrain.changes.restore(detail.changes);
  const { area, cells } = detail.oldWalls ?? {};
  if (cells) paste(terrain.changes.oldWalls, grid.width, area as Rect, cells, 0, 0);
  for (const id of detail.atLinks) parts.navigator.atLinks.push(id);
  checkKnowledge(detail.parts);
  // A save from a room without fog or history has none to put back.
  for (const [name, part] of Object.entries(plainParts(parts))) part.state = detail.parts[name] ?? part.state;
  parts.groups.recent = new Map(detail.recentGroups.map(({ key, group }) => [key, at(detail.groups, group)]));
  parts.gatherings.restore(detail.lastGathering, detail.gatherings);
  events.state = {
    ...detail.events,
    dropped: detail.dropped.map((dropped) => ({
      ...dropped,
      orders: dropped.orders.map((index) => at(orders, index)),
    })),
  };
  resumeSearches(parts, detail, routes);
}

function joinUp(unit: Unit, saved: SavedUnit, orders: Order[], routes: Route[]): void {
  const { task, path, profile } = unit;
  unit.queue = saved.queue.map((index) => at(orders, index));
  if (task) Object.assign(task, { order: at(orders, saved.order) });
  if (!path) return;
  path.route = at(routes, saved.route);
  path.corner = saved.corner as number;
  const { cells, tail, lastCell } = path.route;
  Object.assign(path, { lastCell });
  const ahead = tail && path.corner === cells.length ? tail.route.cells[tail.index] : at(cells, path.corner);
  demand(areInLine(path.cell, ahead, profile.grid.width), "a unit is off its route");
}

function resumeSearches({ requests, roster, orders }: Parts, detail: Detail, routes: Route[]): void {
  const tickets = detail.tickets.map((ticket) => ({
    ...ticket,
    answer: Array.isArray(ticket.answer) ? ticket.answer.map((index) => at(routes, index)) : ticket.answer,
  }));
  const state = { ...detail.requests, tickets: new Map(tickets.map((ticket) => [ticket.serial, ticket])) };
  const complaint = "its searches are at odds with its units";
  requests.state = state;
  for (const ticket of tickets) {
    const { serial, owner, units, query, answer, applied } = ticket;
    const holders = requests.holdersOf({ ...ticket, units: [...new Set(units.slice(applied))] });
    demand(holders.length === ticket.holders && query.starts.length === units.length, complaint);
    demand(
      holders.every(({ profile }) => profile.size === query.size),
      complaint,
    );
    demand(Array.isArray(answer) ? answer.length === units.length : answer || applied === 0, complaint);
    demand(!answer || state.backlogs.get(owner)?.has(serial), complaint);
  }
  for (const [owner, backlog] of state.backlogs) {
    const isAnswered = (serial: number): boolean =>
      !!state.tickets.get(serial)?.answer && state.tickets.get(serial)?.owner === owner;
    demand(backlog.size > 0 && [...backlog].every(isAnswered), complaint);
  }
  for (const id of [...state.fresh, ...state.repeats]) demand(roster.get(id).ticket < 0, complaint);
  const holding = roster.inSlot.filter(({ ticket }) => ticket > 0);
  demand(holding.length === tickets.reduce((sum, { holders }) => sum + holders, 0), complaint);
  for (const { ticket, task } of roster.inSlot)
    demand(ticket === 0 || (task && orders.kinds[task.order.type].goalOf), complaint);
  requests.moveTo(requests.session);
}
