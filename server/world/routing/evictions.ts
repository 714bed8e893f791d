// Units that a wall was built on leave it by the nearest way out, on their own side of the older walls. An army
// takes a few ticks over it: its ways out are found at once, and its units stand still until they have a spot.
import type { Point, Rect } from "../../../shared/space.js";
import { CLOSED, OPENED } from "../../grid/change-log.js";
import { distance } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import { Landings } from "../places/landings.js";
import { Exits } from "../terrain/exits.js";
import { fitsAt, standingSpot } from "../terrain/fit.js";
import type { MapChange, MapChanges } from "../terrain/map-changes.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent } from "./agent.js";
import { isLegalStep } from "./path.js";
import type { Relocation } from "./relocation.js";

/** The tick that finds the ways out evicts this many units. The rest are shared between this many more ticks. */
const AT_ONCE = 1000;
const LATER_TICKS = 2;

export class Evictions {
  state = {
    /** The ids of the units that have an `exit`, in turn. */
    waiting: [] as number[],
    perTick: 0,
    /** The ids of units walled in with nowhere to stand, which wait for a cell to open. */
    buried: new Set<number>(),
  };

  constructor(
    private readonly roster: Roster<Agent>,
    private readonly changes: MapChanges,
    private readonly relocation: Relocation,
    private readonly tileLocked: boolean,
  ) {}

  /** Brings the units round some edits up to date with the ground. Those that must leave it lose their paths. */
  afterEdits(changes: MapChange[], lost: number[]): void {
    const { roster, state } = this;
    const isNear = new Uint8Array(roster.bodies.end);
    const mark = (slot: number): boolean => {
      isNear[slot] = 1;
      return false;
    };
    for (const change of changes) roster.neighbours.someAround(change, 2, mark);
    if (changes.some(({ effects }) => effects & OPENED)) {
      for (const id of state.buried) if (roster.byId.has(id)) isNear[roster.get(id).slot] = 1;
      state.buried.clear();
    }
    const agents = roster.inSlot.filter(({ slot, id }) => isNear[slot] && !state.buried.has(id));
    const built = changes.filter(({ effects }) => effects & CLOSED);
    const walledIn = this.findExits(agents, built);
    for (const { id } of walledIn) lost.push(id);
    this.evict(walledIn.splice(0, AT_ONCE));
    for (const { id } of walledIn) state.waiting.push(id);
    state.perTick = Math.max(state.perTick, Math.ceil(state.waiting.length / LATER_TICKS));
  }

  update(lost: number[]): void {
    const { roster, state } = this;
    if (state.perTick === 0) return;
    const agents = state.waiting.splice(0, state.perTick).flatMap((id) => roster.byId.get(id) ?? []);
    if (state.waiting.length === 0) state.perTick = 0;
    for (const { id } of this.evict(agents)) lost.push(id);
  }

  /** Gets some units out of walls at once, and returns those that were more than grazed. */
  setClear(agents: Agent[], built: Rect[] = []): Agent[] {
    const walledIn = this.findExits(agents, built);
    this.evict(walledIn);
    return walledIn;
  }

  private findExits(agents: Agent[], built: Rect[]): Agent[] {
    const exitsOf = new Map<AgentProfile, Exits>();
    const walledIn = agents.filter((agent) => !this.stepsClear(agent) && !agent.exit);
    for (const agent of walledIn) {
      const { profile, radius } = agent;
      this.relocation.interrupt(agent);
      const exits = exitsOf.get(profile) ?? new Exits(profile, built, this.changes.oldWalls);
      exitsOf.set(profile, exits);
      const position = this.roster.positionOf(agent);
      const cell = exits.from(position);
      agent.exit = cell < 0 ? position : standingSpot(profile, radius, cell, position);
    }
    this.relocation.forget();
    return walledIn;
  }

  /** Whether a unit is clear of walls, after a step aside if it was only grazed. */
  private stepsClear(agent: Agent): boolean {
    const { roster } = this;
    const { profile, radius, slot } = agent;
    const position = roster.positionOf(agent);
    roster.refreshGround(slot);
    if (agent.step ? this.mendStep(agent, agent.step) : fitsAt(profile, radius, position)) return true;
    const cell = roster.cellOf(agent);
    if (this.tileLocked || profile.grid.blocked[cell]) return false;
    const aside = standingSpot(profile, radius, cell, position);
    const isEnemy = (other: number): boolean => roster.bodies.areEnemies(slot, other);
    if (roster.isTaken(aside, radius, roster.bodies.layer[slot], isEnemy)) return false;
    roster.setDown(slot, aside);
    return true;
  }

  /** A step that a wall has cut is finished or undone. Returns false if both of its cells are walled up. */
  private mendStep(agent: Agent, { from, to }: NonNullable<Agent["step"]>): boolean {
    const { roster } = this;
    const { profile, radius, slot } = agent;
    if (isLegalStep(profile.grid, from, to)) return true;
    const position = roster.positionOf(agent);
    const isPastHalf = distance(position, profile.centreOf(to)) < distance(position, profile.centreOf(from));
    const [nearer, further] = isPastHalf ? [to, from] : [from, to];
    const open = [nearer, further].find((cell) => !profile.grid.blocked[cell]);
    const walksThere = open === nearer && fitsAt(profile, radius, position);
    agent.step = walksThere ? { from: further, to: nearer } : undefined;
    if (!walksThere && open !== undefined) roster.setDown(slot, profile.centreOf(open));
    return open !== undefined;
  }

  /** Returns those that were still to be evicted. */
  private evict(agents: Agent[]): Agent[] {
    const { relocation, roster } = this;
    const leaving = agents.filter(({ exit }) => exit);
    const landings = new Landings(this.tileLocked);
    for (const agent of leaving) {
      const { profile, radius } = agent;
      const exit = agent.exit as Point;
      const position = roster.positionOf(agent);
      agent.exit = undefined;
      // The wall may be gone again.
      if (fitsAt(profile, radius, position)) continue;
      const footprint = relocation.footprintOf(agent);
      const spot = landings.find(agent, position, exit, (spot) => relocation.isFree(footprint, spot));
      if (spot) relocation.jump(agent, spot);
      else this.state.buried.add(agent.id);
    }
    return leaving;
  }
}
