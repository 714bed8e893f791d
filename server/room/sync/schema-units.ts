import { HEADING_STEP } from "../../../shared/stream/format.js";
import { SYNCED_FIELDS, type SyncedField, UNIT_FIELDS } from "../../../shared/unit-fields.js";
import { forgetRemoved } from "../colyseus-compat/encoder.js";
import { DeadReckoning } from "./dead-reckoning.js";
import { type NavState, UnitState } from "./state.js";
import {
  FORWARDS,
  MOVED,
  NEW_ACTIVITY,
  NEW_DATA,
  NEW_TRAITS,
  type TrackedUnit,
  TURNED,
  type UnitTable,
} from "./unit-table.js";

/** What the schema has for a trait at its default. Typed clients read a field that is not set as false or 0. */
const UNSET_TRAITS: Pick<Partial<UnitState>, SyncedField | "faced"> = {
  ...Object.fromEntries(SYNCED_FIELDS.map((name) => [name, UNIT_FIELDS[name].byDefault || undefined])),
  faced: undefined,
};
/** An upper bound on a unit's encoded size, apart from its texts. */
const UNIT_BYTES = 128;
/** What moving a line's origin may add to its error, as 32-bit floats on the largest map. */
const ORIGIN_ROUNDING = 2 ** -11;
/** A UTF-16 code unit takes at most three bytes. */
const encodedBytesOf = ({ traitsJson, dataJson = "" }: TrackedUnit): number =>
  UNIT_BYTES + 3 * (traitsJson.length + dataJson.length);

/** Keeps an entry in `state.nav.units` for each unit. */
export class SchemaUnits {
  private readonly lines: DeadReckoning;
  /** By handle. */
  readonly entries: (UnitState | undefined)[] = [];
  /** An upper bound on the encoded size of them all. */
  encodedBytes = 0;
  private readonly bytesCounted: number[] = [];
  private readonly isSliding: boolean[] = [];

  constructor(
    private readonly state: NavState,
    private readonly units: UnitTable,
    tolerance: number,
    hides: boolean,
  ) {
    this.lines = new DeadReckoning(
      units,
      this.entries,
      hides ? tolerance - ORIGIN_ROUNDING : tolerance,
      hides,
    );
    for (const unit of units.byHandle) if (unit) this.add(unit);
  }

  add(unit: TrackedUnit): void {
    const { id, handle } = unit;
    const entry = new UnitState();
    this.entries[handle] = entry;
    this.bytesCounted[handle] = 0;
    this.isSliding[handle] = false;
    this.lines.makeRoom();
    this.lines.restart(handle, this.state.tick);
    this.describe(unit, NEW_TRAITS | NEW_ACTIVITY | NEW_DATA);
    this.face(handle);
    this.state.units.set(String(id), entry);
  }

  remove({ id, handle }: TrackedUnit): void {
    this.state.units.delete(String(id));
    forgetRemoved(this.state, this.entries[handle] as UnitState);
    this.entries[handle] = undefined;
    this.encodedBytes -= this.bytesCounted[handle];
  }

  removeAll(): void {
    for (const unit of this.units.byId.values()) this.remove(unit);
  }

  update(): void {
    const { lines, units, isSliding } = this;
    const { changes, byHandle } = units;
    const { tick } = this.state;
    for (let handle = 0; handle < byHandle.length; handle++) {
      const change = changes[handle];
      if (change & (NEW_TRAITS | NEW_ACTIVITY | NEW_DATA))
        this.describe(byHandle[handle] as TrackedUnit, change);
      if (!(change & MOVED)) continue;
      // A line that still holds, and was faced along, shows the heading well enough.
      const hasTurned =
        change & TURNED && (isSliding[handle] || units.isFaced[handle] || units.isAtRest(handle));
      if (lines.follow(handle, tick) || hasTurned) this.face(handle);
    }
  }

  private describe(unit: TrackedUnit, change: number): void {
    const entry = this.entries[unit.handle] as UnitState;
    if (change & NEW_TRAITS) Object.assign(entry, Object.assign({}, UNSET_TRAITS, unit.traits));
    if (change & NEW_ACTIVITY) entry.activity = unit.activity;
    if (change & NEW_DATA) entry.data = unit.dataJson as string;
    this.encodedBytes += encodedBytesOf(unit) - this.bytesCounted[unit.handle];
    this.bytesCounted[unit.handle] = encodedBytesOf(unit);
  }

  private face(handle: number): void {
    const entry = this.entries[handle] as UnitState;
    const facing = this.units.facing[handle];
    const isSliding = facing !== FORWARDS && !this.units.isAtRest(handle);
    if (facing !== FORWARDS) entry.heading = Math.fround(facing * HEADING_STEP);
    if (isSliding !== this.isSliding[handle]) entry.sliding = this.isSliding[handle] = isSliding;
  }
}
