import { ORDER_TYPES, readRecord, readSide } from "../../../shared/commands/forms.js";
import { MAX_GRID_SIDE } from "../../../shared/space.js";
import { type Baseline, hasSizeOf } from "../../grid/baseline.js";
import { checkFencePlane } from "../../grid/fences.js";
import type { GridData } from "../../grid/grid-data.js";
import { MAX_QUEUED_ORDERS } from "../orders/order-book.js";
import type { Order } from "../orders/records.js";
import { MAX_STRUCTURES } from "../terrain/structures.js";
import type { WorldRules } from "../types.js";
import * as is from "./checks.js";
import type { SavedOrder, SavedWorld } from "./format.js";

const { boolean, count, each, integer, length, listOf, number, optional, point, record, string } = is;

export const side = record({ owner: string, team: optional(string) });

/** Checks a saved order by its definition, and makes the world's record of it. */
export function orderFrom(saved: SavedOrder, rules: WorldRules): Order {
  const { number, type, side } = saved;
  const meaning = Object.assign({ number, type }, readRecord(type, saved, rules));
  return Object.assign(meaning, side && rules.visibility && { side: readSide("side", side) }) as Order;
}

/** A rectangle of whole cells on a grid. */
export function areaOn(grid: { width: number; height: number }): is.Check {
  const fields = record(each("x y width height", count));
  const fits = is.where(
    ({ x, y, width, height }: Record<string, number>) => x + width <= grid.width && y + height <= grid.height,
  );
  return (area) => fields(area) ?? fits(area);
}

/** The grid's cells, the rules, the routes and a unit's traits are checked by whatever takes them in. */
export function checkMeaning(saved: SavedWorld): void {
  const outline = record({
    ...each("tick lastUnit lastOrder lastStructure", count),
    rules: record({}),
    grid: record(each("width height", integer(1, MAX_GRID_SIDE))),
    isClosed: boolean,
    orders: listOf(
      record({
        type: is.oneOf(...ORDER_TYPES),
        number: integer(1, saved?.lastOrder),
        side: optional(side),
        lastSeen: optional(point),
      }),
    ),
    idBlocks: optional(record({ floor: count, last: is.mapOf(string, count), taken: listOf(count, Set) })),
    oldestFirst: optional(listOf(count)),
    allies: optional(listOf((pair) => listOf(string)(pair) ?? record({ length: is.oneOf(2) })(pair))),
    outcomes: listOf(record({ order: count, outcome: is.outcome, reason: optional(string) })),
  });
  is.check("world", saved, outline);
  for (const order of saved.orders) orderFrom(order, saved.rules);

  const structure = record({ id: integer(1, saved.lastStructure), team: optional(string), gate: boolean });
  is.check("structures", saved.structures, listOf(structure));
  is.demand(saved.structures.length <= MAX_STRUCTURES, "it has more structures than any world may hold");
  is.check("structures", saved.structures, listOf(areaOn(saved.grid)));
  is.check(
    "wallsBeneath",
    saved.wallsBeneath,
    optional(listOf(integer(0, saved.grid.width * saved.grid.height - 1))),
  );

  const order = integer(0, saved.orders.length - 1);
  const unit = record({
    id: integer(1, saved.lastUnit),
    ...each("x y", length),
    ...each("headingX headingY", number(-2, 2)),
    radius: length,
    ...each("paused started", boolean),
    data: string,
    gait: record({}),
    ...each("steering landing", optional(point)),
    ...each("facing faces", optional(record(each("x y", number(-2, 2))))),
    order: optional(order),
    queue: listOf(order),
    waitUntil: optional(number(0, Infinity)),
    patrol: optional(record({ next: count, post: optional(point) })),
  });
  is.check("units", saved.units, listOf(unit));
  for (const { order, queue, patrol } of saved.units) {
    const present = order === undefined ? undefined : saved.orders[order];
    is.demand(queue.length <= (present ? MAX_QUEUED_ORDERS : 0), "a unit's queue is too long");
    if (present?.type === "patrol")
      is.demand(
        patrol && patrol.next < (patrol.post ? 2 : present.points.length),
        "a patrol is off its beat",
      );
  }
}

export function checkBaseline(baseline: Baseline, grid: GridData): void {
  is.check("level", baseline, record(each("width height", integer(1, MAX_GRID_SIDE))));
  const { width, height } = baseline;
  const cell = record(each("x y", count));
  const row = is.where(
    (bytes: Uint8Array) =>
      bytes instanceof Uint8Array &&
      bytes.length === 3 * width &&
      bytes.subarray(2 * width).every((kind) => kind < grid.kinds.length),
  );
  const whole = record({
    mapOrigin: optional(record(each("x y", is.finite))),
    cellsPerTile: optional(integer(1)),
    rows: is.mapOf(integer(0, height - 1), row),
    links: listOf(record({ id: count, from: cell, to: cell, classes: optional(listOf(string)) })),
  });
  is.check("level", baseline, whole);
  if (baseline.fences !== undefined) checkFencePlane(baseline.fences, baseline);
  is.demand(hasSizeOf(baseline, grid) || baseline.rows.size === height, "its level lacks some rows");
}
