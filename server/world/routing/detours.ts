// Ways round other units. A walker that is held up searches nearby, with the units that bar it as walls, for any
// way back onto its path further on: on foot or through links. If that fails it searches wider. A jam is the same
// case with a cost in place of a wall. A gap between units that holds no cell's centre is not found.
import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import type { Clock } from "../base/clock.js";
import { distance } from "../base/geometry.js";
import { BARRED_WAY, WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { Agent, HoldUp } from "./agent.js";
import type { Account, Cause, TeamAccounts } from "./detour-budget.js";
import { DETOUR, SCOPES, type Scope } from "./detour-tuning.js";
import { cornersOf, type Junction, junctionsOf, pathVia, type Way } from "./junctions.js";
import { BARRED, localSearch } from "./local-search.js";
import type { Navigator } from "./navigator.js";
import { Obstacles } from "./obstacles.js";
import { copyMark, newPath, type Path, routeThrough } from "./path.js";
import { holdUpOf, isBarred, PROGRESS, type Progress } from "./progress.js";
import type { Sightings } from "./sightings.js";

const [NEAR, WIDE, WIDEST] = SCOPES;

export interface DetourParts {
  clock: Clock;
  roster: Roster<Agent>;
  changes: MapChanges;
  progress: Progress;
  knowledge: { sightings: Sightings; accounts: TeamAccounts } | undefined;
}

type Detour = Way & { junction: Junction };

export class Detours {
  state: Record<Cause, Account> = {
    barred: { waiting: new Set<number>(), credit: DETOUR.savings.barred },
    jammed: { waiting: new Set<number>(), credit: DETOUR.savings.jammed },
  };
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
    // Whatever clears the record before the unit's turn comes also withdraws its request.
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
      const position = this.roster.positionOf(agent);
      if (distance(position, spot) > NEAR.sight || this.obstacles.isClear(agent, position, spot)) return;
      this.roster.bodies.waits[agent.slot] = BARRED_WAY;
      // Its last search was for another path, and nothing would ask again for one that stands.
      holdUpOf(agent).detourAt = 0;
      this.ask(agent, "barred");
    });
  }

  update(lost: number[]): void {
    for (const cause of ["barred", "jammed"] as const) {
      const queue = this.state[cause];
      queue.credit = Math.min(DETOUR.savings[cause], queue.credit + DETOUR.income[cause]);
      this.serve(queue, 1, cause, lost);
      this.accounts?.update(cause, (account, share) => this.serve(account, share, cause, lost));
    }
  }

  private accountOf({ task }: Agent, cause: Cause): Account {
    return (task?.order.side && this.accounts?.of(task.order.side, cause)) ?? this.state[cause];
  }

  /** A tick spends at most a share of one wide search. One that overdraws is paid off afterwards. */
  private serve(account: Account, share: number, cause: Cause, lost: number[]): void {
    const floor = Math.max(0, account.credit - share * WIDE.maxCells);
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
    const isJam = cause === "jammed" && !isBarred(agent);
    holdUp.detourAt = this.clock.after(isJam ? PROGRESS.heldUpSeconds : PROGRESS.reviewSeconds);
    if (isJam && this.avoidJam(agent, path)) return;
    // Once the walker has stopped sliding, the answer is the same until a unit comes free or a cell opens.
    if (holdUp.barredAt === this.openingsFor(agent) && this.progress.isHeldUp(agent)) return;
    const detour = this.findDetour(agent, path) ?? this.closeUp(agent, path);
    if (!detour) {
      this.noteBarred(agent);
      return;
    }
    holdUp.barredAt = undefined;
    holdUp.foundAt = this.openingsFor(agent);
    this.roster.bodies.waits[agent.slot] = 0;
    this.take(agent, path, detour);
  }

  protected noteBarred(agent: Agent): void {
    const holdUp = holdUpOf(agent);
    holdUp.barredAt = this.openingsFor(agent);
    holdUp.detourAt = this.clock.after(PROGRESS.reviewSeconds);
  }

  private noteDiscovery(agent: Agent, holdUp: HoldUp): void {
    holdUp.discoveries = (holdUp.discoveries ?? 0) + 1;
    if (holdUp.discoveries <= DETOUR.discoveries) this.progress.extendJourney(agent);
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
    // A jam near the end of a path is the goal's own crowd.
    if (path.detour || this.roster.bodies.remaining[agent.slot] < NEAR.ahead) return false;
    const detour = this.search(agent, path, WIDE, true);
    const isOtherWay = detour && !detour.cells.includes(path.cell);
    if (isOtherWay) this.navigator.resume(agent, pathVia(agent.profile, detour, detour.junction, path));
    // A jam too large to see round is still a way through.
    return detour !== undefined || localSearch().wasCutOff;
  }

  private findDetour(agent: Agent, path: Path): Detour | undefined {
    const { remaining, target } = this.roster.bodies;
    const left = remaining[agent.slot];
    for (const scope of SCOPES) {
      // A battle is full of followers that are barred from a place close by. They search far only while that is cheap.
      const isFighting = left < NEAR.sight && target[agent.slot] !== 0;
      if (
        scope === WIDEST &&
        isFighting &&
        this.accountOf(agent, "barred").credit < DETOUR.savings.barred - scope.maxCells
      )
        break;
      const detour = this.search(agent, path, scope, false);
      if (detour) return detour;
      if (left >= scope.sight) continue;
      if (scope === NEAR ? this.isEnclosed(agent, path.end) : !localSearch().wasCutOff) break;
    }
    return undefined;
  }

  /** A follower that cannot get through goes as near as it can, so as to wait by the last unit in its way. */
  private closeUp(agent: Agent, { end }: Path): Detour | undefined {
    const { profile, slot } = agent;
    const apart = distance(this.roster.positionOf(agent), end);
    if (this.roster.bodies.target[slot] === 0 || apart < DETOUR.lastLine || apart > NEAR.sight)
      return undefined;
    const cells = localSearch().find({
      ...this.obstacles.tollsFor(agent, false),
      profile,
      start: this.roster.cellOf(agent),
      towards: profile.cellAt(end.x, end.y),
      maxCells: NEAR.maxCells,
      isGoal: () => false,
      partial: true,
    }) as number[];
    this.spent += localSearch().expanded;
    const nearest = profile.centreOf(cells[0]);
    if (distance(nearest, end) > apart - DETOUR.lastLine || !this.obstacles.sees(agent, nearest, end))
      return undefined;
    return { cells: cells.reverse(), links: [], junction: { point: end, mark: undefined } };
  }

  private search(agent: Agent, path: Path, scope: Scope, countsJams: boolean): Detour | undefined {
    const { profile } = agent;
    const { obstacles } = this;
    const position = this.roster.positionOf(agent);
    const start = this.roster.cellOf(agent);
    const cellOf = ({ point }: Junction): number => profile.cellAt(point.x, point.y);
    const junctions = junctionsOf(profile, position, path, scope.ahead);
    const byCell = new Map(junctions.map((junction) => [cellOf(junction), junction]));
    const last = junctions[junctions.length - 1];
    const isByEnd = last.point === path.end ? this.nearnessTo(agent, path.end) : undefined;
    // Links take long to list, and most ways round have no use for one.
    const takesLinks = profile.grid.allLinks.length > 0 && (scope !== NEAR || last.isPastLink);
    const arcs = takesLinks ? regionsOf(profile.grid).graph.arcs : [];
    const tolls = obstacles.tollsFor(agent, countsJams);
    const cells = localSearch().find({
      tollAt: tolls.tollAt,
      // If a unit stands on the middle of the walker's own cell, the first step is taken from where the walker is.
      stepToll: (from, to) => {
        if (from !== start || tolls.tollAt(start) !== BARRED) return tolls.stepToll(from, to);
        return obstacles.isClear(agent, position, profile.centreOf(to)) ? 0 : BARRED;
      },
      profile,
      start,
      arcs,
      maxCells: scope.maxCells,
      towards: cellOf(junctions.find(({ point }) => !obstacles.isBarred(agent, point)) ?? last),
      isGoal: (cell) =>
        (byCell.has(cell) || isByEnd?.(cell === start ? position : profile.centreOf(cell)) === true) &&
        (cell === start || tolls.tollAt(cell) !== BARRED),
    });
    const { expanded, links } = localSearch();
    this.spent += expanded + junctions.length + arcs.length;
    return cells && { junction: byCell.get(cells[0]) ?? last, cells: cells.reverse(), links };
  }

  /** Tells the points from which a walker can go straight to the end of its path, or is beside those that stand on it. */
  private nearnessTo(agent: Agent, end: Point): (from: Point) => boolean {
    const isTaken = this.obstacles.isBarred(agent, end);
    const isFourWay = agent.profile.grid.directions === 4;
    return (from) => {
      if (distance(from, end) > DETOUR.lastLine * Math.max(1, 2 * agent.radius)) return false;
      if (isTaken) return this.obstacles.sees(agent, from, end);
      const isInLine = !isFourWay || Math.min(Math.abs(from.x - end.x), Math.abs(from.y - end.y)) <= 0.5;
      return isInLine && this.obstacles.isClear(agent, from, end);
    };
  }

  /** A goal that is walled in is told from the cells round it, which spares the wide searches. */
  private isEnclosed(agent: Agent, end: Point): boolean {
    const { profile } = agent;
    const { tollAt, stepToll } = this.obstacles.tollsFor(agent, false);
    const start = profile.cellAt(end.x, end.y);
    const isByEnd = this.nearnessTo(agent, end);
    const wayOut = localSearch().find({
      profile,
      start,
      towards: start,
      maxCells: NEAR.maxCells,
      isGoal: (cell) => cell === this.roster.cellOf(agent) || profile.grid.linksAt(cell).length > 0,
      tollAt: (cell) => (isByEnd(profile.centreOf(cell)) ? 0 : tollAt(cell)),
      stepToll,
    });
    this.spent += localSearch().expanded;
    return !wayOut && !localSearch().wasCutOff;
  }

  /** The stretch before any link becomes points that pass the units closely, and the rest becomes the route. */
  private take(agent: Agent, path: Path, { cells, links, junction }: Detour): void {
    const { profile } = agent;
    const position = this.roster.positionOf(agent);
    const entry = links[0]?.index;
    const goal = entry === undefined ? junction.point : profile.centreOf(cells[entry]);
    const points = this.pullTaut(agent, position, goal, cells.slice(0, (entry ?? cells.length) + 1));
    this.spent += cells.length;
    // Only a cell of the route is a point to pass. The navigator makes for any other goal by itself.
    if (entry !== undefined || junction.aim || !junction.mark) points.pop();
    const endCell = profile.cellAt(path.end.x, path.end.y);
    let onward = path;
    if (entry !== undefined) {
      const shifted = links.map(({ link, index }) => ({ link, index: index - entry }));
      onward = pathVia(profile, { cells: cells.slice(entry), links: shifted }, junction, path);
    } else if (junction.mark) copyMark(junction.mark, path);
    else if (!junction.aim)
      onward = newPath(routeThrough([endCell], profile.grid.width), path.end, path.checkedAt);
    onward.detour = points.reverse();
    this.navigator.resume(agent, onward);
    // One that is held up is running out of time already, or else waits its turn in a queue.
    const isNew = points.length > 0 || distance(position, path.end) < DETOUR.lastLine;
    if (isNew && !this.progress.isHeldUp(agent)) this.progress.noteDetour(agent);
  }

  /** The corners of a way through cells, cut short wherever neither a wall nor a unit is in between. */
  private pullTaut(agent: Agent, position: Point, goal: Point, way: number[]): Point[] {
    const { profile } = agent;
    const [, ...corners] = [...cornersOf(way).map((cell) => profile.centreOf(cell)), goal];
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
