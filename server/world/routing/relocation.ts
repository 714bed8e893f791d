import type { Point } from "../../../shared/space.js";
import type { Roster } from "../bodies/roster.js";
import { FreeSpots } from "../places/free-spots.js";
import { fitsAt } from "../terrain/fit.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent, TileHolders } from "./agent.js";
import type { Navigator } from "./navigator.js";

/** Searches for room are kept for this many points, so that armies spawned turn about each cost one. */
const KEPT_SEARCHES = 1024;
/** A tile-locked unit holds both cells of its step. */
const TILE_STEP = 1.5;

/** What needs room. `slot` is -1 for a unit that is yet to be. */
interface Footprint {
  profile: AgentProfile;
  radius: number;
  layer: number;
  slot: number;
}

/** Finds room for units, and moves them there other than by walking: spawns, teleports and the last step of an eviction. */
export class Relocation {
  private readonly searches = new Map<string, FreeSpots>();

  constructor(
    private readonly roster: Roster<Agent>,
    private readonly changes: MapChanges,
    private readonly navigator: Navigator,
    private readonly tiles: TileHolders | undefined,
  ) {}

  /** Must be called when units may have left their spots. */
  forget(): void {
    if (this.searches.size > 0) this.searches.clear();
  }

  /** Will do in place of `forget` before one unit leaves, and keeps long searches, so an army costs one. */
  vacate(agent: Agent): void {
    const position = this.roster.positionOf(agent);
    for (const [key, spots] of this.searches) {
      if (spots.isWorthKeeping) spots.reopen(position, agent.radius + (this.tiles ? TILE_STEP : 0));
      else this.searches.delete(key);
    }
  }

  /** The nearest spot clear of walls and units, on the point's own side of walls if that has room. */
  roomFor(footprint: Footprint, wanted: Point): Point | undefined {
    const { profile, radius, layer } = footprint;
    const isFree = (spot: Point): boolean => this.isFree(footprint, spot);
    if (!this.tiles && fitsAt(profile, radius, wanted) && isFree(wanted)) return wanted;
    const key = [this.changes.state.revision, profile.key, radius, layer, wanted.x, wanted.y].join();
    const spots = this.searches.get(key) ?? this.spotsRound(footprint, wanted);
    // A unit that takes no room would use up the spots that the search goes on from.
    if (layer !== 0) this.searches.set(key, spots);
    if (this.searches.size > KEPT_SEARCHES) this.searches.delete(this.searches.keys().next().value as string);
    return spots.next(isFree);
  }

  /** Returns false if the map has no room for it. */
  teleport(agent: Agent, wanted: Point): boolean {
    this.vacate(agent);
    const spot = this.roomFor(this.footprintOf(agent), wanted);
    if (spot) this.jump(agent, spot);
    return spot !== undefined;
  }

  jump(agent: Agent, spot: Point): void {
    this.interrupt(agent);
    this.roster.setDown(agent.slot, spot);
  }

  /** Ends whatever movement a unit is in the middle of. */
  interrupt(agent: Agent): void {
    agent.crossing = agent.knockback = agent.step = agent.exit = undefined;
    this.navigator.halt(agent);
    this.navigator.refreshMode(agent);
    this.navigator.forgetStall(agent);
  }

  private spotsRound({ profile, radius }: Footprint, wanted: Point): FreeSpots {
    return new FreeSpots({ profile, radius, wanted, centreOnly: !!this.tiles, ownSideOnly: false });
  }

  footprintOf({ profile, radius, slot }: Agent): Footprint {
    return { profile, radius, slot, layer: this.roster.bodies.layer[slot] };
  }

  isFree({ profile, radius, layer, slot }: Footprint, spot: Point): boolean {
    if (this.tiles) return !this.tiles.holderOf(profile.cellAt(spot.x, spot.y), layer, slot);
    return !this.roster.isTaken(spot, radius, layer, (other) => other !== slot);
  }
}
