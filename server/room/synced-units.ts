import type { UnitSnapshot } from "../world/types.js";
import { forgetRemoved } from "./guards/encoder.js";
import { Lines } from "./lines.js";
import type { UnitInfo } from "./options.js";
import { type NavState, UnitState } from "./state.js";

/** An upper bound on a unit's encoded size, apart from its owner's name. */
const UNIT_BYTES = 96;

export class SyncedUnit implements UnitInfo {
  readonly id: number;
  readonly owner: string;
  readonly radius: number;
  readonly entry: UnitState;

  constructor(
    { id, owner, radius, x, y }: UnitSnapshot,
    readonly slot: number,
    private readonly lines: Lines,
  ) {
    this.id = id;
    this.owner = owner;
    this.radius = radius;
    this.entry = new UnitState({ owner, radius, x, y, tick: 0 });
  }

  get x(): number {
    return this.lines.x(this.slot);
  }

  get y(): number {
    return this.lines.y(this.slot);
  }
}

/** The world's units, each with its entry in the state. */
export class SyncedUnits {
  readonly byId = new Map<number, SyncedUnit>();
  readonly lines: Lines;
  /** An upper bound on the encoded size of them all. */
  encodedBytes = 0;

  constructor(
    private readonly state: NavState,
    tolerance: number,
  ) {
    this.lines = new Lines(tolerance);
  }

  add(snapshot: UnitSnapshot, slot: number): void {
    const unit = new SyncedUnit(snapshot, slot, this.lines);
    this.lines.add(slot, unit.entry, snapshot.x, snapshot.y, this.state.tick);
    this.byId.set(unit.id, unit);
    this.state.units.set(String(unit.id), unit.entry);
    this.encodedBytes += UNIT_BYTES + Buffer.byteLength(unit.owner);
  }

  remove(id: number): void {
    const { slot, entry, owner } = this.byId.get(id) as SyncedUnit;
    this.lines.remove(slot);
    this.byId.delete(id);
    this.state.units.delete(String(id));
    forgetRemoved(this.state, entry);
    this.encodedBytes -= UNIT_BYTES + Buffer.byteLength(owner);
  }
}
