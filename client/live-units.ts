import type { UnitMotion } from "../shared/protocol.js";
import type { Emitter } from "./emitter.js";
import { PlaybackClock } from "./playback-clock.js";
import type { NavEvents } from "./types.js";
import { UnitTrack } from "./unit-track.js";

/** A heading covers 63% of a turn in this time. */
const TURN_MS = 60;

export interface SyncedNav {
  tick: number;
  tickMs: number;
  units: { forEach(visit: (motion: UnitMotion, key: string) => void): void };
}

/**
 * Follows `state.nav.units`. The SDK's `Predict` does not fit here: it smooths fields by when they arrive,
 * while ours are stamped with a tick and stay unwritten for as long as a unit walks straight.
 */
export class LiveUnits {
  readonly byId = new Map<number, UnitTrack>();
  // Looping over an array allocates nothing, and state keys are strings.
  private readonly byKey = new Map<string, UnitTrack>();
  private tracks: UnitTrack[] = [];
  private readonly clock: PlaybackClock;
  private patches = 0;

  constructor(
    delayMs: number,
    private readonly events: Emitter<NavEvents>,
  ) {
    this.clock = new PlaybackClock(delayMs);
  }

  /** Compares the whole state, which needs no hook in the host's decoder and holds after a reconnection. */
  readPatch({ tick, tickMs, units }: SyncedNav, nowMs: number): void {
    this.clock.patchArrived(tick, tickMs, nowMs);
    const { earliestTick } = this.clock;
    const patch = ++this.patches;
    const added: UnitTrack[] = [];
    let seen = 0;
    units.forEach((motion, key) => {
      let track = this.byKey.get(key);
      if (track) track.follow(motion, tick, earliestTick);
      else {
        track = this.add(key, motion);
        added.push(track);
      }
      track.seenInPatch = patch;
      seen++;
    });
    if (seen < this.tracks.length) this.removeUnseen();
    for (const track of added) {
      this.byId.set(track.id, track);
      this.events.emit("add", track);
    }
  }

  show(nowMs: number): void {
    const { clock, tracks } = this;
    const previousTick = clock.shownTick;
    const tick = clock.read(nowMs);
    const turn = 1 - Math.exp(((previousTick - tick) * clock.tickMs) / TURN_MS);
    const ticksPerSecond = 1000 / clock.tickMs;
    for (let index = 0; index < tracks.length; index++) tracks[index].show(tick, ticksPerSecond, turn);
  }

  private add(key: string, motion: UnitMotion): UnitTrack {
    const track = new UnitTrack(Number(key), motion);
    track.show(this.clock.earliestTick, 1000 / this.clock.tickMs, 0);
    this.byKey.set(key, track);
    this.tracks.push(track);
    return track;
  }

  private removeUnseen(): void {
    const gone = this.tracks.filter((track) => track.seenInPatch !== this.patches);
    this.tracks = this.tracks.filter((track) => track.seenInPatch === this.patches);
    for (const track of gone) {
      this.byKey.delete(String(track.id));
      this.byId.delete(track.id);
      this.events.emit("remove", track);
    }
  }
}
