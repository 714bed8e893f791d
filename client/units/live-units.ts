// Smooth motion from sparse patches. The server sends each unit as a straight line, and a new one only when the
// unit has strayed from it. Drawing trails the newest patch, so the lines can be joined before they are shown.
// The SDK's `Predict` does not fit: it smooths fields by when they arrive, while ours are stamped with a tick.
import type { Crossing, SyncedUnit } from "../../shared/protocol.js";
import type { Emitter } from "../emitter.js";
import type { Scale } from "../scale.js";
import type { NavEvents } from "../types.js";
import { LiveUnit } from "./live-unit.js";
import { PlaybackClock } from "./playback-clock.js";

/** A heading covers 63% of a turn in this time. */
export const TURN_MS = 60;

export class LiveUnits {
  readonly byId = new Map<number, LiveUnit>();
  clock: PlaybackClock;
  /** The same units, as looping over an array allocates nothing. Each knows its `index`. */
  readonly all: LiveUnit[] = [];
  /** Those inside a link, whose motion is read again on each patch until they are out. */
  private readonly crossing = new Set<LiveUnit>();
  /** What the present patch has added, and whose owner, team or data it has changed. */
  private readonly added = new Map<number, LiveUnit>();
  private readonly changed: LiveUnit[] = [];
  private patches = 0;
  private earliestTick = 0;

  constructor(
    private readonly delayMs: number,
    private readonly events: Emitter<NavEvents>,
    private readonly scale: Scale,
  ) {
    this.clock = new PlaybackClock(delayMs);
  }

  /** With those that the present patch adds. */
  get count(): number {
    return this.all.length + this.added.size;
  }

  beginPatch(tick: number, tickMs: number): void {
    // A server that restarts from a save goes back in time, which neither the clock nor the units can.
    if (tick < this.clock.newestTick) {
      for (const id of this.byId.keys()) this.remove(id);
      this.clock = new PlaybackClock(this.delayMs);
    }
    this.clock.patchArrived(tick, tickMs, performance.now());
    this.earliestTick = this.clock.earliestTick;
    this.patches++;
  }

  put(id: number, synced: SyncedUnit): void {
    let unit = this.byId.get(id) ?? this.added.get(id);
    if (!unit) {
      unit = new LiveUnit(id, synced, this.scale);
      unit.show(this.earliestTick, 1000 / this.clock.tickMs, 0);
      this.added.set(id, unit);
    }
    unit.follow(synced, this.clock.newestTick, this.earliestTick);
    if (unit.readTraits()) this.changed.push(unit);
    unit.putInPatch = this.patches;
  }

  idsNotPut(): number[] {
    return this.all.filter((unit) => unit.putInPatch !== this.patches).map(({ id }) => id);
  }

  /** Listeners hear of a patch only now, when it has been read whole. */
  endPatch(removed: number[]): void {
    const { newestTick } = this.clock;
    for (const unit of this.crossing) {
      unit.follow(unit.synced, newestTick, this.earliestTick);
      if (!unit.isCrossingAt(newestTick)) this.crossing.delete(unit);
    }
    for (const id of removed) this.remove(id);
    for (const unit of this.added.values()) {
      unit.index = this.all.push(unit) - 1;
      this.byId.set(unit.id, unit);
      this.events.emit("add", unit);
    }
    this.added.clear();
    for (const unit of this.changed.splice(0)) if (this.byId.has(unit.id)) this.events.emit("data", unit);
  }

  cross(crossings: Crossing[]): void {
    for (const crossing of crossings) {
      const unit = this.byId.get(crossing.unit);
      if (!unit) continue;
      unit.cross(crossing);
      this.crossing.add(unit);
    }
  }

  show(nowMs: number): void {
    const { clock, all } = this;
    const previousTick = clock.shownTick;
    const tick = clock.read(nowMs);
    const turn = 1 - Math.exp(((previousTick - tick) * clock.tickMs) / TURN_MS);
    const ticksPerSecond = 1000 / clock.tickMs;
    for (let index = 0; index < all.length; index++) all[index].show(tick, ticksPerSecond, turn);
  }

  private remove(id: number): void {
    this.added.delete(id);
    const unit = this.byId.get(id);
    if (!unit) return;
    const last = this.all.pop() as LiveUnit;
    if (last !== unit) this.all[unit.index] = last;
    last.index = unit.index;
    this.byId.delete(id);
    this.events.emit("remove", unit);
  }
}
