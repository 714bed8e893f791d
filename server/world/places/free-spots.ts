import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import { clamp, distance } from "../base/geometry.js";
import { fitsAt, standingSpot } from "../terrain/fit.js";
import { Flood } from "../terrain/flood.js";
import type { AgentProfile } from "../terrain/profile.js";
import { cellNearest, cellThisSideOfFences, regionBeside, ringRound } from "./sides.js";
import { SPOTS } from "./tuning.js";

/** Spots are sorted only within a bucket. */
const BUCKETS_PER_CELL = 8;

/** In the open, a walk over cells is at most this many times the straight line, plus one cell. */
export function openWalk({ grid }: AgentProfile): number {
  return grid.directions === 4 ? Math.SQRT2 : Math.sqrt(4 - 2 * Math.SQRT2);
}

/** The middle of a cell, then its corner and two of its sides: a half-cell lattice packs any radius well. */
export function latticeSpots(profile: AgentProfile, cell: number, centreOnly: boolean): Point[] {
  const centre = profile.centreOf(cell);
  const { x, y } = centre;
  return centreOnly ? [centre] : [centre, { x: x - 0.5, y: y - 0.5 }, { x: x - 0.5, y }, { x, y: y - 0.5 }];
}

/** The sides of walls on which to look, as seen from the wanted point. */
export type Sides = "own" | "ownFirst" | "any";

export interface SpotRequest {
  profile: AgentProfile;
  radius: number;
  wanted: Point;
  centreOnly: boolean;
  sides: Sides;
  /** Tells the cells that have no free spot, as units stand at the time of the call. */
  findFullCells?(): { has(cell: number): boolean };
}

/**
 * Hands out the spots round a point that are clear of walls, nearest first: those on its own side of walls by
 * walking distance, then all in a straight line. For a point in a wall, its own side is the region beside it. It
 * goes on where it left off, so an army costs one search.
 */
export class FreeSpots {
  private readonly flood: Flood | undefined;
  /** In place of a flood: the label of the region to keep to, or 0, and whether a ring has met it. */
  private readonly region: number = 0;
  private hasMetRegion = false;
  private ring = 0;
  /** By ring: the cells whose spots may be nearer than the next. */
  private readonly cellsDue: number[][] = [];
  private cellCount = 0;
  private readonly wanted: Point;
  /** Spots that wait for their turn, by distance. */
  private readonly buckets: (Point & { away: number })[][] = [];
  private bucket = 0;
  private sortedBucket = -1;
  /** No spot of a cell still to come is nearer than this. */
  private horizon = 0;
  private fullCells: { has(cell: number): boolean } | undefined;
  /** Whether a unit has left, which outdates the full cells. */
  private hasReopened = false;
  /** Once its own side has run out: the search of every side. */
  private beyond: FreeSpots | undefined;
  /** The same, for as long as what it finds is a straight walk away. That spares the flood through a crowd in the open. */
  private inTheOpen: FreeSpots | undefined;

  constructor(private readonly request: SpotRequest) {
    const { profile, wanted, sides } = request;
    // From far outside the grid, the buckets of the distance to it would all be empty.
    this.wanted = {
      x: clamp(wanted.x, -1, profile.grid.width + 1),
      y: clamp(wanted.y, -1, profile.grid.height + 1),
    };
    if (sides === "any") return;
    const start = cellThisSideOfFences(profile, wanted);
    if (start >= 0) this.flood = new Flood(profile.grid, start);
    else this.region = regionBeside(profile, wanted);
    if (start >= 0 && start === profile.cellAt(wanted.x, wanted.y))
      this.inTheOpen = new FreeSpots({ ...request, sides: "any" });
  }

  next(isFree: (spot: Point) => boolean): Point | undefined {
    const { profile, radius, sides } = this.request;
    const nearest = this.inTheOpen?.next(isFree);
    if (nearest && this.flood?.isStraightWalk(profile.cellAt(nearest.x, nearest.y))) return nearest;
    this.inTheOpen = undefined;
    for (let spot = this.nextSpot(); spot; spot = this.nextSpot())
      if (fitsAt(profile, radius, spot) && isFree(spot)) return { x: spot.x, y: spot.y };
    if (!(this.flood || this.region) || sides === "own") return undefined;
    this.beyond ??= new FreeSpots({ ...this.request, sides: "any" });
    return this.beyond.next(isFree);
  }

  /** Whether going on is cheaper than beginning again. */
  get isWorthKeeping(): boolean {
    return (this.inTheOpen ?? this).cellCount >= SPOTS.fewCells || this.beyond !== undefined;
  }

  /** Offers again the spots that a disc which is leaving may have covered. */
  reopen(disc: Point, discRadius: number): void {
    const { profile, radius } = this.request;
    const reach = discRadius + radius;
    const first = profile.cornerOf({ x: disc.x - reach, y: disc.y - reach });
    const last = profile.cornerOf({ x: disc.x + reach, y: disc.y + reach });
    this.hasReopened = true;
    for (let row = first.y; row <= last.y; row++) {
      for (let column = first.x; column <= last.x; column++) {
        const cell = profile.grid.cellAt(column, row);
        if (cell >= 0 && this.hasTaken(cell)) this.addSpots(cell);
      }
    }
    (this.inTheOpen ?? this.beyond)?.reopen(disc, discRadius);
  }

  private nextSpot(): Point | undefined {
    for (; ; this.bucket++) {
      while (this.horizon * BUCKETS_PER_CELL < this.bucket + 1) {
        if (this.flood) this.takeCell(this.flood);
        else this.takeRing();
      }
      const spots = this.buckets[this.bucket];
      if (spots?.length) {
        if (this.sortedBucket !== this.bucket)
          spots.sort((a, b) => b.away - a.away || b.y - a.y || b.x - a.x);
        this.sortedBucket = this.bucket;
        return spots.pop();
      }
      if (this.horizon === Infinity && this.bucket >= this.buckets.length) return undefined;
    }
  }

  private takeCell(flood: Flood): void {
    const cell = flood.take();
    this.horizon = cell < 0 ? Infinity : this.leastWalk(flood.radius) - Math.SQRT2;
    if (cell >= 0 && !this.skips(cell)) this.addSpots(cell);
  }

  private takeRing(): void {
    const { profile, wanted } = this.request;
    const ring = this.ring++;
    const all = ringRound(profile, wanted, ring);
    const cells = this.region === 0 ? all : all?.filter((cell) => this.isInRegion(cell));
    // A ring is square, and the search mostly ends before its corners are due.
    for (const cell of cells ?? []) {
      if (this.skips(cell)) continue;
      const due = Math.max(ring, Math.floor(distance(profile.centreOf(cell), this.wanted) - Math.SQRT1_2));
      if (!this.cellsDue[due]?.push(cell)) this.cellsDue[due] = [cell];
    }
    for (const cell of this.cellsDue[ring] ?? []) this.addSpots(cell);
    // A region is connected, so it ends at the first ring that misses it.
    const isPastRegion = this.region !== 0 && this.hasMetRegion && cells?.length === 0;
    this.hasMetRegion ||= !!cells?.length;
    this.horizon = (cells && !isPastRegion) || ring < this.cellsDue.length ? ring : Infinity;
  }

  private skips(cell: number): boolean {
    if (++this.cellCount === SPOTS.besideCells) this.fullCells = this.request.findFullCells?.();
    return !this.hasReopened && this.fullCells?.has(cell) === true;
  }

  private hasTaken(cell: number): boolean {
    if (this.flood) return this.flood.has(cell);
    return this.ringOf(cell) < this.ring && !this.request.profile.grid.blocked[cell] && this.isInRegion(cell);
  }

  private isInRegion(cell: number): boolean {
    return this.region === 0 || regionsOf(this.request.profile.grid).labelAt(cell) === this.region;
  }

  private ringOf(cell: number): number {
    const { profile, wanted } = this.request;
    const { width } = profile.grid;
    const middle = cellNearest(profile, wanted);
    return Math.max(Math.abs((cell % width) - middle.x), Math.abs(Math.floor(cell / width) - middle.y));
  }

  /** The shortest straight line that a walk of this length over open cells can cover. */
  private leastWalk(length: number): number {
    return length / openWalk(this.request.profile) - 1;
  }

  private addSpots(cell: number): void {
    const { flood, wanted } = this;
    const { profile, radius, centreOnly } = this.request;
    const spots = latticeSpots(profile, cell, centreOnly);
    const walked = flood ? flood.distanceTo(cell) : this.ringOf(cell);
    const detour = flood
      ? Math.max(0, this.leastWalk(walked) - distance(spots[0], profile.centreOf(flood.start)))
      : 0;
    // Off the lattice only beside the point itself, or later units would pack badly.
    if (walked < 2 && !centreOnly && !fitsAt(profile, radius, wanted))
      spots.push(standingSpot(profile, radius, cell, wanted));
    for (const { x, y } of spots) {
      const away = distance({ x, y }, wanted) + detour;
      const bucket = Math.floor(away * BUCKETS_PER_CELL);
      this.buckets[bucket] ??= [];
      this.buckets[bucket].push({ x, y, away });
      if (bucket > this.bucket) continue;
      this.bucket = bucket;
      this.sortedBucket = -1;
    }
  }
}
