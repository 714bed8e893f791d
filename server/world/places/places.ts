// The allocator of spots. Whoever needs somewhere for a unit to stand asks here, and gets the best spot that is clear
// of walls and units. The other files of this folder list candidates, each in the order that one kind of request needs.
import type { Point } from "../../../shared/space.js";
import { layerOf } from "../../../shared/unit-fields.js";
import { distance } from "../base/geometry.js";
import { FIXED } from "../bodies/bodies.js";
import type { Body, Roster } from "../bodies/roster.js";
import type { Budget } from "../step/budgets.js";
import { fitsAt, stoppingSpot } from "../terrain/fit.js";
import { Flood } from "../terrain/flood.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { AgentProfile } from "../terrain/profile.js";
import { FreeSpots, latticeSpots, type Sides, type SpotRequest } from "./free-spots.js";
import { FullCells } from "./full-cells.js";
import { Landings } from "./landings.js";
import { Posts } from "./posts.js";
import type { Counts, Footprint, SpotRules } from "./spot-rules.js";
import { SPOTS } from "./tuning.js";
import { isInZone, spotIn, spotsWithin, type Zone } from "./zone.js";

/** A unit on tiles holds both cells of its step, so its going frees cells this far beyond its edge. */
const TILE_STEP = 1.5;

export class Places {
  readonly posts: Posts;
  private readonly searches = new Map<string, FreeSpots>();

  constructor(
    private readonly roster: Roster<Body>,
    private readonly changes: MapChanges,
    private readonly rules: SpotRules,
    budget: Budget,
  ) {
    this.posts = new Posts(roster, rules.centresOnly, budget);
  }

  /** For a spawn: the nearest free spot, on the point's own side of walls if that has room. */
  nearest(footprint: Footprint, wanted: Point, sides: Sides = "ownFirst"): Point | undefined {
    const { profile, radius, layer } = footprint;
    const isFree = (spot: Point): boolean => !this.rules.isTaken(footprint, spot);
    if (!this.rules.centresOnly && fitsAt(profile, radius, wanted) && isFree(wanted)) return wanted;
    const key = [this.changes.state.revision, profile.key, radius, layer, wanted.x, wanted.y, sides].join();
    const findFullCells = (): { has(cell: number): boolean } =>
      this.rules.centresOnly
        ? { has: (cell) => !isFree(profile.centreOf(cell)) }
        : new FullCells(this.roster, footprint);
    const spots = this.searches.get(key) ?? this.spotsRound(footprint, wanted, sides, findFullCells);
    // A unit that takes no room would use up the spots that the search goes on from.
    if (layer !== 0) this.searches.set(key, spots);
    if (this.searches.size > SPOTS.keptSearches)
      this.searches.delete(this.searches.keys().next().value as string);
    return spots.next(isFree);
  }

  /** As `nearest`, for a unit that gives up the spot where it stands. */
  forTeleport(unit: Body, wanted: Point, sides?: Sides): Point | undefined {
    this.vacate(unit);
    return this.nearest(this.footprintOf(unit), wanted, sides);
  }

  /** For the units that leave a new wall in one tick, each by an exit that has been found for it. */
  forEviction(): (unit: Body, exit: Point) => Point | undefined {
    const landings = new Landings(this.rules.centresOnly);
    return (unit, exit) => {
      const footprint = this.footprintOf(unit);
      const isFree = (spot: Point): boolean => !this.rules.isTaken(footprint, spot);
      return landings.find(unit, this.roster.positionOf(unit), exit, isFree);
    };
  }

  /** On or beside the cell where a link ends. */
  atExit(unit: Body, exit: number, counts?: Counts): Point | undefined {
    const footprint = this.footprintOf(unit);
    const wanted = unit.profile.centreOf(exit);
    const isFree = (spot: Point): boolean => !this.rules.isTaken(footprint, spot, counts);
    if (isFree(wanted)) return wanted;
    const isTooFar = (spot: Point): boolean =>
      distance(spot, wanted) > Math.max(1, 2 * unit.radius * SPOTS.exitSpread);
    const spot = this.spotsRound(footprint, wanted, "own").next((spot) => isTooFar(spot) || isFree(spot));
    return spot && !isTooFar(spot) ? spot : undefined;
  }

  /** As `atExit`, with friends in the way. Those on tiles cannot be shouldered aside, so it is behind them. */
  amongFriendsAtExit(unit: Body, exit: number): Point | undefined {
    const { bodies } = this.roster;
    const isEnemy: Counts = (other) => bodies.areEnemies(unit.slot, other);
    if (!this.rules.centresOnly) return this.atExit(unit, exit, isEnemy);
    const isTaken = (cell: number, counts?: Counts): boolean =>
      this.rules.isTaken(this.footprintOf(unit), unit.profile.centreOf(cell), counts);
    const isPassable = (cell: number): boolean =>
      !isTaken(cell, (other) => isEnemy(other) || bodies.mode[other] === FIXED);
    if (!isPassable(exit)) return undefined;
    const flood = new Flood(unit.profile.grid, exit, isPassable);
    for (let cell = flood.take(); cell >= 0 && flood.size <= 2 * SPOTS.fewCells; cell = flood.take())
      if (!isTaken(cell)) return unit.profile.centreOf(cell);
    return undefined;
  }

  /** For a unit that was shoved out of a zone from `former`: the spots to step back to, the best first. */
  *backInZone(unit: Body, zone: Zone, former: Point, furthest: number): Generator<Point> {
    const { profile, radius } = unit;
    const position = this.roster.positionOf(unit);
    const flood = new Flood(profile.grid, this.roster.cellOf(unit));
    const spots = [former];
    for (let cell = flood.take(); cell >= 0 && flood.size <= SPOTS.fewCells; cell = flood.take())
      spots.push(...this.spotsIn(profile, radius, cell, zone));
    const near = spots
      .filter((spot) => distance(position, spot) <= furthest && fitsAt(profile, radius, spot))
      .sort((a, b) => distance(position, a) - distance(position, b));
    for (const share of [1, SPOTS.squeeze]) {
      const footprint = this.footprintOf(unit, radius * share);
      for (const spot of near) if (!this.rules.isTaken(footprint, spot)) yield spot;
    }
  }

  /** The spots of a cell that a group's members may be given, whether or not they are free. */
  spotsIn(profile: AgentProfile, radius: number, cell: number, zone: Zone | undefined): Point[] {
    const { centresOnly } = this.rules;
    return zone
      ? spotsWithin(zone, profile, radius, cell, centresOnly)
      : latticeSpots(profile, cell, centresOnly);
  }

  /** Where a lone walk to a goal, or into a zone round it, stops if its route ends in this cell. */
  endOfRoute({ profile, radius }: Body, cell: number, goal: Point, zone?: Zone): Point {
    if (this.rules.centresOnly) return profile.centreOf(cell);
    const inside = zone && spotIn(zone, profile, radius, cell);
    return inside && isInZone(zone, profile, inside) ? inside : stoppingSpot(profile, radius, cell, goal);
  }

  /** Must be called when units may have left their spots. */
  forget(): void {
    if (this.searches.size > 0) this.searches.clear();
  }

  /** Will do in place of `forget` before one unit leaves, and keeps long searches, so an army costs one. */
  vacate(unit: Body): void {
    const position = this.roster.positionOf(unit);
    for (const [key, spots] of this.searches) {
      if (spots.isWorthKeeping)
        spots.reopen(position, unit.radius + (this.rules.centresOnly ? TILE_STEP : 0));
      else this.searches.delete(key);
    }
  }

  footprintOf(unit: Body, radius = unit.radius): Footprint {
    return { profile: unit.profile, radius, slot: unit.slot, layer: layerOf(unit.traits) };
  }

  private spotsRound(
    { profile, radius }: Footprint,
    wanted: Point,
    sides: Sides,
    findFullCells?: SpotRequest["findFullCells"],
  ): FreeSpots {
    return new FreeSpots({
      profile,
      radius,
      wanted,
      centreOnly: this.rules.centresOnly,
      sides,
      findFullCells,
    });
  }
}
