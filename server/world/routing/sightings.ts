// The units that a side has found in its way, where it found them. Without this, a walker that feels along a blockade
// would turn back for the stretch that it has just left behind.

import type { Side } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { distance, lengthOf } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Sight } from "../bodies/sight.js";
import type { Agent } from "./agent.js";

/** After the last walker that it turned aside has got past, or given up. */
const MEMORY_SECONDS = 60;
/** Past either, nothing more is remembered until some are forgotten. */
const MAX_SIGHTINGS = { ofOwner: 4096, inAll: 65_536 };
const BUCKET_SHIFT = 1;
const BUCKET_ROW = 0x8000;

export interface Sighting extends Point {
  id: number;
  radius: number;
  layer: number;
  /** It was only felt, so a look from afar says nothing of it. */
  isHidden: boolean;
  foundAt: number;
  lookedAt: number;
  /** The last walker whose search met it, and the last tick on which that was known to be held up. */
  walker: number;
  neededAt: number;
}

export interface Memory {
  side: Side;
  count: number;
  widest: number;
  buckets: Map<number, Sighting[]>;
}

const NONE: Sighting[] = [];

const bucketOf = (column: number, row: number): number => row * BUCKET_ROW + column;

export class Sightings {
  state = { count: 0, byOwner: new Map<string, Memory>() };
  /** Counts the units that have been found anew. Only a difference within one search means anything. */
  finds = 0;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly sight: Sight,
  ) {}

  /** For a unit that a walker knows to be in its way. */
  note(walker: Agent, side: Side, slot: number): void {
    const { roster, clock } = this;
    const unit = roster.inSlot[slot];
    if (unit.traits.owner === side.owner) return;
    const memory = this.state.byOwner.get(side.owner) ?? { side, count: 0, widest: 0, buckets: new Map() };
    const { x, y } = roster.positionOf(unit);
    const bucket = bucketOf(x >> BUCKET_SHIFT, y >> BUCKET_SHIFT);
    const others = memory.buckets.get(bucket) ?? [];
    const rest = others.filter((other: Sighting) => distance(other, { x, y }) > unit.radius / 2);
    if (rest.length === others.length) {
      if (memory.count >= MAX_SIGHTINGS.ofOwner || this.state.count >= MAX_SIGHTINGS.inAll) return;
      this.finds++;
    }
    const { id, radius } = unit;
    const { tick } = clock;
    const isHidden = !this.sight.sees(side, unit, walker);
    const layer = roster.bodies.layer[slot];
    rest.push({
      x,
      y,
      id,
      radius,
      layer,
      isHidden,
      foundAt: tick,
      lookedAt: tick,
      walker: walker.id,
      neededAt: tick,
    });
    memory.side = side;
    memory.widest = Math.max(memory.widest, radius);
    this.replace(memory, bucket, rest);
    this.state.byOwner.set(side.owner, memory);
  }

  /** How far a point is from the edge of the nearest that a walker remembers, if that is less than `reach`. */
  gapAt(walker: Agent, side: Side, { x, y }: Point, reach: number): number {
    const memory = this.state.byOwner.get(side.owner);
    if (!memory) return Infinity;
    const span = reach + memory.widest;
    const layer = this.roster.bodies.layer[walker.slot];
    let least = Infinity;
    for (let row = (y - span) >> BUCKET_SHIFT; row <= (y + span) >> BUCKET_SHIFT; row++) {
      for (let column = (x - span) >> BUCKET_SHIFT; column <= (x + span) >> BUCKET_SHIFT; column++) {
        const bucket = bucketOf(column, row);
        for (const sighting of memory.buckets.get(bucket) ?? NONE) {
          const gap = lengthOf(sighting.x - x, sighting.y - y) - sighting.radius;
          if (gap >= reach || !(sighting.layer & layer)) continue;
          sighting.walker = walker.id;
          if (this.stands(sighting, walker, side)) least = Math.min(least, gap);
          else this.keep(memory, bucket, (other) => other !== sighting);
        }
      }
    }
    return least;
  }

  forgetOld(): void {
    for (const [owner, memory] of this.state.byOwner) {
      for (const bucket of memory.buckets.keys())
        this.keep(memory, bucket, (sighting) => this.isNeeded(sighting, memory.side));
      if (memory.count === 0) this.state.byOwner.delete(owner);
    }
  }

  private isNeeded(sighting: Sighting, side: Side): boolean {
    const walker = this.roster.byId.get(sighting.walker);
    if (walker?.path && walker.holdUp) sighting.neededAt = this.clock.tick;
    // Or a unit about which the host is no longer asked would seem to have gone.
    this.sight.keepInMind(side, sighting.id);
    return this.clock.secondsSince(sighting.neededAt) < MEMORY_SECONDS;
  }

  /** One that is still there, and known to be, has just been noted again. */
  private stands(sighting: Sighting, walker: Agent, side: Side): boolean {
    const { sight, clock } = this;
    if (sighting.foundAt === clock.tick) return true;
    if (sight.feels(walker, sighting, sighting.radius)) return false;
    if (sighting.isHidden || sighting.lookedAt === clock.tick) return true;
    sighting.lookedAt = clock.tick;
    return !sight.wouldSee(side, walker.traits.flies ? "flyer" : "walker", sighting, walker);
  }

  private keep(memory: Memory, bucket: number, isKept: (sighting: Sighting) => boolean): void {
    this.replace(memory, bucket, memory.buckets.get(bucket)?.filter(isKept) ?? []);
  }

  private replace(memory: Memory, bucket: number, sightings: Sighting[]): void {
    const more = sightings.length - (memory.buckets.get(bucket)?.length ?? 0);
    memory.count += more;
    this.state.count += more;
    if (sightings.length > 0) memory.buckets.set(bucket, sightings);
    else memory.buckets.delete(bucket);
  }
}
