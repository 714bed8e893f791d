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
    readonly handle: number,
    private readonly lines: Lines,
  ) {
    this.id = id;
    this.owner = owner;
    this.radius = radius;
    this.entry = new UnitState({ owner, radius, x, y, tick: 0 });
  }

  get x(): number {
    return this.lines.x(this.handle);
  }

  get y(): number {
    return this.lines.y(this.handle);
  }
}

/** The world's units, each with its entry in the state. */
export class SyncedUnits {
  readonly byId = new Map<number, SyncedUnit>();
  readonly lines: Lines;
  /** An upper bound on the encoded size of them all. */
  encodedBytes = 0;
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly state: NavState,
    tolerance: number,
  ) {
    this.lines = new Lines(tolerance);
  }

  countOf(owner: string): number {
    return this.counts.get(owner) ?? 0;
  }

  add(snapshot: UnitSnapshot, handle: number): void {
    const unit = new SyncedUnit(snapshot, handle, this.lines);
    this.lines.add(handle, unit.entry, snapshot.x, snapshot.y, this.state.tick);
    this.byId.set(unit.id, unit);
    this.counts.set(unit.owner, this.countOf(unit.owner) + 1);
    this.state.units.set(String(unit.id), unit.entry);
    this.encodedBytes += UNIT_BYTES + Buffer.byteLength(unit.owner);
  }

  remove(id: number): void {
    const { handle, entry, owner } = this.byId.get(id) as SyncedUnit;
    this.lines.remove(handle);
    this.byId.delete(id);
    if (this.countOf(owner) === 1) this.counts.delete(owner);
    else this.counts.set(owner, this.countOf(owner) - 1);
    this.state.units.delete(String(id));
    forgetRemoved(this.state, entry);
    this.encodedBytes -= UNIT_BYTES + Buffer.byteLength(owner);
  }
}
