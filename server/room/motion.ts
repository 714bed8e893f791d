import type { UnitSnapshot } from "../world/types.js";
import { forgetRemoved } from "./guards/encoder.js";
import type { UnitInfo } from "./options.js";
import { type NavState, UnitState } from "./state.js";

/** An upper bound on a unit's encoded size, apart from its owner's name. */
const UNIT_BYTES = 96;

/** Where a unit is, and the straight line along which clients believe it to be moving. */
export class SyncedUnit implements UnitInfo {
  readonly id: number;
  readonly owner: string;
  readonly radius: number;
  readonly entry: UnitState;
  x: number;
  y: number;
  vx = 0;
  vy = 0;
  // Copies of the entry's fields, whose accessors are too slow to read for every unit on every tick.
  private lineX = 0;
  private lineY = 0;
  private lineVx = 0;
  private lineVy = 0;
  private lineTick = 0;

  constructor({ id, owner, radius, x, y }: UnitSnapshot, tick: number) {
    this.id = id;
    this.owner = owner;
    this.radius = radius;
    this.x = x;
    this.y = y;
    this.entry = new UnitState({ owner, radius, x, y, tick });
    this.publish(tick);
  }

  /** The square of how far clients are off at a tick. */
  squaredError(tick: number): number {
    const errorX = this.lineX + this.lineVx * (tick - this.lineTick) - this.x;
    const errorY = this.lineY + this.lineVy * (tick - this.lineTick) - this.y;
    return errorX * errorX + errorY * errorY;
  }

  /** Starts a new line from where the unit is. */
  publish(tick: number): void {
    const { entry } = this;
    entry.x = this.lineX = Math.fround(this.x);
    entry.y = this.lineY = Math.fround(this.y);
    entry.tick = this.lineTick = tick;
    entry.vx = this.vx;
    entry.vy = this.vy;
    // Read back, because the entry rounds them as the wire will.
    this.lineVx = entry.vx;
    this.lineVy = entry.vy;
  }

  /** Shows the unit standing exactly where it is. */
  settle(tick: number): void {
    this.vx = 0;
    this.vy = 0;
    const isShown = this.lineX === Math.fround(this.x) && this.lineY === Math.fround(this.y);
    if (!isShown || this.lineVx !== 0 || this.lineVy !== 0) this.publish(tick);
  }
}

/** Keeps the schema within the tolerance of the world, writing a unit only when clients would be too far off. */
export class MotionSync {
  readonly units = new Map<number, SyncedUnit>();
  /** An upper bound on the encoded size of all units. */
  encodedBytes = 0;
  private readonly bySlot: (SyncedUnit | undefined)[] = [];
  private readonly squaredTolerance: number;

  constructor(
    private readonly state: NavState,
    tolerance: number,
  ) {
    this.squaredTolerance = tolerance * tolerance;
  }

  add(snapshot: UnitSnapshot, slot: number, tick: number): SyncedUnit {
    const unit = new SyncedUnit(snapshot, tick);
    this.bySlot[slot] = unit;
    this.units.set(unit.id, unit);
    this.state.units.set(String(unit.id), unit.entry);
    this.encodedBytes += UNIT_BYTES + Buffer.byteLength(unit.owner);
    return unit;
  }

  remove(slot: number): SyncedUnit {
    const unit = this.at(slot);
    this.bySlot[slot] = undefined;
    this.units.delete(unit.id);
    this.state.units.delete(String(unit.id));
    forgetRemoved(this.state, unit.entry);
    this.encodedBytes -= UNIT_BYTES + Buffer.byteLength(unit.owner);
    return unit;
  }

  at(slot: number): SyncedUnit {
    return this.bySlot[slot] as SyncedUnit;
  }

  move(unit: SyncedUnit, x: number, y: number, vx: number, vy: number, tick: number): void {
    unit.x = x;
    unit.y = y;
    unit.vx = vx;
    unit.vy = vy;
    if (vx === 0 && vy === 0) unit.settle(tick);
    else if (unit.squaredError(tick) > this.squaredTolerance) unit.publish(tick);
  }
}
