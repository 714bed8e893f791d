// Finds the walkers to whom an opening may offer a much shorter way, so that only those search again. Two bounds on
// the gain rule most out: the crow's flight by way of the opening, and the way round it that there was already.
import type { Point, Rect } from "../../../shared/space.js";
import { OPENED } from "../../grid/change-log.js";
import type { Grid } from "../../grid/grid.js";
import { boundingRect, cellsIn, cellsOf, clipRect } from "../../grid/rect.js";
import { isLegalStep } from "../../grid/steps.js";
import type { Clock } from "../base/clock.js";
import { distance } from "../base/geometry.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Budget } from "../step/budgets.js";
import { Flood } from "../terrain/flood.js";
import type { MapChange } from "../terrain/map-changes.js";
import { cellsOverlapping } from "../terrain/placement.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent } from "./agent.js";

const SHORT_CUT = {
  /** A way is much shorter if it saves this share of what is left, and this many cells. */
  gain: { share: 0.1, cells: 3 },
  /** Seconds between two looks at the walkers, so that a door which keeps opening costs little. */
  restSeconds: 1,
  /** Seconds for which an opening is kept, for routes that were searched before it and come late. */
  keptSeconds: 10,
  /** Past this many openings, a new one is joined to the one that it enlarges least. */
  most: 32,
  /** A larger opening is taken to matter, without a look round it. */
  largest: 256,
  /** What a search costs the budget, in looks at an opening. */
  searchWork: 500,
};

export interface Opening extends Rect {
  revision: number;
  tick: number;
}

/** Written out, because the loops over openings are quick only while all have one hidden class. */
function openingOf({ x, y, width, height }: Rect, revision: number, tick: number): Opening {
  return { revision, tick, x, y, width, height };
}

/** A walk that is under way, and the revision of the map that it was planned on. */
export interface Walk {
  profile: AgentProfile;
  from: Point;
  to: Point;
  length: number;
  plannedAt: number;
}

export class ShortCuts {
  state = {
    /** The openings that walkers are held against, the latest revision among them, and those that came since. */
    known: [] as Opening[],
    revision: 0,
    fresh: [] as Opening[],
    restUntil: 0,
    isDue: false,
  };
  /** By opening and profile, for one tick. */
  private readonly mostSaved = new Map<Opening, Map<AgentProfile, number>>();

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly budget: Budget,
  ) {}

  afterEdits(changes: MapChange[]): void {
    for (const change of changes)
      if (change.effects & OPENED) add(this.state.fresh, openingOf(change, change.revision, this.clock.tick));
  }

  /** For a unit that has just taken a route which was searched on some revision: whether to search again. */
  isOutdated(agent: Agent, revision: number): boolean {
    agent.plannedAt = revision;
    if (revision >= this.state.revision) return false;
    this.state.isDue ||= this.budget.isSpent;
    return !this.budget.isSpent && this.review(agent);
  }

  update(facts: Facts): void {
    const { state, budget } = this;
    if (this.mostSaved.size > 0) this.mostSaved.clear();
    if (!state.isDue && state.fresh.length > 0 && this.clock.tick >= state.restUntil) this.takeFresh();
    if (!state.isDue) return;
    const { inSlot } = this.roster;
    for (let slot = 0; slot < inSlot.length; slot++) {
      if (budget.isSpent) return;
      if (!this.isFarFromAll(slot) && this.review(inSlot[slot])) facts.lost.push(inSlot[slot].id);
    }
    state.isDue = false;
  }

  /** Whether what has opened since a walk was planned could make it much shorter. */
  mayShorten({ profile, from, to, length, plannedAt }: Walk): boolean {
    const { grid } = profile;
    const gain = Math.max(SHORT_CUT.gain.cells, SHORT_CUT.gain.share * length);
    if (profile.flies) return false;
    for (const opening of this.state.known) {
      if (opening.revision <= plannedAt) continue;
      this.budget.spend(1 + 2 * grid.allLinks.length);
      const least = leastWalk(grid, from, opening) + leastWalk(grid, to, opening);
      if (least <= length - gain && this.mostSavedBy(opening, profile) >= gain) return true;
    }
    return false;
  }

  /** Holds a walker against the openings that are new to it, and says whether it is to search again. */
  private review(agent: Agent): boolean {
    const { roster, state } = this;
    const { path, profile, plannedAt, slot } = agent;
    // A search that is under way will be looked at when it returns.
    if (!path || plannedAt >= state.revision || agent.ticket !== 0 || agent.cuts?.waitUntil) return false;
    agent.plannedAt = state.revision;
    const from = roster.positionOf(agent);
    const mayGain = this.mayShorten({
      profile,
      from,
      to: path.end,
      length: roster.bodies.remaining[slot],
      plannedAt,
    });
    if (mayGain) this.budget.spend(SHORT_CUT.searchWork);
    return mayGain;
  }

  /** It reads only columns, which is many times quicker than a look at each unit's path. */
  private isFarFromAll(slot: number): boolean {
    const { bodies, profiles } = this.roster;
    const { grid } = profiles[bodies.profile[slot]];
    if (grid.allLinks.length > 0) return false;
    for (const opening of this.state.known)
      if (openWalk(grid, bodies.x[slot], bodies.y[slot], opening) < bodies.remaining[slot]) return false;
    return true;
  }

  private takeFresh(): void {
    const { state, clock } = this;
    state.known = state.known.filter(({ tick }) => clock.secondsSince(tick) < SHORT_CUT.keptSeconds);
    for (const opening of state.fresh.splice(0)) {
      add(state.known, opening);
      state.revision = Math.max(state.revision, opening.revision);
    }
    state.isDue = true;
    state.restUntil = clock.after(SHORT_CUT.restSeconds);
  }

  private mostSavedBy(opening: Opening, profile: AgentProfile): number {
    const byProfile = this.mostSaved.get(opening) ?? new Map<AgentProfile, number>();
    const saved = byProfile.get(profile) ?? this.lookRound(profile.grid, cellsOverlapping(profile, opening));
    this.mostSaved.set(opening, byProfile.set(profile, saved));
    return saved;
  }

  /** If the ways into an area are joined close round it, crossing it saves no more than that way round. */
  private lookRound(grid: Grid, area: Rect): number {
    if (cellsOf(area) > SHORT_CUT.largest) return Infinity;
    const { width } = grid;
    const frame = clipRect(area, grid, 1);
    this.budget.spend(4 * cellsOf(frame));
    const doors: number[] = [];
    for (const cell of cellsIn(area, grid)) {
      if (grid.linksAt(cell).length > 0) return Infinity;
      for (const next of [cell - 1, cell + 1, cell - width, cell + width])
        if (!holds(area, next, width) && (isLegalStep(grid, cell, next) || isLegalStep(grid, next, cell)))
          doors.push(next);
    }
    if (doors.length === 0) return 0;
    const flood = new Flood(grid, doors[0], (cell) => holds(frame, cell, width) && !holds(area, cell, width));
    while (flood.take() >= 0);
    return doors.every((door) => flood.has(door)) ? 2 * Math.max(area.width, area.height) : Infinity;
  }
}

function openWalk({ directions }: Grid, x: number, y: number, area: Rect): number {
  const across = Math.max(area.x - x, x - area.x - area.width, 0);
  const down = Math.max(area.y - y, y - area.y - area.height, 0);
  return directions === 4 ? across + down : Math.sqrt(across * across + down * down);
}

/** Between a point and an area, over open ground, with a free ride from any link's end to any other's. */
function leastWalk(grid: Grid, point: Point, area: Rect): number {
  const { x, y } = point;
  let toLink = Infinity;
  let fromLink = Infinity;
  for (const { from, to } of grid.allLinks) {
    // A link's ends are cells, which reach a diagonal beyond their corners.
    toLink = Math.min(toLink, distance(point, from) - Math.SQRT2, distance(point, to) - Math.SQRT2);
    fromLink = Math.min(fromLink, openWalk(grid, from.x, from.y, area), openWalk(grid, to.x, to.y, area));
  }
  return Math.min(openWalk(grid, x, y, area), toLink + fromLink);
}

function holds({ x, y, width, height }: Rect, cell: number, gridWidth: number): boolean {
  const [column, row] = [cell % gridWidth, Math.floor(cell / gridWidth)];
  return column >= x && column < x + width && row >= y && row < y + height;
}

const areNear = (a: Rect, b: Rect): boolean =>
  a.x <= b.x + b.width + 1 &&
  b.x <= a.x + a.width + 1 &&
  a.y <= b.y + b.height + 1 &&
  b.y <= a.y + a.height + 1;

/** Openings side by side become one, or each would seem to be only a second way beside the other. */
function add(openings: Opening[], opening: Opening): void {
  let other = openings.find((each) => areNear(each, opening));
  if (!other && openings.length >= SHORT_CUT.most) {
    const growth = (each: Rect): number => cellsOf(boundingRect(each, opening)) - cellsOf(each);
    other = openings.reduce((best, each) => (growth(each) < growth(best) ? each : best));
  }
  if (!other) {
    openings.push(opening);
    return;
  }
  openings.splice(openings.indexOf(other), 1);
  const revision = Math.max(opening.revision, other.revision);
  add(openings, openingOf(boundingRect(opening, other), revision, Math.max(opening.tick, other.tick)));
}
