import { ACTIVITIES } from "../../../shared/protocol.js";
import { ACTIVITY, DATA, REMOVE, STREAM_VERSION } from "../../../shared/stream/format.js";
import { StreamWriter } from "../../../shared/stream/writer.js";
import type { Session } from "../session.js";
import type { Interest } from "./interest.js";
import { StreamLines } from "./stream-lines.js";
import { MOVED, NEW_ACTIVITY, NEW_DATA, NEW_TRAITS, type TrackedUnit, type UnitTable } from "./unit-table.js";
import { lowestIndex, type Viewer } from "./viewers.js";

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
  private readonly body = new StreamWriter();
  private readonly snapshot = new StreamWriter();
  /** The viewers that get this patch's changes. */
  private readers: Int32Array = new Int32Array(0);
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
    this.readers = interest.viewers.maskOf((viewer) => viewers.has(viewer));
    for (const { index, left } of viewers) {
      writers[index] ??= new StreamWriter();
      writers[index].clear().whole(0).whole(tick);
      for (const handle of left) writers[index].record(REMOVE, handle);
    }
    this.encodeChanges();
    for (const { index, entered } of viewers)
      for (const handle of entered) this.writeUnit(writers[index], handle);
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
    const { lines, body, tick } = this;
    const { changes, byHandle } = this.units;
    const isFirst = !this.hasBegun;
    this.hasBegun = true;
    lines.makeRoom();
    for (let handle = 0; handle < byHandle.length; handle++) {
      const change = changes[handle];
      if (
        change & NEW_TRAITS ||
        (isFirst && byHandle[handle]) ||
        (change & MOVED && lines.misses(handle, tick))
      ) {
        lines.restart(handle, tick, body.clear());
        this.share(lines.kindOf(handle), handle);
      }
      if (change & NEW_ACTIVITY) {
        body.clear().whole(ACTIVITIES.indexOf((byHandle[handle] as TrackedUnit).activity));
        this.share(ACTIVITY, handle);
      }
      if (change & NEW_DATA) {
        body.clear().text((byHandle[handle] as TrackedUnit).dataJson ?? "");
        this.share(DATA, handle);
      }
    }
  }

  /** Gives the record in `body` to every reader that has the unit already. */
  private share(kind: number, handle: number): void {
    const { kept, words } = this.interest;
    for (let word = 0; word < words; word++) {
      for (let bits = kept[handle * words + word] & this.readers[word]; bits !== 0; bits &= bits - 1)
        this.writers[lowestIndex(word, bits)].record(kind, handle).copy(this.body);
    }
  }

  private snapshotFor(viewer: Viewer): Uint8Array {
    const { snapshot } = this;
    snapshot.clear().whole(STREAM_VERSION).whole(this.tick).float64(this.tickMs).whole(this.lines.scale);
    for (let handle = 0; handle < this.units.byHandle.length; handle++)
      if (this.interest.shows(viewer, handle)) this.writeUnit(snapshot, handle);
    return snapshot.message;
  }

  private writeUnit(writer: StreamWriter, handle: number): void {
    const { id, traitsJson, activity, dataJson } = this.units.byHandle[handle] as TrackedUnit;
    writer.add(handle, id, traitsJson);
    this.lines.writeWhole(handle, this.tick, writer.record(this.lines.kindOf(handle), handle));
    if (activity !== "idle") writer.record(ACTIVITY, handle).whole(ACTIVITIES.indexOf(activity));
    if (dataJson) writer.record(DATA, handle).text(dataJson);
  }
}
