// Ways round other units. A walker that is held up searches a small window with the units that bar it as walls,
// and a wider one if that fails. A jam is the same case with a cost in place of a wall. A way that leaves the
// widest window is not found, and nor is a gap between units that holds no cell's centre.
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { distance, pointTowards } from "../base/geometry.js";
import { WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { Agent, HoldUp } from "./agent.js";
import { type Account, BUDGET, type Cause, type TeamAccounts } from "./detour-budget.js";
import { localSearch, WIDEST_WINDOW } from "./local-search.js";
import type { Navigator } from "./navigator.js";
import { Obstacles } from "./obstacles.js";
import { Cursor, copyMark, type Mark, newPath, type Path, routeThrough } from "./path.js";
import { holdUpOf, isBarred, type Progress } from "./progress.js";
import type { Sightings } from "./sightings.js";

/** How far along its path a detour rejoins it, how far it may stray, and how many cells it may look at. */
export const SCOPES = [
  { ahead: 10, window: 16, maxCells: 400 },
  { ahead: 32, window: 48, maxCells: 4000 },
  { ahead: 64, window: WIDEST_WINDOW, maxCells: 20_000 },
];
const JAM_SCOPE = { ahead: 24, window: 32, maxCells: 1200 };
/** A walled-in goal is told from this many cells round it, which spares a search of the widest window. */
const ENCLOSURE_CELLS = 48;
/** A detour ends with a straight line of at most this length, so its goal need not be a cell's centre. */
const LAST_LINE = 2;
/** Under fog, to find more units in the way counts as progress, but no more often than this. */
const MOST_DISCOVERIES = 200;
/** A jam this near to the end of a path is the goal's own crowd. */
const NEAR_THE_END = 6;
export const RETRY_SECONDS = { barred: 0.4, jammed: 1.5 };

export type Scope = (typeof SCOPES)[number];

export interface DetourParts {
  clock: Clock;
  roster: Roster<Agent>;
  changes: MapChanges;
  progress: Progress;
  knowledge: { sightings: Sightings; accounts: TeamAccounts } | undefined;
}

/** Where a detour rejoins a path. */
interface Junction {
  point: Point;
  mark: Mark;
  isEnd: boolean;
}

export class Detours {
  state: Record<Cause, Account> = {
    barred: { waiting: new Set<number>(), credit: BUDGET.barred.savings },
    jammed: { waiting: new Set<number>(), credit: BUDGET.jammed.savings },
  };
  private readonly cursor = new Cursor();
  protected spent = 0;

  protected readonly clock: Clock;
  protected readonly roster: Roster<Agent>;
  protected readonly obstacles: Obstacles;
  private readonly changes: MapChanges;
  protected readonly progress: Progress;
  private readonly accounts: TeamAccounts | undefined;

  constructor(
    { clock, roster, changes, progress, knowledge }: DetourParts,
    private readonly navigator: Navigator,
  ) {
    this.clock = clock;
    this.roster = roster;
    this.obstacles = new Obstacles(clock, roster, knowledge?.sightings);
    this.changes = changes;
    this.progress = progress;
    this.accounts = knowledge?.accounts;
  }

  ask(agent: Agent, cause: Cause): void {
    holdUpOf(agent);
    if (agent.path && this.mayAsk(agent, cause)) this.accountOf(agent, cause).waiting.add(agent.id);
  }

  /** Whether a unit is due for a search, and does not wait for one already. */
  mayAsk(agent: Agent, cause: Cause): boolean {
    return (
      this.clock.tick >= (agent.holdUp?.detourAt ?? 0) && !this.accountOf(agent, cause).waiting.has(agent.id)
    );
  }

  /** For a short walk to a spot among units: if any is in the way, the walker waits until the search has been made. */
  planAhead(agent: Agent, spot: Point): void {
    this.obstacles.survey(() => {
      if (this.obstacles.isClear(agent, this.roster.positionOf(agent), spot)) return;
      this.roster.bodies.waits[agent.slot] = 1;
      this.ask(agent, "barred");
    });
  }

  update(lost: number[]): void {
    for (const cause of ["barred", "jammed"] as const) {
      const queue = this.state[cause];
      const { income, savings, spending } = BUDGET[cause];
      queue.credit = Math.min(savings, queue.credit + income);
      this.serve(queue, spending, cause, lost);
      this.accounts?.update(cause, (account, share) => this.serve(account, share, cause, lost));
    }
  }

  private accountOf({ task }: Agent, cause: Cause): Account {
    return (task?.order.side && this.accounts?.of(task.order.side, cause)) ?? this.state[cause];
  }

  private serve(account: Account, spending: number, cause: Cause, lost: number[]): void {
    const floor = Math.max(0, account.credit - spending);
    for (const id of account.waiting) {
      if (account.credit <= floor) break;
      account.waiting.delete(id);
      const agent = this.roster.byId.get(id);
      const { holdUp, path } = agent ?? {};
      if (!agent || !holdUp || !path || this.clock.tick < holdUp.detourAt) continue;
      if (this.roster.bodies.mode[agent.slot] !== WALKING) continue;
      this.spent = 1;
      if (this.obstacles.survey(() => this.plan(agent, path, cause))) this.noteDiscovery(agent, holdUp);
      if (!agent.path) lost.push(id);
      account.credit -= this.spent;
    }
  }

  protected plan(agent: Agent, path: Path, cause: Cause): void {
    const holdUp = holdUpOf(agent);
    holdUp.detourAt = this.clock.after(RETRY_SECONDS[isBarred(agent) ? "barred" : cause]);
    if (cause === "jammed" && !isBarred(agent) && this.avoidJam(agent, path)) return;
    // Until a unit has come free or a cell has opened, the answer is the same.
    if (holdUp.barredAt === this.openingsFor(agent)) return;
    const isShortWalk =
      this.roster.bodies.remaining[agent.slot] < SCOPES[0].ahead &&
      this.roster.bodies.target[agent.slot] !== 0;
    for (const scope of isShortWalk ? SCOPES.slice(0, 2) : SCOPES) {
      const junction = this.junctionOf(agent, path, scope.ahead);
      const isTaken = this.obstacles.isBarred(agent, junction.point);
      if (isTaken && !junction.isEnd && scope !== SCOPES.at(-1)) continue;
      const cells = this.search(agent, junction.point, isTaken, scope);
      if (cells) {
        holdUp.barredAt = undefined;
        this.roster.bodies.waits[agent.slot] = 0;
        this.take(agent, path, junction, cells);
        return;
      }
      if (!localSearch().wasCutOff || (junction.isEnd && this.isEnclosed(agent, junction.point, isTaken)))
        break;
    }
    this.noteBarred(agent);
  }

  protected noteBarred(agent: Agent): void {
    const holdUp = holdUpOf(agent);
    holdUp.barredAt = this.openingsFor(agent);
    holdUp.detourAt = this.clock.after(RETRY_SECONDS.barred);
  }

  private noteDiscovery(agent: Agent, holdUp: HoldUp): void {
    holdUp.discoveries = (holdUp.discoveries ?? 0) + 1;
    if (holdUp.discoveries <= MOST_DISCOVERIES) this.progress.extendJourney(agent);
  }

  /** Under fog, the count would tell of hidden units, and any tick may show a new way. */
  private openingsFor({ task }: Agent): number {
    return task?.order.side ? this.clock.tick : this.roster.releases + this.changes.state.openedAt;
  }

  /**
   * Replaces the next stretch of the route with the one that is quickest given the crowds, which smoothing then
   * straightens as any other. Returns false if it is standing units that the walker has to get round.
   */
  private avoidJam(agent: Agent, path: Path): boolean {
    const { profile } = agent;
    const { width } = profile.grid;
    const position = this.roster.positionOf(agent);
    const cursor = this.cursor.startAt(path, width);
    const away = (): number => distance(position, profile.centreOf(cursor.cell));
    while (away() > JAM_SCOPE.ahead && cursor.back()) this.spent += 0.1;
    for (let walked = away(); walked < JAM_SCOPE.ahead && cursor.forward(); walked++);
    if (path.detour || away() > JAM_SCOPE.window || away() < NEAR_THE_END) return !path.detour;
    const search = localSearch();
    const cells = search.find({
      ...JAM_SCOPE,
      ...this.obstacles.tollsFor(agent, true),
      profile,
      start: this.roster.cellOf(agent),
      towards: cursor.cell,
      isGoal: (cell) => cell === cursor.cell,
    });
    this.spent += search.expanded;
    // A jam too large to see round is still a way through.
    if (!cells) return search.wasCutOff;
    this.navigator.resume(agent, cursor.pathVia(cornersOf(cells.reverse()), path));
    return true;
  }

  private junctionOf(agent: Agent, path: Path, ahead: number): Junction {
    const { profile } = agent;
    const cursor = this.cursor.startAt(path, profile.grid.width);
    const isOnLastLeg = cursor.cell === path.lastCell && cursor.left < 1;
    const aim = isOnLastLeg ? path.end : profile.centreOf(cursor.cell);
    const position = this.roster.positionOf(agent);
    const legLength = distance(position, aim);
    if (legLength > ahead && !path.detour)
      return { point: pointTowards(position, aim, ahead), mark: path, isEnd: false };
    for (let walked = legLength; walked < ahead; walked++) {
      if (cursor.forward()) continue;
      const isLink = cursor.link !== 0;
      const seesEnd = !isLink && distance(profile.centreOf(cursor.cell), path.end) < ahead;
      return { point: seesEnd ? path.end : profile.centreOf(cursor.cell), mark: cursor, isEnd: true };
    }
    return { point: profile.centreOf(cursor.cell), mark: cursor, isEnd: false };
  }

  private search(agent: Agent, goal: Point, isTaken: boolean, scope: Scope): number[] | undefined {
    const { profile } = agent;
    const { directions } = profile.grid;
    const reach = LAST_LINE * Math.max(1, 2 * agent.radius);
    const start = this.roster.cellOf(agent);
    const goalCell = profile.cellAt(goal.x, goal.y);
    const cells = localSearch().find({
      ...scope,
      profile,
      start,
      towards: goalCell,
      isGoal: (cell) => {
        const from = cell === start ? this.roster.positionOf(agent) : profile.centreOf(cell);
        if (distance(from, goal) > reach) return false;
        const isInLine =
          directions === 8 || Math.min(Math.abs(from.x - goal.x), Math.abs(from.y - goal.y)) <= 0.5;
        return isTaken || cell === goalCell || (isInLine && this.obstacles.isClear(agent, from, goal));
      },
      ...this.obstacles.tollsFor(agent, false),
    });
    this.spent += localSearch().expanded;
    return cells;
  }

  private isEnclosed(agent: Agent, goal: Point, isTaken: boolean): boolean {
    const { profile } = agent;
    const start = profile.cellAt(goal.x, goal.y);
    localSearch().find({
      profile,
      start,
      towards: start,
      window: WIDEST_WINDOW,
      maxCells: ENCLOSURE_CELLS,
      isGoal: () => false,
      ...this.obstacles.tollsFor(agent, false),
    });
    this.spent += localSearch().expanded;
    return isTaken || !localSearch().wasCutOff;
  }

  private take(agent: Agent, path: Path, junction: Junction, cells: number[]): void {
    const { profile } = agent;
    const position = this.roster.positionOf(agent);
    const points = this.pullTaut(agent, position, junction.point, cells);
    this.spent += cells.length;
    if (junction.isEnd || junction.mark === path) points.pop();
    // A group member's spot may lie well away from the route's last cell, which the walker must not go back to.
    const endCell = profile.cellAt(path.end.x, path.end.y);
    const isPastRoute = junction.point === path.end && endCell !== path.lastCell;
    if (points.length === 0 && !path.detour && !isPastRoute) {
      // Further off, a unit that finds the line clear may be waiting its turn in a queue.
      if (distance(position, path.end) < LAST_LINE) this.progress.noteDetour(agent);
      return;
    }
    copyMark(junction.mark, path);
    const onward = isPastRoute
      ? newPath(routeThrough([endCell], profile.grid.width), path.end, path.checkedAt)
      : path;
    onward.detour = points.reverse();
    this.navigator.resume(agent, onward);
    this.progress.noteDetour(agent);
  }

  /** The corners of a way through cells, cut short wherever neither a wall nor a unit is in between. */
  private pullTaut(agent: Agent, position: Point, goal: Point, cells: number[]): Point[] {
    const { profile } = agent;
    const way = cells.toReversed();
    const corners = [
      ...cornersOf(way)
        .slice(1)
        .map((cell) => profile.centreOf(cell)),
      goal,
    ];
    if (profile.grid.directions === 4) return corners;
    const ceiling = way.reduce((most, cell) => Math.max(most, profile.grid.penalty[cell]), 0);
    const points: Point[] = [];
    for (const [index, corner] of corners.entries()) {
      const next = corners[index + 1];
      if (!next || !this.obstacles.isClear(agent, points.at(-1) ?? position, next, ceiling))
        points.push(corner);
    }
    return points;
  }
}

function cornersOf(way: number[]): number[] {
  return way.filter((cell, index) => 2 * cell !== way[index - 1] + way[index + 1]);
}
