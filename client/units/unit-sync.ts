// Units come in the schema or in the stream, as the room decides, and both end in the same calls to `LiveUnits`.
// The stream names what changed. The schema is compared whole on each patch: its decoder has one hook for changes,
// which is the game's, so a big room should stream.
import type { SyncedUnit } from "../../shared/protocol.js";
import { StreamDecoder } from "../../shared/stream/decoder.js";
import type { Connection } from "../connection/connection.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { NavRoom } from "../types.js";
import type { LiveUnits } from "./live-units.js";

interface SyncedNav {
  tick: number;
  tickMs: number;
  units: { forEach(visit: (unit: SyncedUnit, key: string) => void): void };
}

export class UnitSync {
  private readonly stream = new StreamDecoder();

  constructor(
    private readonly room: NavRoom,
    private readonly connection: Connection,
    private readonly map: GridSync,
    private readonly live: LiveUnits,
  ) {
    connection.on("patch", () => this.readSchema());
    connection.onMessage("nav:stream", (bytes) => this.readStream(bytes));
    connection.onMessage("nav:crossings", (crossings) => live.cross(crossings));
    map.on("snapshot", () => {
      if (map.rules.sync !== "stream") this.readSchema();
      else if (connection.status === "connecting" && this.stream.tickMs > 0)
        this.readStreamed(this.stream.units.values(), []);
    });
  }

  /** Units wait for the grid, so that an `add` listener can rely on `grid` and `owner`. */
  private get canShow(): boolean {
    return this.map.hasGrid && this.connection.status !== "closed";
  }

  private readSchema(): void {
    const nav = (this.room.state as { nav?: SyncedNav } | undefined)?.nav;
    if (!nav?.units || !this.canShow || this.map.rules.sync === "stream") return;
    const { live } = this;
    let seen = 0;
    live.beginPatch(nav.tick, nav.tickMs);
    nav.units.forEach((unit, key) => {
      live.put(+key, unit);
      seen++;
    });
    live.endPatch(seen < live.count ? live.idsNotPut() : []);
    this.finish();
  }

  private readStream(bytes: Uint8Array): void {
    try {
      const patch = this.stream.read(bytes);
      if (patch && this.canShow) this.readStreamed(patch.changed, patch.removed);
    } catch (error) {
      this.connection.close(`The units are unreadable: ${error}`);
    }
  }

  private readStreamed(changed: Iterable<SyncedUnit & { id: number }>, removed: number[]): void {
    this.live.beginPatch(this.stream.tick, this.stream.tickMs);
    for (const unit of changed) this.live.put(unit.id, unit);
    this.live.endPatch(removed);
    this.finish();
  }

  private finish(): void {
    if (this.connection.status === "connecting") this.connection.becomeReady();
  }
}
