import { ACTIVITY_NUMBERS } from "../../../shared/commands/orders.js";
import { ACTIVITY, DATA, REMOVE, STREAM_VERSION } from "../../../shared/stream/format.js";
import { StreamWriter } from "../../../shared/stream/writer.js";
import type { Session } from "../session.js";
import type { Interest } from "./interest.js";
import { StreamLines } from "./stream-lines.js";
import { StreamSlots } from "./stream-slots.js";
import {
  MOVED,
  NEW_ACTIVITY,
  NEW_DATA,
  NEW_TRAITS,
  type TrackedUnit,
  type UnitTable,
  VACATED,
} from "./unit-table.js";
import type { Viewer } from "./viewers.js";

/** A snapshot is large, so a client that keeps asking gets one this often. */
const SNAPSHOT_INTERVAL_MS = 500;

interface Watcher {
  needsSnapshot: boolean;
  snapshotAt: number;
}

/** Sends units as `nav:stream` messages. A change is encoded once, and copied to each viewer that has the unit. */
export class UnitStream {
  private readonly watchers = new WeakMap<Session, Watcher>();
  private readonly lines: StreamLines;
  /** By viewer. They are kept for their buffers. */
  private readonly writers: StreamWriter[] = [];
  /** Of the viewers that have had a snapshot, and every patch since. */
  private readonly slots = new Map<Viewer, StreamSlots>();
  /** This patch's records: their bodies, and for each its kind and where its body starts. */
  private readonly bodies = new StreamWriter();
  private readonly kinds: number[] = [];
  private readonly starts: number[] = [];
  /** By handle: its first record. Its last is just before the next handle's first. */
  private firstRecords = new Int32Array(0);
  private readonly snapshot = new StreamWriter();
  private tick = 0;
  private hasBegun = false;

  constructor(
    private readonly units: UnitTable,
    private readonly interest: Interest,
    private readonly tickMs: number,
    tolerance: number,
  ) {
    this.lines = new StreamLines(units, tolerance, tickMs);
  }

  watch(session: Session): void {
    const snapshotAt = this.watchers.get(session)?.snapshotAt ?? -Infinity;
    this.watchers.set(session, { needsSnapshot: true, snapshotAt });
  }

  reconnected(session: Session): void {
    if (this.watchers.has(session)) this.watch(session);
  }

  encode(live: Session[], tick: number): void {
    const { interest, writers } = this;
    this.tick = tick;
    const following = live.filter((session) => this.watchers.get(session)?.needsSnapshot === false);
    const viewers = new Set(following.map((session) => interest.viewerOf(session)));
    this.encodeChanges();
    for (const [viewer, slots] of this.slots) {
      writers[viewer.index] ??= new StreamWriter();
      if (viewers.has(viewer)) this.writePatch(writers[viewer.index], viewer, slots);
      else this.slots.delete(viewer);
    }
  }

  /** Returns false if the client has to wait for its snapshot, and so has not been shown this tick. */
  send(session: Session): boolean {
    const watcher = this.watchers.get(session);
    if (!watcher) return true;
    const viewer = this.interest.viewerOf(session);
    if (!watcher.needsSnapshot) {
      session.client.sendBytes("nav:stream", this.writers[viewer.index].message);
      return true;
    }
    if (performance.now() - watcher.snapshotAt < SNAPSHOT_INTERVAL_MS) return false;
    session.client.sendBytes("nav:stream", this.snapshotFor(viewer));
    this.watchers.set(session, { needsSnapshot: false, snapshotAt: performance.now() });
    return true;
  }

  private encodeChanges(): void {
    const { lines, bodies, kinds, starts, tick } = this;
    const { changes, byHandle, capacity } = this.units;
    const isFirst = !this.hasBegun;
    this.hasBegun = true;
    lines.makeRoom();
    if (this.firstRecords.length <= capacity) this.firstRecords = new Int32Array(capacity + 1);
    const { firstRecords } = this;
    let count = 0;
    const note = (kind: number): void => {
      kinds[count++] = kind;
      starts[count] = bodies.length;
    };
    starts[0] = bodies.clear().length;
    for (let handle = 0; handle < byHandle.length; handle++) {
      const change = changes[handle];
      if (
        change & NEW_TRAITS ||
        (isFirst && byHandle[handle]) ||
        (change & MOVED && lines.misses(handle, tick))
      ) {
        lines.restart(handle, tick, bodies);
        note(lines.kindOf(handle));
      }
      if (change & NEW_ACTIVITY) {
        bodies.whole(ACTIVITY_NUMBERS[(byHandle[handle] as TrackedUnit).activity]);
        note(ACTIVITY);
      }
      if (change & NEW_DATA) {
        bodies.text((byHandle[handle] as TrackedUnit).dataJson ?? "");
        note(DATA);
      }
      firstRecords[handle + 1] = count;
    }
  }

  private writePatch(writer: StreamWriter, viewer: Viewer, slots: StreamSlots): void {
    const { interest, bodies, kinds, starts, firstRecords } = this;
    const { handles } = slots;
    const { kept, words } = interest;
    const { word, bit } = viewer;
    // A unit with new traits enters again, and keeps its slot.
    const renewed = new Set<number>();
    writer.clear().whole(0).whole(this.tick);
    for (let slot = 0; slot < handles.length; slot++) {
      const handle = handles[slot];
      if (handle < 0) continue;
      if (kept[handle * words + word] & bit) {
        for (let record = firstRecords[handle]; record < firstRecords[handle + 1]; record++)
          writer.record(kinds[record], slot).copy(bodies, starts[record], starts[record + 1]);
      } else if (interest.shows(viewer, handle) && !(this.units.changes[handle] & VACATED)) {
        renewed.add(handle);
        this.writeUnit(writer, slot, handle);
      } else {
        writer.record(REMOVE, slot);
        slots.free(slot);
      }
    }
    for (const handle of viewer.entered)
      if (!renewed.has(handle)) this.writeUnit(writer, slots.take(handle), handle);
  }

  private snapshotFor(viewer: Viewer): Uint8Array {
    const { snapshot } = this;
    snapshot.clear().whole(STREAM_VERSION).whole(this.tick).float64(this.tickMs).whole(this.lines.scale);
    for (const [slot, handle] of this.slotsOf(viewer).handles.entries())
      if (handle >= 0) this.writeUnit(snapshot, slot, handle);
    return snapshot.message;
  }

  /** A viewer that stands for several clients may have them already. */
  private slotsOf(viewer: Viewer): StreamSlots {
    const { interest } = this;
    let slots = this.slots.get(viewer);
    if (!slots) {
      slots = new StreamSlots();
      const shown = [...this.units.byHandle.keys()].filter((handle) => interest.shows(viewer, handle));
      for (const handle of interest.inOrder(shown)) slots.take(handle);
      this.slots.set(viewer, slots);
    }
    return slots;
  }

  private writeUnit(writer: StreamWriter, slot: number, handle: number): void {
    const { id, traitsJson, activity, dataJson } = this.units.byHandle[handle] as TrackedUnit;
    writer.add(slot, id, traitsJson);
    this.lines.writeWhole(handle, this.tick, writer.record(this.lines.kindOf(handle), slot));
    if (activity !== "idle") writer.record(ACTIVITY, slot).whole(ACTIVITY_NUMBERS[activity]);
    if (dataJson) writer.record(DATA, slot).text(dataJson);
  }
}
