import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import { clamp, distance } from "../base/geometry.js";
import { fitsAt, standingSpot } from "../terrain/fit.js";
import { Flood } from "../terrain/flood.js";
import type { AgentProfile } from "../terrain/profile.js";
import { cellThisSideOfFences, regionBeside, ringRound } from "./sides.js";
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

type Passed = Point & { turn: number };

/** The sides of walls on which to look, as seen from the wanted point. */
export type Sides = "own" | "ownFirst" | "any";

export interface SpotRequest {
  profile: AgentProfile;
  radius: number;
  wanted: Point;
  centreOnly: boolean;
  sides: Sides;
}

/**
 * Hands out the spots round a point that are clear of walls, nearest first: those on its own side of walls by
 * walking distance, then all in a straight line. For a point in a wall, its own side is the region beside it. It
 * goes on where it left off, so an army costs one search.
 */
export class FreeSpots {
  private flood: Flood | undefined;
  /** In place of a flood: the label of the region to keep to, or 0, and whether a ring has met it. */
  private region = 0;
  private hasMetRegion = false;
  private ring = 0;
  /** Spots that wait for their turn, by distance. */
  private buckets: (Point & { away: number })[][] = [];
  private bucket = 0;
  private sortedBucket = -1;
  /** No spot of a cell still to come is nearer than this. */
  private horizon = 0;
  /** The spots that have had their turn, by cell, and those of them that may have come free, the nearest last. */
  private readonly passed = new Map<number, Passed[]>();
  private passedCount = 0;
  private reopened: Passed[] = [];

  constructor(private readonly request: SpotRequest) {
    const { profile, wanted, sides } = request;
    if (sides === "any") return;
    const start = cellThisSideOfFences(profile, wanted);
    if (start >= 0) this.flood = new Flood(profile.grid, start);
    else this.region = regionBeside(profile, wanted);
  }

  next(isFree: (spot: Point) => boolean): Point | undefined {
    const { profile, radius } = this.request;
    for (let spot = this.reopened.pop(); spot; spot = this.reopened.pop())
      if (isFree(spot)) return { x: spot.x, y: spot.y };
    for (let spot = this.nextSpot(); spot; spot = this.nextSpot()) {
      if (!fitsAt(profile, radius, spot)) continue;
      this.pass(spot);
      if (isFree(spot)) return { x: spot.x, y: spot.y };
    }
    if (!(this.flood || this.region) || this.request.sides === "own") return undefined;
    this.flood = undefined;
    this.buckets = [];
    this.bucket = this.horizon = this.ring = this.region = 0;
    this.sortedBucket = -1;
    return this.next(isFree);
  }

  /** Whether going on is cheaper than beginning again. */
  get isWorthKeeping(): boolean {
    return this.passedCount >= SPOTS.fewCells && this.reopened.length < 4 * SPOTS.fewCells;
  }

  /** Offers again the spots that a disc which is leaving may have covered. */
  reopen({ x, y }: Point, discRadius: number): void {
    const { profile, radius } = this.request;
    const reach = discRadius + radius;
    const spots = new Set(this.reopened);
    for (let row = Math.floor(y - reach); row <= y + reach; row++) {
      for (let column = Math.floor(x - reach); column <= x + reach; column++)
        for (const spot of this.passed.get(profile.grid.cellAt(column, row)) ?? []) spots.add(spot);
    }
    if (spots.size > this.reopened.length) this.reopened = [...spots].sort((a, b) => b.turn - a.turn);
  }

  private pass({ x, y }: Point): void {
    const cell = this.request.profile.grid.cellAt(x, y);
    const spot = { x, y, turn: this.passedCount++ };
    if (!this.passed.get(cell)?.push(spot)) this.passed.set(cell, [spot]);
  }

  private nextSpot(): Point | undefined {
    for (; ; this.bucket++) {
      while (this.horizon * BUCKETS_PER_CELL < this.bucket + 1) {
        if (this.flood) this.takeCell(this.flood);
        else this.takeRing();
      }
      const spots = this.buckets[this.bucket];
      if (spots?.length) {
        if (this.sortedBucket !== this.bucket) spots.sort((a, b) => a.away - b.away).reverse();
        this.sortedBucket = this.bucket;
        return spots.pop();
      }
      if (this.horizon === Infinity && this.bucket >= this.buckets.length) return undefined;
    }
  }

  private takeCell(flood: Flood): void {
    const cell = flood.take();
    const { profile } = this.request;
    const walked = flood.radius / openWalk(profile) - 1;
    this.horizon = cell < 0 ? Infinity : walked - Math.SQRT2;
    if (cell < 0) return;
    const straight = distance(profile.centreOf(cell), profile.centreOf(flood.start));
    this.addSpots(cell, Math.max(0, walked - straight), flood.radius < 2);
  }

  private takeRing(): void {
    const { profile, wanted } = this.request;
    const { region } = this;
    const ring = this.ring++;
    const isWanted = (cell: number): boolean =>
      region === 0 || regionsOf(profile.grid).labelAt(cell) === region;
    const cells = ringRound(profile, wanted, ring)?.filter(isWanted);
    for (const cell of cells ?? []) this.addSpots(cell, 0, ring <= 1);
    // A region is connected, so it ends at the first ring that misses it.
    const isPastRegion = region !== 0 && this.hasMetRegion && cells?.length === 0;
    this.hasMetRegion ||= !!cells?.length;
    this.horizon = cells && !isPastRegion ? ring : Infinity;
  }

  private addSpots(cell: number, detour: number, isBeside: boolean): void {
    const { profile, radius, centreOnly } = this.request;
    // From far outside the grid, the buckets of the distance to it would all be empty.
    const wanted = {
      x: clamp(this.request.wanted.x, -1, profile.grid.width + 1),
      y: clamp(this.request.wanted.y, -1, profile.grid.height + 1),
    };
    const spots = latticeSpots(profile, cell, centreOnly);
    // Off the lattice only beside the point itself, or later units would pack badly.
    if (isBeside && !centreOnly && !fitsAt(profile, radius, wanted))
      spots.push(standingSpot(profile, radius, cell, wanted));
    for (const { x, y } of spots) {
      const away = distance({ x, y }, wanted) + detour;
      const bucket = Math.max(this.bucket, Math.floor(away * BUCKETS_PER_CELL));
      this.buckets[bucket] ??= [];
      this.buckets[bucket].push({ x, y, away });
    }
  }
}
