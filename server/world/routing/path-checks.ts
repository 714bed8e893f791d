import type { Point } from "../../../shared/space.js";
import { CLOSED } from "../../grid/change-log.js";
import type { Route } from "../../search/routes.js";
import { pointTowards } from "../base/geometry.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Budget } from "../step/budgets.js";
import { fitsAt } from "../terrain/fit.js";
import type { MapChange, MapChanges } from "../terrain/map-changes.js";
import { Raycast } from "../terrain/raycast.js";
import type { Agent } from "./agent.js";
import type { Flickers } from "./flickers.js";
import { Cursor, type Path } from "./path.js";

/** Fetching a path from memory takes as long as this many of its cells. */
const STEPS_TO_FETCH = 60;
/** Of a longer path only the start is checked. A wall further on is found when the unit comes to it. */
const CHECKED_STEPS_PER_PATH = 50_000;
/** A leg that stops this near to an edit was stopped by it. */
const BLAME_DISTANCE = 2;

/** Past this many edits, it is quicker to look at a path's cells than to compare its corners with each. */
const MOST_HARMS = 8;

/** Finds the paths that edits have closed or made dearer, so that no other unit searches again. */
export class PathChecks {
  state = { isDue: false, nextSlot: 0 };
  private readonly raycast = new Raycast();
  private readonly cursor = new Cursor();

  constructor(
    private readonly roster: Roster<Agent>,
    private readonly changes: MapChanges,
    private readonly flickers: Flickers,
    private readonly budget: Budget,
  ) {}

  /** Must follow a harmful edit, a unit's taking a path that is older than one, and the end of a wait at a door. */
  schedule(): void {
    this.state.isDue = true;
  }

  update(facts: Facts): void {
    const { state } = this;
    if (!state.isDue) return;
    const { inSlot } = this.roster;
    const { harmedAt, revision } = this.changes.state;
    for (let visited = 0; visited < inSlot.length; visited++) {
      if (this.budget.isSpent) return;
      state.nextSlot = (state.nextSlot + 1) % inSlot.length;
      const agent = inSlot[state.nextSlot];
      const { path } = agent;
      if (!path || path.checkedAt >= harmedAt || agent.cuts?.waitUntil) continue;
      const spoiledAt = this.passesHarm(agent, path)
        ? (this.spoiledOnLeg(agent, path) ?? this.spoiledAfterLeg(agent, path))
        : undefined;
      // A search that is under way will be checked when it returns.
      if (spoiledAt && agent.ticket === 0) {
        const harm = this.harmAt(agent, path, spoiledAt);
        if (harm && harm.effects & CLOSED && this.flickers.waitsOut(agent, harm)) continue;
        facts.lost.push(agent.id);
      }
      path.checkedAt = revision;
    }
    state.isDue = false;
  }

  /** Whether a path may come near a harm that is newer than it. Its corners tell that far quicker than its cells. */
  private passesHarm(agent: Agent, path: Path): boolean {
    const harms = this.changes.harmsSince(path.checkedAt, MOST_HARMS);
    if (!harms) return true;
    const { profile, slot } = agent;
    const { x, y, aimX, aimY } = this.roster.bodies;
    const margin = BLAME_DISTANCE + profile.size;
    this.budget.spend(STEPS_TO_FETCH);
    for (const harm of harms) {
      const [left, top] = [harm.x - margin, harm.y - margin];
      const [right, bottom] = [harm.x + harm.width + margin, harm.y + harm.height + margin];
      const sideOf = (column: number, row: number): number =>
        +(column < left) | (+(column > right) << 1) | (+(row < top) << 2) | (+(row > bottom) << 3);
      // A line whose ends are both beyond one side of the harm misses it.
      if (!(sideOf(x[slot], y[slot]) & sideOf(aimX[slot], aimY[slot])) || !sideOf(path.end.x, path.end.y))
        return true;
      if (this.mayCross(path, profile.grid.width, sideOf)) return true;
    }
    return false;
  }

  private mayCross(path: Path, width: number, sideOf: (column: number, row: number) => number): boolean {
    let side = sideOf(path.cell % width, (path.cell / width) | 0);
    let first = path.corner;
    for (let route: Route | undefined = path.route; route; route = route.tail?.route) {
      const { cells } = route;
      for (let corner = first; corner < cells.length; corner++) {
        const row = (cells[corner] / width) | 0;
        const next = sideOf(cells[corner] - row * width, row);
        if (!(side & next)) return true;
        side = next;
      }
      this.budget.spend(cells.length - first);
      first = route.tail?.index ?? 0;
    }
    return false;
  }

  private harmAt({ profile }: Agent, { checkedAt }: Path, point: Point): MapChange | undefined {
    return this.changes.harmNear(point, BLAME_DISTANCE + profile.inset, checkedAt);
  }

  private spoiledOnLeg(agent: Agent, path: Path): Point | undefined {
    const { aimX, aimY, ceiling } = this.roster.bodies;
    const { profile, slot } = agent;
    const position = this.roster.positionOf(agent);
    const aim = { x: aimX[slot], y: aimY[slot] };
    const isClear = this.raycast.isClear(profile, agent.radius, position, aim, ceiling[slot]);
    this.budget.spend(STEPS_TO_FETCH + this.raycast.reached);
    if (isClear) return undefined;
    // The crowd may have pushed the unit behind an old wall, which path following sees to.
    const stop = pointTowards(position, aim, this.raycast.reached);
    return this.harmAt(agent, path, stop) && stop;
  }

  private spoiledAfterLeg({ profile, radius }: Agent, path: Path): Point | undefined {
    if (!fitsAt(profile, radius, path.end)) return path.end;
    const { steps, blocked, penalty, width } = profile.grid;
    const cursor = this.cursor.startAt(path, width);
    const { budget } = this;
    for (const until = budget.spent + CHECKED_STEPS_PER_PATH; budget.spent < until; budget.spend(1)) {
      const from = cursor.cell;
      let isSpoiled: boolean;
      if (cursor.forward()) {
        isSpoiled =
          !(steps[from] & cursor.stepBit) ||
          (penalty[cursor.cell] > 0 && this.changes.isDearerSince(path.checkedAt, cursor.cell));
      } else if (cursor.link === 0) return undefined;
      else {
        const isGone = !profile.searchGrid.linkById(cursor.link);
        cursor.crossLink();
        isSpoiled = isGone || blocked[from] === 1 || blocked[cursor.cell] === 1;
      }
      if (isSpoiled) return profile.centreOf(from);
    }
    return undefined;
  }
}
