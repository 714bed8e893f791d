// Units that a wall was built on leave it by the nearest way out, on their own side of the older walls. An army
// takes a few ticks over it: its ways out are found at once, and its units stand still until they have a spot.
import type { Point, Rect } from "../../../shared/space.js";
import { CLOSED, FENCED, OPENED } from "../../grid/change-log.js";
import type { Roster } from "../bodies/roster.js";
import type { Places } from "../places/places.js";
import { Exits } from "../terrain/exits.js";
import { fitsAt, standingSpot } from "../terrain/fit.js";
import type { MapChange, MapChanges } from "../terrain/map-changes.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent } from "./agent.js";
import type { Navigator } from "./navigator.js";

/** Up to this many units are evicted in the tick that finds their ways out. A larger crowd is, over this many later ticks. */
const AT_ONCE = 1000;
const LATER_TICKS = 2;

interface EvictionParts {
  roster: Roster<Agent>;
  changes: MapChanges;
  navigator: Navigator;
  places: Places;
  motion: { stepClear(agent: Agent): boolean };
}

export class Evictions {
  state = {
    /** The ids of the units that have an `exit`, in turn. */
    waiting: [] as number[],
    perTick: 0,
    /** The ids of units walled in with nowhere to stand, which wait for a cell to open. */
    buried: new Set<number>(),
  };

  constructor(private readonly parts: EvictionParts) {}

  /** Brings the units round some edits up to date with the ground. Those that must leave it lose their paths. */
  afterEdits(changes: MapChange[], lost: number[]): void {
    const { roster } = this.parts;
    const { state } = this;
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
    const agents: Agent[] = [];
    for (let slot = isNear.indexOf(1); slot >= 0; slot = isNear.indexOf(1, slot + 1))
      if (!state.buried.has(roster.inSlot[slot].id)) agents.push(roster.inSlot[slot]);
    const built = changes.filter(({ effects }) => (effects & (CLOSED | FENCED)) === CLOSED);
    for (const id of this.begin(agents, built)) lost.push(id);
  }

  /** Starts some units out of what has been built, and returns the ids of those that must leave. */
  begin(agents: Agent[], built: Rect[]): number[] {
    const { state } = this;
    const walledIn = this.findExits(agents, built);
    if (walledIn.length <= AT_ONCE) this.evict(walledIn);
    else for (const { id } of walledIn) state.waiting.push(id);
    state.perTick = Math.max(state.perTick, Math.ceil(state.waiting.length / LATER_TICKS));
    return walledIn.map(({ id }) => id);
  }

  update(lost: number[]): void {
    const { roster } = this.parts;
    const { state } = this;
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
    const { roster, changes, navigator, places, motion } = this.parts;
    const exitsOf = new Map<AgentProfile, Exits>();
    const walledIn = agents.filter((agent) => {
      roster.refreshGround(agent.slot);
      return !agent.landing && !motion.stepClear(agent) && !agent.exit;
    });
    for (const agent of walledIn) {
      const { profile, radius } = agent;
      navigator.interrupt(agent);
      const exits = exitsOf.get(profile) ?? new Exits(profile, built, changes.oldWalls);
      exitsOf.set(profile, exits);
      const position = roster.positionOf(agent);
      const cell = exits.from(position);
      agent.exit = cell < 0 ? position : standingSpot(profile, radius, cell, position);
    }
    places.forget();
    return walledIn;
  }

  /** Returns those that were still to be evicted. */
  private evict(agents: Agent[]): Agent[] {
    const { roster, navigator, places } = this.parts;
    const leaving = agents.filter(({ exit }) => exit);
    const spotFor = places.forEviction();
    for (const agent of leaving) {
      const exit = agent.exit as Point;
      agent.exit = undefined;
      // The wall may be gone again.
      if (fitsAt(agent.profile, agent.radius, roster.positionOf(agent), true)) continue;
      const spot = spotFor(agent, exit);
      if (spot) navigator.jump(agent, spot);
      else this.state.buried.add(agent.id);
    }
    return leaving;
  }
}
