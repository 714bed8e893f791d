import type { Activity } from "../../../shared/commands/orders.js";
import type { UnitTraits } from "../../../shared/protocol.js";
import { HEADING_STEP } from "../../../shared/stream/format.js";
import { SYNCED_FIELDS, UNIT_FIELDS, type UnitSnapshot } from "../../../shared/unit-fields.js";
import { grown } from "../../world/base/grown.js";
import type { MoveLog } from "../../world/bodies/move-log.js";
import type { World } from "../../world/world.js";
import type { UnitInfo } from "../options.js";

// A unit's row: its place, and its velocity in cells a tick.
export const X = 0;
export const Y = 1;
export const VX = 2;
export const VY = 3;
export const ROW = 4;

// What has become of a handle since the last patch.
export const MOVED = 1;
export const TURNED = 2;
export const NEW_TRAITS = 4;
export const NEW_ACTIVITY = 8;
export const NEW_DATA = 16;
/** Its unit is gone. Another may have the handle already. */
export const VACATED = 32;

/** In place of a heading: the unit faces the way that it goes. */
export const FORWARDS = 1 << 16;
/** A slower walker that is off its heading is only being jostled, which is not worth the bytes. In cells a tick. */
const LEAST_SLIDE = 0.1;
/** While it slides, a unit's heading is sent again once it is off by this many steps: about 12°. */
const SLIDING_TURN = 2200;

/** A unit as the room knows it, and as hooks see it. */
export class TrackedUnit implements UnitInfo {
  traits: UnitTraits = { owner: "", radius: 0, topSpeed: 0 };
  /** As the stream sends them. */
  traitsJson = "";
  dataJson: string | undefined;
  activity: Activity = "idle";
  hasNewOrders = false;

  constructor(
    readonly id: number,
    readonly handle: number,
    private readonly table: UnitTable,
  ) {}

  get owner(): string {
    return this.traits.owner;
  }

  get team(): string | undefined {
    return this.traits.team;
  }

  get radius(): number {
    return this.traits.radius;
  }

  get x(): number {
    return this.table.rows[this.handle * ROW + X];
  }

  get y(): number {
    return this.table.rows[this.handle * ROW + Y];
  }
}

function syncedTraitsOf(unit: UnitSnapshot, faced: boolean): UnitTraits {
  const { owner, radius, paused, speed } = unit;
  const traits: UnitTraits = { owner, radius, topSpeed: paused ? 0 : speed };
  if (faced) traits.faced = true;
  for (const name of SYNCED_FIELDS)
    if (unit[name] !== UNIT_FIELDS[name].byDefault)
      (traits as unknown as Record<string, unknown>)[name] = unit[name];
  return traits;
}

/** The world's units by handle, and what has changed about each since the last patch. */
export class UnitTable {
  readonly byId = new Map<number, TrackedUnit>();
  readonly byHandle: (TrackedUnit | undefined)[] = [];
  rows = new Float64Array(0);
  radius = new Float64Array(0);
  sight = new Float64Array(0);
  flies = new Uint8Array(0);
  changes = new Uint8Array(0);
  /** The heading in steps of `HEADING_STEP`, or `FORWARDS`. */
  facing = new Int32Array(0);
  /** 1 for a unit that has been told which way to face, every turn of which is sent. */
  isFaced = new Uint8Array(0);
  /** Goes up whenever who sees whom may have changed. */
  version = 0;
  /** 1 for a unit that has nowhere to walk, so that any motion is a push. */
  private isStanding = new Uint8Array(0);
  /** The units whose activity has to be read again. It may change many times in a tick. */
  private readonly reordered: TrackedUnit[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly world: World) {}

  get capacity(): number {
    return this.changes.length;
  }

  countOf(owner: string): number {
    return this.counts.get(owner) ?? 0;
  }

  isAtRest(handle: number): boolean {
    return this.rows[handle * ROW + VX] === 0 && this.rows[handle * ROW + VY] === 0;
  }

  add(id: number, handle: number): TrackedUnit {
    if (handle >= this.capacity) this.grow(2 * handle + 64);
    while (this.byHandle.length < handle) this.byHandle.push(undefined);
    const unit = new TrackedUnit(id, handle, this);
    this.byId.set(id, unit);
    this.byHandle[handle] = unit;
    this.rows.fill(0, handle * ROW, (handle + 1) * ROW);
    const { x, y, activity } = this.read(unit);
    this.rows[handle * ROW + X] = x;
    this.rows[handle * ROW + Y] = y;
    this.setActivity(unit, activity);
    return unit;
  }

  remove(unit: TrackedUnit): void {
    this.byId.delete(unit.id);
    this.byHandle[unit.handle] = undefined;
    this.changes[unit.handle] = VACATED;
    unit.hasNewOrders = false;
    this.count(unit.owner, -1);
    this.version++;
  }

  /** Takes all but the unit's motion and activity from the world. */
  read(unit: TrackedUnit): UnitSnapshot {
    const { changes } = this;
    const { handle } = unit;
    const snapshot = this.world.unit(unit.id);
    const { owner, radius, sight, heading, data } = snapshot;
    const traits = syncedTraitsOf(snapshot, this.world.isFaced(unit.id));
    const traitsJson = JSON.stringify(traits);
    if (traitsJson !== unit.traitsJson || sight !== this.sight[handle]) this.version++;
    if (traitsJson !== unit.traitsJson) {
      if (unit.traitsJson) this.count(unit.owner, -1);
      this.count(owner, 1);
      unit.traits = traits;
      unit.traitsJson = traitsJson;
      changes[handle] |= NEW_TRAITS;
    }
    const dataJson = Object.keys(data).length > 0 ? JSON.stringify(data) : undefined;
    if (dataJson !== unit.dataJson) changes[handle] |= NEW_DATA;
    unit.dataJson = dataJson;
    this.isFaced[handle] = Number(traits.faced === true);
    this.radius[handle] = radius;
    this.sight[handle] = sight;
    this.flies[handle] = Number(traits.flies === true);
    if (this.isAtRest(handle)) this.face(handle, heading, 0);
    return snapshot;
  }

  ordersChanged(id: number): void {
    const unit = this.byId.get(id);
    if (!unit || unit.hasNewOrders) return;
    unit.hasNewOrders = true;
    this.reordered.push(unit);
  }

  move({ count, handle: handles, motion, heading }: MoveLog): void {
    this.readActivities();
    const { rows, changes, facing, isStanding, isFaced } = this;
    for (let index = 0; index < count; index++) {
      const handle = handles[index];
      // A unit that has just gone may have a last record. A test of truth would fetch each unit from memory.
      if (this.byHandle[handle] === undefined) continue;
      const vx = motion[4 * index + 2];
      const vy = motion[4 * index + 3];
      rows[handle * ROW + X] = motion[4 * index];
      rows[handle * ROW + Y] = motion[4 * index + 1];
      rows[handle * ROW + VX] = vx;
      rows[handle * ROW + VY] = vy;
      changes[handle] |= MOVED;
      const headingX = heading[2 * index];
      const headingY = heading[2 * index + 1];
      const speedSquared = vx * vx + vy * vy;
      const ahead = vx * headingX + vy * headingY;
      // More than 60° off its heading.
      const isAskew = 4 * ahead * Math.abs(ahead) < speedSquared && speedSquared > LEAST_SLIDE * LEAST_SLIDE;
      const isExact = speedSquared === 0 || isFaced[handle] === 1;
      if (isExact || isAskew || isStanding[handle])
        this.face(handle, Math.atan2(headingY, headingX), isExact ? 0 : SLIDING_TURN);
      else if (facing[handle] !== FORWARDS) {
        facing[handle] = FORWARDS;
        changes[handle] |= TURNED;
      }
    }
    if (count > 0) this.version++;
  }

  /** Shows a unit at rest exactly where it is. */
  halt({ id, handle }: TrackedUnit): void {
    if (this.isAtRest(handle)) return;
    this.rows[handle * ROW + VX] = this.rows[handle * ROW + VY] = 0;
    this.face(handle, this.world.unit(id).heading, 0);
  }

  readActivities(): void {
    for (const unit of this.reordered) {
      if (unit.hasNewOrders) this.setActivity(unit, this.world.activityOf(unit.id));
      unit.hasNewOrders = false;
    }
    this.reordered.length = 0;
  }

  endPatch(): void {
    this.changes.fill(0);
  }

  private setActivity(unit: TrackedUnit, activity: Activity): void {
    if (activity !== unit.activity) this.changes[unit.handle] |= NEW_ACTIVITY;
    unit.activity = activity;
    this.isStanding[unit.handle] = Number(activity === "idle" || activity === "hold");
  }

  private face(handle: number, heading: number, slack: number): void {
    const facing = Math.round(heading / HEADING_STEP);
    this.changes[handle] |= MOVED;
    if (Math.abs(facing - this.facing[handle]) <= slack) return;
    this.facing[handle] = facing;
    this.changes[handle] |= TURNED;
  }

  private count(owner: string, change: number): void {
    const count = this.countOf(owner) + change;
    if (count === 0) this.counts.delete(owner);
    else this.counts.set(owner, count);
  }

  private grow(capacity: number): void {
    this.rows = grown(this.rows, capacity * ROW);
    this.radius = grown(this.radius, capacity);
    this.sight = grown(this.sight, capacity);
    this.flies = grown(this.flies, capacity);
    this.changes = grown(this.changes, capacity);
    this.facing = grown(this.facing, capacity);
    this.isFaced = grown(this.isFaced, capacity);
    this.isStanding = grown(this.isStanding, capacity);
  }
}
