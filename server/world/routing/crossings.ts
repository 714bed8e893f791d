import { isDrivenInto } from "../../../shared/links.js";
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { distance } from "../base/geometry.js";
import { DRIVEN } from "../bodies/bodies.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Places } from "../places/places.js";
import type { EventSink } from "../step/sync-events.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { LinkCrossing } from "../types.js";
import type { Agent } from "./agent.js";
import type { Navigator } from "./navigator.js";
import { Cursor, copyMark } from "./path.js";
import { clearHoldUp, PROGRESS } from "./progress.js";

type LinkFacts = Pick<Facts, "lost" | "obstructed">;

export interface OpenLink {
  link: number;
  exit: number;
}

/** The oldest link that a unit could take from a cell or, if it is driven in a direction, does take. */
export function openLinkFrom(
  { grid, searchGrid }: AgentProfile,
  cell: number,
  direction?: Point,
  entering = false,
): OpenLink | undefined {
  for (const { id, from, to, oneWay, classes } of searchGrid.linksAt(cell)) {
    const isForward = grid.cellAt(from.x, from.y) === cell;
    const [near, far] = isForward ? [from, to] : [to, from];
    const exit = grid.cellAt(far.x, far.y);
    if (direction && !isDrivenInto(near, far, direction, entering)) continue;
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
    private readonly places: Places,
    private readonly sink: EventSink,
  ) {}

  update(facts: LinkFacts): void {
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

  /** For a link that begins where the unit is. */
  take(agent: Agent, { link, exit }: OpenLink, facts: LinkFacts): void {
    this.enter(agent, link, exit);
    this.tryToLeave(agent, facts);
  }

  private enterNext(agent: Agent, facts: LinkFacts): void {
    const { path, profile } = agent;
    const cursor = path && this.cursor.startAt(path, profile.grid.width);
    if (!cursor?.link || distance(this.roster.positionOf(agent), profile.centreOf(cursor.cell)) > 1) return;
    const { link } = cursor;
    cursor.crossLink();
    // An exit that is held bars the way as a held door does.
    const spot = this.places.atExit(agent, cursor.cell) ?? this.places.amongFriendsAtExit(agent, cursor.cell);
    if (!spot && !profile.grid.blocked[cursor.cell]) {
      facts.obstructed.push(agent.id);
      return;
    }
    this.take(agent, { link, exit: cursor.cell }, facts);
  }

  private enter(agent: Agent, link: number, exit: number): void {
    const ticks = this.clock.ticksIn((agent.profile.searchGrid.linkById(link)?.durationMs ?? 0) / 1000);
    agent.crossing = { link, exit, ticks };
    this.navigator.refreshMode(agent);
    if (ticks > 0) this.announce(agent, link, agent.profile.centreOf(exit), ticks);
  }

  private tryToLeave(agent: Agent, facts: LinkFacts): void {
    const { link, exit, ticks } = agent.crossing as NonNullable<Agent["crossing"]>;
    const { grid, searchGrid } = agent.profile;
    const taken = searchGrid.linkById(link);
    const isHeldUp = -ticks >= this.clock.ticksIn(PROGRESS.heldUpSeconds);
    const isOpen = taken && !grid.blocked[exit];
    if (isOpen && ticks > 0) return;
    const spot =
      isOpen &&
      (this.places.atExit(agent, exit) ?? (isHeldUp && this.places.amongFriendsAtExit(agent, exit)));
    if (isOpen && !spot && !isHeldUp && !agent.steering) return;
    agent.crossing = undefined;
    if (spot) {
      if (taken.durationMs === 0) this.announce(agent, link, spot, 0);
      this.comeOut(agent, link, spot, facts);
      return;
    }
    // With no room at the exit it is a walker at the entrance again.
    if (!isOpen) {
      this.navigator.halt(agent);
      facts.lost.push(agent.id);
    }
    this.navigator.refreshMode(agent);
  }

  private announce({ id }: Agent, link: number, { x, y }: Point, ticks: number): void {
    this.sink.events?.enteredLinks.push({ unit: id, link, to: { x, y }, tick: this.clock.tick, ticks });
  }

  private comeOut(agent: Agent, link: number, spot: Point, facts: LinkFacts): void {
    const { path, profile } = agent;
    this.roster.setDown(agent.slot, spot);
    this.crossed.push({ unit: agent.id, link });
    this.navigator.halt(agent);
    this.navigator.refreshMode(agent);
    clearHoldUp(this.roster.bodies, agent);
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
