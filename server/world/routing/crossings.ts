import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { distance } from "../base/geometry.js";
import { DRIVEN, FIXED } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import { FreeSpots } from "../places/free-spots.js";
import { Flood } from "../terrain/flood.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { LinkCrossing } from "../types.js";
import type { Agent, RoutingFacts, TileHolders } from "./agent.js";
import type { Navigator } from "./navigator.js";
import { Cursor, copyMark } from "./path.js";

/** If the exit is taken, a unit comes out up to this many of its diameters from it. */
const EXIT_SPREAD = 1.5;
/** With no room there, it waits this long before it squeezes in among friends, and this long before it gives up. */
const SQUEEZE_SECONDS = 1;
const GIVE_UP_SECONDS = 10;
const SQUEEZE_CELLS = 128;

export interface CrossingListener {
  /** A unit entered a link, and comes out at `to` after `ticks`; 0 is a jump. */
  crossing(id: number, link: number, to: Point, ticks: number): void;
}

/** The oldest link that a unit could take from a cell. */
export function openLinkFrom(
  { grid, searchGrid }: AgentProfile,
  cell: number,
): { link: number; exit: number } | undefined {
  for (const { id, from, to, oneWay, classes } of searchGrid.linksAt(cell)) {
    const isForward = grid.cellAt(from.x, from.y) === cell;
    const exit = isForward ? grid.cellAt(to.x, to.y) : grid.cellAt(from.x, from.y);
    // A class's own grid lists the links that admit it without their `classes`.
    if (!classes && (isForward || !oneWay) && !grid.blocked[exit]) return { link: id, exit };
  }
  return undefined;
}

/** Takes units through links. One that is crossing stays on the entrance, so a crowd takes turns. */
export class Crossings {
  /** Those that came out since the last step began. */
  crossed: LinkCrossing[] = [];
  private readonly cursor = new Cursor();

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly navigator: Navigator,
    private readonly tiles: TileHolders | undefined,
    private readonly outlet: { observer: CrossingListener | undefined },
  ) {}

  update(facts: RoutingFacts): void {
    const { bodies, inSlot, byId } = this.roster;
    const { mode, end } = bodies;
    this.crossed = [];
    for (let slot = mode.indexOf(DRIVEN); slot >= 0 && slot < end; slot = mode.indexOf(DRIVEN, slot + 1)) {
      const agent = inSlot[slot];
      if (!agent.crossing || agent.paused) continue;
      agent.crossing.ticks--;
      this.tryToLeave(agent, facts);
    }
    // Coming out onto another link adds to the list, and a chain of them is taken one in a tick.
    for (const id of this.navigator.atLinks.splice(0)) {
      const agent = byId.get(id);
      if (agent?.path && !agent.crossing && !agent.knockback && !agent.paused && !agent.step)
        this.enterNext(agent, facts);
    }
  }

  /** For a steered unit: takes a link that starts in its cell, and returns whether there is one. */
  enterAny(agent: Agent): boolean {
    const open = openLinkFrom(agent.profile, this.roster.cellOf(agent));
    if (!open) return false;
    this.enter(agent, open.link, open.exit);
    this.tryToLeave(agent, { lost: [], slow: [], barred: [] });
    return true;
  }

  private enterNext(agent: Agent, facts: RoutingFacts): void {
    const { path, profile } = agent;
    const cursor = path && this.cursor.startAt(path, profile.grid.width);
    if (!cursor?.link || distance(this.roster.positionOf(agent), profile.centreOf(cursor.cell)) > 1) return;
    const { link } = cursor;
    cursor.crossLink();
    this.enter(agent, link, cursor.cell);
    this.tryToLeave(agent, facts);
  }

  private enter(agent: Agent, link: number, exit: number): void {
    const ticks = this.clock.ticksIn((agent.profile.searchGrid.linkById(link)?.durationMs ?? 0) / 1000);
    agent.crossing = { link, exit, ticks };
    this.navigator.refreshMode(agent);
    if (ticks > 0) this.outlet.observer?.crossing(agent.id, link, agent.profile.centreOf(exit), ticks);
  }

  private tryToLeave(agent: Agent, facts: RoutingFacts): void {
    const { link, exit, ticks } = agent.crossing as NonNullable<Agent["crossing"]>;
    const { grid, searchGrid } = agent.profile;
    const taken = searchGrid.linkById(link);
    const waited = -ticks / this.clock.ticksIn(1);
    const isOpen = taken && !grid.blocked[exit];
    if (isOpen && ticks > 0) return;
    const spot =
      isOpen &&
      (this.roomAt(agent, exit, false) ?? (waited >= SQUEEZE_SECONDS && this.squeezeIn(agent, exit)));
    if (isOpen && !spot && waited < GIVE_UP_SECONDS && !agent.steering) return;
    agent.crossing = undefined;
    if (spot) {
      if (taken.durationMs === 0) this.outlet.observer?.crossing(agent.id, link, spot, 0);
      this.comeOut(agent, link, spot, facts);
      return;
    }
    this.navigator.halt(agent);
    this.navigator.refreshMode(agent);
    facts[isOpen ? "barred" : "lost"].push(agent.id);
  }

  private roomAt({ profile, radius, slot }: Agent, exit: number, amongFriends: boolean): Point | undefined {
    const { roster } = this;
    const { bodies } = roster;
    const wanted = profile.centreOf(exit);
    const isInTheWay = (other: number): boolean =>
      other !== slot && (!amongFriends || bodies.areEnemies(slot, other));
    const isFree = (spot: Point): boolean =>
      this.tiles
        ? !this.tiles.holderOf(profile.cellAt(spot.x, spot.y), bodies.layer[slot], slot)
        : !roster.isTaken(spot, radius, bodies.layer[slot], isInTheWay);
    if (isFree(wanted)) return wanted;
    const isTooFar = (spot: Point): boolean => distance(spot, wanted) > Math.max(1, 2 * radius * EXIT_SPREAD);
    const spots = new FreeSpots({ profile, radius, wanted, centreOnly: !!this.tiles, ownSideOnly: true });
    const spot = spots.next((candidate) => isTooFar(candidate) || isFree(candidate));
    return spot && !isTooFar(spot) ? spot : undefined;
  }

  /** Friends on tiles cannot be shouldered aside, so there it comes out behind them. */
  private squeezeIn(agent: Agent, exit: number): Point | undefined {
    const { tiles } = this;
    if (!tiles) return this.roomAt(agent, exit, true);
    const { profile, slot } = agent;
    const { bodies } = this.roster;
    const holderOf = (cell: number): Agent | undefined => tiles.holderOf(cell, bodies.layer[slot], slot);
    const isPassable = (cell: number): boolean => {
      const holder = holderOf(cell);
      return !holder || !(bodies.areEnemies(slot, holder.slot) || bodies.mode[holder.slot] === FIXED);
    };
    if (!isPassable(exit)) return undefined;
    const flood = new Flood(profile, exit, isPassable);
    for (let cell = flood.take(); cell >= 0 && flood.size <= SQUEEZE_CELLS; cell = flood.take())
      if (!holderOf(cell)) return profile.centreOf(cell);
    return undefined;
  }

  private comeOut(agent: Agent, link: number, spot: Point, facts: RoutingFacts): void {
    const { path, profile } = agent;
    this.roster.setDown(agent.slot, spot);
    this.crossed.push({ unit: agent.id, link });
    this.navigator.halt(agent);
    this.navigator.refreshMode(agent);
    this.navigator.forgetStall(agent);
    // It may have been given another path meanwhile.
    const cursor = path && this.cursor.startAt(path, profile.grid.width);
    if (path && cursor?.link === link) {
      cursor.crossLink();
      copyMark(cursor, path);
      if (this.navigator.resume(agent, path)) return;
    }
    facts.lost.push(agent.id);
  }
}
