// A world's state as two documents: what it means, and the simulation's working detail.
import { inBackground } from "../../../shared/background.js";
import type { Traits } from "../../../shared/unit-fields.js";
import { type Coroutine, finish } from "../../search/coroutine.js";
import { hashOf } from "../base/hash.js";
import type { Group } from "../formation/groups.js";
import { type Pursuits, pursuitOf } from "../orders/follow/pursuits.js";
import type { MoveTask } from "../orders/move.js";
import type { PatrolTask } from "../orders/patrol.js";
import type { Order, Unit } from "../orders/records.js";
import type { Parts } from "../parts.js";
import { TRAITS } from "../traits.js";
import { encodeInSlices, joinBytes, type Lens } from "./encode.js";
import type { SavedOrder, SavedTraits, SavedUnit, SavedWorld } from "./format.js";
import { freeze } from "./freeze.js";
import { RouteTable } from "./routes.js";
import { mapInSlices } from "./slices.js";
import { COLUMNS, type State, stateOf } from "./state.js";
import { Table } from "./table.js";

export const DETAIL_COLUMNS = COLUMNS.filter((name) => !["x", "y", "headingX", "headingY"].includes(name));

const blank = (...keys: string[]): Lens => Object.fromEntries(keys.map((key) => [key, () => undefined]));
/** The fields of a unit that the meaning holds, or that follow from it. */
export const UNIT_BLANKS = blank("id", "radius", "traits", "paused", "slot", "profile", "queue");
const UNIT_LENS: Lens = {
  ...UNIT_BLANKS,
  path: blank("route", "corner", "lastCell"),
  task: blank("order"),
};

export type Detail = ReturnType<Snapshot["detail"]> extends Coroutine<infer Result> ? Result : never;

/** A record of traits never changes, so its saved form is worked out once. */
const savedForms = new WeakMap<Traits, SavedTraits>();

function savedFormOf(traits: Traits): SavedTraits {
  const known = savedForms.get(traits);
  if (known) return known;
  const [saved, gait]: Record<string, unknown>[] = [{}, {}];
  for (const [name, { changedBy }] of TRAITS) (changedBy === "setGait" ? gait : saved)[name] = traits[name];
  const form = Object.assign(saved, { data: JSON.stringify(traits.data), gait }) as unknown as SavedTraits;
  savedForms.set(traits, form);
  return form;
}

class Snapshot {
  private readonly orders = new Table<Order>();
  private readonly groups = new Table<Group>();
  private readonly routes = new RouteTable();

  constructor(private readonly state: State) {}

  *documents(): Coroutine<Uint8Array[]> {
    // The detail goes first, because it may add to the tables that the meaning lists.
    const detail = yield* this.detail();
    const meaning = yield* encodeInSlices(yield* this.meaning());
    detail.orders = yield* mapInSlices(this.orders.items, ({ group, isShared }) => ({
      group: group && this.groups.numberOf(group),
      isShared,
    }));
    detail.groups = yield* mapInSlices(this.groups.items, (group) => this.asItWas(group));
    return [meaning, yield* encodeInSlices(detail, { units: UNIT_LENS })];
  }

  *detail() {
    const { units, motion, tickets, dropped, recentGroups, plain } = this.state;
    return {
      ...plain,
      units,
      motion: Object.fromEntries(DETAIL_COLUMNS.map((name) => [name, motion[name]])),
      tickets: yield* mapInSlices(tickets, ({ answer, ...ticket }) => ({
        ...ticket,
        answer: Array.isArray(answer) ? answer.map((route) => this.routes.numberOf(route)) : answer,
      })),
      dropped: yield* mapInSlices(dropped, (queue) => ({ ...queue, orders: this.numbersOf(queue.orders) })),
      recentGroups: recentGroups.map(([key, group]) => ({ key, group: this.groups.numberOf(group) })),
      orders: [] as { group: number | undefined; isShared: boolean | undefined }[],
      groups: [] as Group[],
    };
  }

  private *meaning(): Coroutine<SavedWorld> {
    const { outline, units, dropped, plain } = this.state;
    const untold = dropped.flatMap(({ unit, orders, outcome }) =>
      orders.map(({ number }) => ({ unit, order: number, outcome })),
    );
    return {
      ...outline,
      units: yield* mapInSlices(units, (unit) => this.savedUnit(unit)),
      orders: yield* mapInSlices(this.orders.items, (order) => this.savedOrder(order)),
      routes: yield* this.routes.rows(),
      outcomes: plain.events.outcomes.concat(untold),
    };
  }

  private savedOrder(order: Order): SavedOrder {
    const { group, isShared, ...saved }: Order & SavedOrder = order;
    if (!order.side) return saved;
    const pursuit = pursuitOf((this.state.plain.parts.pursuits as Pursuits["state"]).byTarget, order);
    return Object.assign(saved, { lastSeen: pursuit?.status === "gone" ? undefined : pursuit?.lastSeen });
  }

  private savedUnit(unit: Unit): SavedUnit {
    const { x, y, headingX, headingY, facingX, facingY } = this.state.motion;
    const { slot, task, path, steering } = unit;
    const patrol = task?.order.type === "patrol" ? (task as PatrolTask) : undefined;
    const move = task && "waitUntil" in task ? (task as MoveTask) : undefined;
    return {
      id: unit.id,
      x: x[slot],
      y: y[slot],
      headingX: headingX[slot],
      headingY: headingY[slot],
      ...savedFormOf(unit.traits),
      facing: facingX[slot] !== 0 || facingY[slot] !== 0 ? { x: facingX[slot], y: facingY[slot] } : undefined,
      faces: unit.faces,
      landing: unit.landing ?? (unit.knockback?.passesUnits ? { x: x[slot], y: y[slot] } : undefined),
      paused: unit.paused,
      steering: steering && { x: steering.x, y: steering.y },
      order: task && this.orders.numberOf(task.order),
      queue: this.numbersOf(unit.queue),
      started: task?.started ?? false,
      waitUntil: (move?.status !== "found" && move?.waitUntil) || undefined,
      patrol: patrol && { next: patrol.next, post: patrol.home },
      route: path && this.routes.numberOf(path.route),
      corner: path?.corner,
    };
  }

  private numbersOf(orders: Order[]): number[] {
    return orders.map((order) => this.orders.numberOf(order));
  }

  private asItWas(group: Group): Group {
    return this.state.formerGroups.get(group) ?? group;
  }
}

/** The meaning, then the detail. */
export const snapshotOf = (parts: Parts): Uint8Array[] => finish(new Snapshot(stateOf(parts)).documents());

/** As `snapshotOf` would give now, while the world goes on. */
export async function snapshotInBackground(parts: Parts): Promise<Uint8Array[]> {
  const state = await inBackground(freeze(stateOf(parts)));
  return inBackground(new Snapshot(state).documents());
}

export const hashOfSnapshot = (snapshot: Uint8Array[]): string => hashOf(joinBytes(snapshot));
