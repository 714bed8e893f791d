// Where units were, so that a shot can be judged by what its player saw. Each step ends by writing a frame over the
// oldest. The index knows only the present, so a look back searches it more widely, by as far as units have gone since.
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { grown } from "../base/grown.js";
import type { Body, Roster } from "./roster.js";

/** Units that go faster than this, in cells a second, are listed, so that one of them widens no search. */
const STRAY_SPEED = 12;
/** In place of a coordinate: the unit had not come yet. */
const ABSENT = Infinity;

/** A save leaves out the oldest frames past this many bytes, or a vast world could not be saved at all. */
const MOST_SAVED_BYTES = 64 * 2 ** 20;

/** What one step changed. */
interface Changes {
  /** The furthest that any unit went along an axis, apart from the strays. */
  reach: number;
  /** The ids of the units that went further, and of those that did not walk all the way. */
  strays: number[];
  jumped: number[];
}

/** `places` has an x and a y for each handle. */
type Frame = Changes & { places: Float64Array };
/** `places` has the bytes of an x and a y for each slot. */
export type SavedFrame = Changes & { places: Uint8Array };

/** The units at some earlier time. */
export interface Moment {
  /** No unit has gone further than this along an axis since, but for the `strays`, which are ids. */
  readonly reach: number;
  readonly strays: ReadonlySet<number>;
  /** Writes where the unit in a slot was. Returns false if it had not come yet. */
  locate(slot: number, place: Point): boolean;
}

export class History {
  /** Oldest first. The last is of the present tick. */
  private frames: Frame[] = [];
  /** The ids of the units that have jumped since the last frame. */
  private jumps = new Set<number>();
  /** How many of the newest frames are known to be alike. Once all are, there is nothing to write. */
  private alike = 0;
  private readonly capacity: number;
  private readonly strayStep: number;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    historyMs: number,
  ) {
    this.capacity = clock.ticksIn(historyMs / 1000) + 1;
    this.strayStep = clock.perTick(STRAY_SPEED);
    roster.watchers.push(this);
  }

  /** Handles are not saved, so this goes by slots. */
  get state(): { frames: SavedFrame[]; jumps: Set<number> } {
    const { handle, end } = this.roster.bodies;
    const frames = this.frames.slice(-Math.floor(MOST_SAVED_BYTES / (16 * end))).map((frame) => {
      const places = new Float64Array(2 * end);
      for (let index = 0; index < places.length; index++)
        places[index] = frame.places[2 * handle[index >> 1] + (index & 1)];
      return { ...frame, places: new Uint8Array(places.buffer) };
    });
    return { frames, jumps: this.jumps };
  }

  /** For a world that has just been restored, where each unit's handle is its slot. */
  set state({ frames, jumps }: { frames: SavedFrame[]; jumps: Set<number> }) {
    this.jumps = jumps;
    this.frames = frames.slice(-this.capacity).map((frame) => ({
      ...frame,
      places: this.withRoom(new Float64Array(frame.places.buffer)),
    }));
  }

  added(slot: number): void {
    const handle = this.roster.bodies.handle[slot];
    this.alike = 0;
    for (const frame of this.frames) {
      frame.places = this.withRoom(frame.places);
      frame.places.fill(ABSENT, 2 * handle, 2 * handle + 2);
    }
  }

  jumped(slot: number): void {
    this.jumps.add(this.roster.bodies.id[slot]);
  }

  /** The units that a world starts with were there on its first tick. */
  beforeStep(): void {
    if (this.frames.length === 0) this.record();
  }

  record(): void {
    const { frames, strayStep } = this;
    const { moves } = this.roster;
    this.alike = moves.hasAny ? 0 : this.alike + 1;
    moves.hasAny = false;
    if (this.alike > this.capacity + 1) return;
    const { x, y, id, handle, end } = this.roster.bodies;
    const former = frames.at(-1)?.places;
    const oldest = frames.length === this.capacity ? frames.shift() : undefined;
    const places = oldest?.places ?? this.withRoom(new Float64Array(0));
    const strays: number[] = [];
    let reach = 0;
    for (let slot = 0; slot < end; slot++) {
      const at = 2 * handle[slot];
      places[at] = x[slot];
      places[at + 1] = y[slot];
      if (!former) continue;
      const across = Math.abs(x[slot] - former[at]);
      const down = Math.abs(y[slot] - former[at + 1]);
      if (across <= reach && down <= reach) continue;
      const step = Math.max(across, down);
      if (step <= strayStep) reach = step;
      else if (step < ABSENT) strays.push(id[slot]);
    }
    frames.push({ places, reach, strays, jumped: [...this.jumps] });
    this.jumps.clear();
  }

  /** Nothing for a tick that is later than all the frames, or is no finite number. */
  at(tick: number): Moment | undefined {
    const { frames, clock } = this;
    const { id, handle } = this.roster.bodies;
    if (!Number.isFinite(tick) || tick > clock.tick || frames.length === 0) return undefined;
    const position = Math.max(0, frames.length - 1 - (clock.tick - tick));
    const first = Math.floor(position);
    const share = position - first;
    const before = frames[first].places;
    const after = frames[Math.ceil(position)].places;
    const jumped = share > 0 ? new Set(frames[first + 1].jumped) : undefined;
    const strays = new Set(this.jumps);
    let reach = 0;
    for (const frame of frames.slice(first + 1)) {
      reach += frame.reach;
      for (const stray of frame.strays) strays.add(stray);
    }
    const locate = (slot: number, place: Point): boolean => {
      const at = 2 * handle[slot];
      const walked = jumped?.size && jumped.has(id[slot]) ? 0 : share;
      place.x = before[at] + (after[at] - before[at]) * walked;
      place.y = before[at + 1] + (after[at + 1] - before[at + 1]) * walked;
      return before[at] !== ABSENT;
    };
    return { reach, strays, locate };
  }

  private withRoom(places: Float64Array): Float64Array {
    const length = 2 * this.roster.bodies.x.length;
    return places.length === length ? places : grown(places, length);
  }
}
