// Movement in a tile-locked world, in place of desired velocity and the crowd. A unit starts a step only into cells
// that nobody holds, and finishes every step that it starts, whatever it is told meanwhile. So units never overlap,
// and nothing needs pushing apart. One that is held up goes round, or has the other give way; both look only at
// cells nearby, so crowds that meet in a narrow place may fail to sort themselves out, and end `stuck`.
import type { Point } from "../../../../shared/space.js";
import { chooseTileStep } from "../../../../shared/steer.js";
import { distance, pointTowards } from "../../base/geometry.js";
import { WALKING } from "../../bodies/bodies.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import type { Agent, RoutingFacts } from "../../routing/agent.js";
import { isLegalStep, type Path } from "../../routing/path.js";
import { holdUpOf, noteHeadway } from "../../routing/progress.js";
import type { MotionParts } from "../motion.js";
import type { GivingWay } from "./giving-way.js";
import type { Occupancy } from "./occupancy.js";
import type { TileNavigator } from "./tile-navigator.js";

/** Cells a second, for a unit that loses its speed between two cells. */
const FINISHING_SPEED = 5;
const ROUNDING = 1e-6;

type Facts = CrowdFacts & RoutingFacts;

export class Stepping {
  constructor(
    private readonly parts: MotionParts,
    private readonly navigator: TileNavigator,
    private readonly occupancy: Occupancy,
    private readonly givingWay: GivingWay,
  ) {}

  moveAll(facts: Facts): void {
    const { roster } = this.parts;
    const { bodies, inSlot, moves } = roster;
    const { mode, vx, vy } = bodies;
    for (let slot = 0; slot < bodies.end; slot++) {
      const agent = inSlot[slot];
      const isActive = mode[slot] >= WALKING || agent.step || agent.givingWay;
      if (!isActive && vx[slot] === 0 && vy[slot] === 0) continue;
      if (agent.path && mode[slot] === WALKING) this.navigator.measure(agent, agent.path);
      this.move(agent, facts);
      if (agent.knockback) this.countDown(agent, agent.knockback, facts);
      else if (agent.path && mode[slot] === WALKING) this.review(agent, agent.path, facts);
      moves.add(slot);
    }
  }

  private move(agent: Agent, facts: Facts): void {
    const { roster, crossings } = this.parts;
    const { bodies } = roster;
    const { slot, profile } = agent;
    bodies.vx[slot] = bodies.vy[slot] = 0;
    for (let left = this.paceOf(agent); left > ROUNDING; ) {
      if (!agent.step) this.startStep(agent, facts);
      if (!agent.step) return;
      const from = roster.positionOf(agent);
      const centre = profile.centreOf(agent.step.to);
      const gap = distance(from, centre);
      const arrives = gap < left + ROUNDING;
      const to = arrives ? centre : pointTowards(from, centre, left);
      if (!agent.knockback && gap > 0) this.face(slot, centre.x - from.x, centre.y - from.y);
      bodies.vx[slot] += to.x - from.x;
      bodies.vy[slot] += to.y - from.y;
      roster.neighbours.place(slot, to.x, to.y);
      roster.refreshGround(slot);
      if (!arrives) return;
      left -= gap;
      agent.step = undefined;
      // One that gives way lets the cell that it left be taken, before it thinks of going back.
      if (agent.givingWay || (agent.steering && !agent.knockback && crossings.enterAny(agent))) return;
    }
  }

  /** How far the unit may go in this tick. */
  private paceOf(agent: Agent): number {
    const { roster, clock } = this.parts;
    const { slot, step, knockback, steering, profile } = agent;
    const stride = roster.bodies.stride[slot];
    if (knockback) {
      const gap = step ? distance(roster.positionOf(agent), profile.centreOf(step.to)) : 0;
      const { x, y } = wholeCellsOf(knockback);
      return (gap + Math.abs(x) + Math.abs(y)) / knockback.ticks;
    }
    if (agent.crossing || steering?.waits) return 0;
    const share = Math.min(1, steering ? distance(steering, { x: 0, y: 0 }) : 1) || 1;
    return share * stride || (step ? clock.perTick(FINISHING_SPEED) : 0);
  }

  private startStep(agent: Agent, facts: Facts): void {
    const { roster, progress } = this.parts;
    const { mode } = roster.bodies;
    const { slot, knockback, steering, path } = agent;
    if (agent.givingWay) this.givingWay.update(agent, agent.givingWay);
    if (agent.step || agent.givingWay) return;
    if (knockback) this.stumble(agent, knockback);
    else if (steering && !agent.paused) this.stepTowards(agent, steering);
    // A review that is overdue is waiting for the unit to stand on a centre.
    else if (path && mode[slot] === WALKING && !progress.isDue(slot)) this.walk(agent, path, facts);
  }

  /** Returns the step, if one could be started. */
  private stepTowards(agent: Agent, direction: Point): Point | undefined {
    const { roster } = this.parts;
    const { profile, slot } = agent;
    const { width, directions } = profile.grid;
    const { headingX, headingY } = roster.bodies;
    const from = roster.cellOf(agent);
    const body = {
      ...roster.positionOf(agent),
      radius: agent.radius,
      headingX: headingX[slot],
      headingY: headingY[slot],
    };
    const step = chooseTileStep(
      {
        inset: 0,
        directions,
        tileLocked: true,
        stepsAt: (column, row) => profile.stepsAt(column, row),
        isTaken: (column, row) => this.occupancy.blockerAt(agent, row * width + column) !== undefined,
      },
      body,
      direction,
    );
    if (!agent.knockback) this.face(slot, body.headingX, body.headingY);
    agent.step = step && { from, to: from + step.y * width + step.x };
    return step;
  }

  /** A knock-back goes by whole cells, and ends at the first wall or unit. */
  private stumble(agent: Agent, knockback: Point & { ticks: number }): void {
    const cells = wholeCellsOf(knockback);
    const step = this.stepTowards(agent, cells) ?? cells;
    knockback.x = (cells.x - step.x) / knockback.ticks;
    knockback.y = (cells.y - step.y) / knockback.ticks;
  }

  /** Only starting a step uses any of it up, so what is left is spread over the ticks that are. */
  private countDown(agent: Agent, knockback: Point & { ticks: number }, facts: Facts): void {
    const spread = knockback.ticks / Math.max(1, knockback.ticks - 1);
    knockback.x *= spread;
    knockback.y *= spread;
    this.parts.driving.countDown(agent, knockback, facts);
  }

  private walk(agent: Agent, path: Path, facts: Facts): void {
    const { roster } = this.parts;
    const { navigator, occupancy } = this;
    const { grid } = agent.profile;
    if (navigator.isAtEnd(agent, path)) return;
    const from = roster.cellOf(agent);
    const [next] = navigator.chooseLeg(agent, path) ? navigator.cellsAhead(agent, 1) : [-1];
    if (next === undefined) {
      navigator.atLinks.push(agent.id);
      return;
    }
    if (next < 0 || !isLegalStep(grid, from, next)) {
      navigator.halt(agent);
      facts.lost.push(agent.id);
      return;
    }
    const sides = occupancy.sidesOf(from, next);
    const freeSides = sides.filter((side) => !occupancy.blockerAt(agent, side));
    if (sides.length > 0 && (freeSides.length < 2 || grid.directions === 4)) {
      // A diagonal that would brush past a unit, or that the grid does not have, becomes two straight steps.
      navigator.advance(agent, path, next, freeSides[0] ?? sides[0]);
      this.walk(agent, path, facts);
      return;
    }
    const blocker = occupancy.blockerAt(agent, next);
    if (blocker) this.waitFor(agent, blocker, facts);
    else {
      navigator.advance(agent, path);
      agent.step = { from, to: next };
    }
  }

  /** A queue that moves is headway for everyone in it. */
  private waitFor(agent: Agent, blocker: Agent, facts: Facts): void {
    if (!blocker.step) facts.obstructed.push(agent.id);
    this.shareHeadway(agent, blocker);
  }

  private shareHeadway(agent: Agent, { slot, holdUp, crossing }: Agent): void {
    const { roster, clock } = this.parts;
    const { mode, stalledTicks } = roster.bodies;
    if (mode[slot] !== WALKING && !crossing) return;
    const own = holdUpOf(agent);
    const movedAt = crossing ? clock.tick : clock.tick - stalledTicks[slot];
    own.queueMovedAt = Math.max(own.queueMovedAt, movedAt, holdUp?.queueMovedAt ?? 0);
  }

  private review(agent: Agent, path: Path, facts: Facts): void {
    const { roster } = this.parts;
    const { navigator } = this;
    const { bodies } = roster;
    const { slot } = agent;
    const walker = agent.givingWay && roster.byId.get(agent.givingWay.to);
    if (walker) this.shareHeadway(agent, walker);
    const before = bodies.remaining[slot];
    navigator.measure(agent, path);
    const moved = distance({ x: bodies.vx[slot], y: bodies.vy[slot] }, { x: 0, y: 0 });
    noteHeadway(bodies, slot, agent.givingWay ? before - bodies.remaining[slot] : moved);
    if (agent.step || !navigator.isAtEnd(agent, path)) return;
    bodies.vx[slot] = bodies.vy[slot] = 0;
    facts.arrived.push(agent.id);
  }

  private face(slot: number, x: number, y: number): void {
    const { headingX, headingY } = this.parts.roster.bodies;
    const length = distance({ x, y }, { x: 0, y: 0 });
    headingX[slot] = x / length;
    headingY[slot] = y / length;
  }
}

/** What is left of a knock-back. */
function wholeCellsOf({ x, y, ticks }: Point & { ticks: number }): Point {
  const whole = (length: number): number => Math.sign(length) * Math.round(Math.abs(length)) + 0;
  return { x: whole(x * ticks), y: whole(y * ticks) };
}
