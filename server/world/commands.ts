import { checkBoolean, checkInteger, checkNumber, checkPoint } from "../../shared/checks.js";
import type { Formation } from "../../shared/protocol.js";
import { MAX_COORDINATE, type Point, type Rect } from "../../shared/space.js";
import { copySide } from "./base/by-side.js";
import { lengthOf } from "./base/geometry.js";
import { newMarch } from "./formation/leader.js";
import { FORMATIONS } from "./formation/shapes.js";
import type { MoveOrder, Order, Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import type { ApproachOptions, FollowOptions, MoveOptions, PushOptions, QueueOption } from "./types.js";

export const MAX_PATROL_POINTS = 64;
/** The longest side of a rectangle to approach, and the longest range from it. Its whole rim is looked at. */
export const MAX_APPROACH_LENGTH = 1024;
const MAX_PUSH = { length: 4096, durationMs: 60_000 };

export type Ids = readonly number[];

export const checkLength = (name: string, value: number): number =>
  checkNumber(name, value, 0, MAX_COORDINATE);

export function copyPoint(name: string, point: Point): Point {
  const { x, y } = checkPoint(name, point);
  return { x, y };
}

function distinct(ids: Ids): Set<number> {
  if (!Array.isArray(ids)) throw new TypeError("ids must be an array of unit ids");
  return new Set(ids);
}

/** Checks what a host tells its units, and turns it into records. A bad argument throws, and changes nothing. */
export class Commands {
  constructor(private readonly parts: Parts) {}

  move(ids: Ids, point: Point, options: MoveOptions = {}): number {
    const { partial = true, range = 0, formation } = options;
    const goal = { ...copyPoint("goal", point), width: 0, height: 0 };
    return this.send(
      ids,
      options,
      "move",
      goal,
      checkLength("range", range),
      checkBoolean("partial", partial),
      this.checkFormation(formation),
    );
  }

  approach(ids: Ids, rect: Partial<Rect> & Point, options: ApproachOptions = {}): number {
    const { range = 0.25 } = options;
    const length = (name: string, value: number, least: number): number =>
      checkNumber(name, value, least, MAX_APPROACH_LENGTH);
    const corner = copyPoint("rect", rect);
    const goal = {
      ...corner,
      width: length("width", rect.width ?? 1, 0.01),
      height: length("height", rect.height ?? 1, 0.01),
    };
    // A tile-locked unit gets no nearer than the centre of the next cell.
    const smallest = this.living(ids).reduce((least, { radius }) => Math.min(least, radius), 0.5);
    const least = this.parts.rules.tileLocked ? 0.5 - smallest : 0;
    return this.send(ids, options, "approach", goal, Math.max(least, length("range", range, 0)), true);
  }

  follow(ids: Ids, target: number, options: FollowOptions = {}): number {
    const { range, threshold = 0.5, lineOfSight = false, side } = options;
    const { roster, knowledge } = this.parts;
    if (range !== undefined) checkLength("range", range);
    checkLength("threshold", threshold);
    checkBoolean("lineOfSight", lineOfSight);
    const place = options.lastSeen ?? (roster.byId.has(target) && roster.positionOf(roster.get(target)));
    const objection = ({ id }: Unit): string | undefined => {
      if (!place) return "the target does not exist";
      return id === target ? "a unit cannot follow itself" : undefined;
    };
    const makeOrder = (number: number): Order => {
      if (side && place) knowledge?.pursuits.begin(copySide(side), target, place);
      return { type: "follow", number, target, range, threshold, lineOfSight };
    };
    return this.give(ids, options, makeOrder, objection);
  }

  patrol(ids: Ids, beat: readonly Point[], options: QueueOption = {}): number {
    if (!Array.isArray(beat)) throw new TypeError("points must be an array of points");
    checkInteger("the number of points", beat.length, 1, MAX_PATROL_POINTS);
    const points = Array.from(beat, (point, index) => copyPoint(`points[${index}]`, point));
    return this.give(ids, options, (number, units) => {
      const group = this.parts.groups.enlist(number, JSON.stringify(points), units, options.side);
      return { type: "patrol", number, points, group };
    });
  }

  hold(ids: Ids, options: QueueOption = {}): number {
    return this.give(ids, options, (number) => ({ type: "hold", number }));
  }

  /** Without a direction, the unit stays steered and does not move in the coming tick. */
  steer(id: number, direction: Point | undefined): void {
    const { roster, orders, navigator, outlet, counters } = this.parts;
    const unit = roster.get(id);
    const { x, y } = direction === undefined ? { x: 0, y: 0 } : checkPoint("direction", direction);
    if (counters.isClosed) return;
    const isNew = !unit.steering;
    if (isNew) orders.clear(unit, "superseded");
    unit.steering = { x, y, waits: direction === undefined };
    if (!isNew) return;
    unit.rest = undefined;
    navigator.halt(unit);
    navigator.refreshMode(unit);
    outlet.observer?.ordersChanged(id);
  }

  push(id: number, offset: Point, { durationMs = 200 }: PushOptions = {}): void {
    const { roster, driving, clock } = this.parts;
    const unit = roster.get(id);
    const { x, y } = checkPoint("offset", offset);
    checkNumber("the length of the offset", lengthOf(x, y), 0, MAX_PUSH.length);
    checkNumber("durationMs", durationMs, 0, MAX_PUSH.durationMs);
    unit.rest = undefined;
    driving.knockBack(unit, { x, y }, Math.max(1, clock.ticksIn(durationMs / 1000)));
  }

  stop(ids: Ids): void {
    for (const unit of this.living(ids)) this.parts.orders.cancel(unit);
  }

  close(): void {
    const { roster, requests, counters } = this.parts;
    this.stop([...roster.byId.keys()]);
    requests.session.close();
    counters.isClosed = true;
  }

  living(ids: Ids): Unit[] {
    const units: Unit[] = [];
    for (const id of distinct(ids)) if (this.parts.roster.byId.has(id)) units.push(this.parts.roster.get(id));
    return units;
  }

  private send(
    ids: Ids,
    options: QueueOption,
    type: MoveOrder["type"],
    goal: Rect,
    range: number,
    partial: boolean,
    formation?: Formation,
  ): number {
    const { groups, roster } = this.parts;
    return this.give(ids, options, (number, units) => {
      const isShared = units.length > 1;
      const destination = formation
        ? `${number}`
        : `${goal.x} ${goal.y} ${goal.width} ${goal.height} ${range}`;
      const group = groups.enlist(number, destination, units, options.side);
      if (formation && isShared) group.march = newMarch(formation, units, roster);
      return { type, number, goal, range, partial, group, isShared };
    });
  }

  private checkFormation(formation: Formation | undefined): Formation | undefined {
    if (formation === undefined) return undefined;
    if (!FORMATIONS.includes(formation))
      throw new RangeError(`formation must be one of ${FORMATIONS.join(", ")}`);
    if (this.parts.rules.tileLocked)
      throw new RangeError(`a tile-locked world cannot move in formation ("${formation}")`);
    return formation;
  }

  private give(
    ids: Ids,
    { queue = false, side }: QueueOption,
    makeOrder: (number: number, units: Unit[]) => Order,
    objection?: (unit: Unit) => string | undefined,
  ): number {
    const { roster, terrain, orders, events, counters, knowledge } = this.parts;
    const wanted = distinct(ids);
    checkBoolean("queue", queue);
    const number = ++counters.lastOrder;
    const units: Unit[] = [];
    for (const id of wanted) {
      const unit = roster.byId.get(id);
      const reason = !unit
        ? "there is no such unit"
        : counters.isClosed
          ? "the world is closed"
          : objection?.(unit);
      if (reason) events.record(id, number, "rejected", reason);
      else units.push(unit as Unit);
    }
    terrain.catchUp();
    const order = makeOrder(number, units);
    orders.give(side && knowledge ? Object.assign(order, { side: copySide(side) }) : order, units, queue);
    return number;
  }
}
