// Movement in a tile-locked world, in place of the crowd. `RightOfWay` grants each unit its next cell. A unit starts
// a step only into a cell that is free or being left, keeps its distance there, and finishes every step that it
// starts, whatever it is told meanwhile. So units never overlap, whatever their speeds.
import type { Point } from "../../../../shared/space.js";
import { axesOf, chooseTileStep } from "../../../../shared/steer.js";
import { isLegalStep } from "../../../grid/steps.js";
import { distance, lengthOf } from "../../base/geometry.js";
import { WALKING } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Agent, Knockback } from "../../routing/agent.js";
import { type OpenLink, openLinkFrom } from "../../routing/crossings.js";
import type { Path } from "../../routing/path.js";
import { noteHeadway } from "../../routing/progress.js";
import type { MotionParts } from "../motion.js";
import type { Board } from "./board.js";
import type { Choices } from "./choices.js";
import { type Occupancy, steerGroundOf } from "./occupancy.js";
import { creditStep } from "./priorities.js";
import type { RightOfWay } from "./right-of-way.js";
import { forgetChoices, type TileNavigator } from "./tile-navigator.js";
import { TILES } from "./tuning.js";

const ROUNDING = 1e-6;

export class Stepping {
  constructor(
    private readonly parts: MotionParts,
    private readonly navigator: TileNavigator,
    private readonly occupancy: Occupancy,
    private readonly board: Board,
    private readonly rightOfWay: RightOfWay,
    private readonly choices: Choices,
  ) {}

  moveAll(facts: Facts): void {
    const { rightOfWay } = this;
    const { bodies, inSlot } = this.parts.roster;
    const { mode, vx, vy, end } = bodies;
    const hasMoved = new Uint8Array(end);
    const train: number[] = [];
    rightOfWay.settle(facts);
    for (let first = 0; first < end; first++) {
      const isActive = mode[first] >= WALKING || inSlot[first].step || rightOfWay.hasChosen(first);
      if (!isActive && vx[first] === 0 && vy[first] === 0) continue;
      // A train moves from its head, so that all of it sets off in one tick.
      for (let slot = first; slot >= 0 && !hasMoved[slot]; slot = rightOfWay.aheadOf(slot)) {
        hasMoved[slot] = 1;
        train.push(slot);
      }
      while (train.length > 0) this.update(train.pop() as number, facts);
    }
  }

  private update(slot: number, facts: Facts): void {
    const { bodies, inSlot, moves } = this.parts.roster;
    const agent = inSlot[slot];
    bodies.vx[slot] = bodies.vy[slot] = 0;
    // Much of a crowd waits, and this spares a fetch of each one's record from memory.
    if (this.rightOfWay.isWaiting(slot)) noteHeadway(bodies, slot, 0);
    else {
      if (agent.landing) this.leap(agent);
      else this.move(agent, facts);
      if (agent.knockback) this.countDown(agent, agent.knockback);
      else if (agent.path && bodies.mode[slot] === WALKING) this.review(agent, agent.path, facts);
    }
    moves.add(slot);
  }

  private leap(agent: Agent): void {
    const { roster, pushes } = this.parts;
    const { x, y, vx, vy } = roster.bodies;
    const { slot } = agent;
    const to = pushes.nextInLeap(agent);
    vx[slot] = to.x - x[slot];
    vy[slot] = to.y - y[slot];
    roster.neighbours.place(slot, to.x, to.y);
    roster.refreshGround(slot);
  }

  private move(agent: Agent, facts: Facts): void {
    const { roster } = this.parts;
    const { bodies } = roster;
    const { slot } = agent;
    const { board } = this;
    const { width } = this.parts.grid;
    const { x, y, vx, vy } = bodies;
    for (let left = this.paceOf(agent); left > ROUNDING; ) {
      if (!agent.step) this.startStep(agent, facts);
      const { step } = agent;
      if (!step) return;
      const centreX = (step.to % width) + 0.5;
      const centreY = ((step.to / width) | 0) + 0.5;
      const gap = lengthOf(centreX - x[slot], centreY - y[slot]);
      left = Math.min(left, board.roomAhead(slot));
      const arrives = gap < left + ROUNDING;
      const toX = arrives ? centreX : x[slot] + (centreX - x[slot]) * (left / gap);
      const toY = arrives ? centreY : y[slot] + (centreY - y[slot]) * (left / gap);
      if (!agent.knockback && gap > 0) this.face(slot, centreX - x[slot], centreY - y[slot]);
      vx[slot] += toX - x[slot];
      vy[slot] += toY - y[slot];
      roster.neighbours.place(slot, toX, toY);
      if ((toY | 0) * width + (toX | 0) !== bodies.cell[slot]) roster.refreshGround(slot);
      if (!arrives) return;
      left -= gap;
      agent.step = undefined;
      board.update(agent);
      if (agent.steering && !agent.knockback && this.takeLink(agent, facts, agent.steering, true)) return;
    }
  }

  /** How far the unit may go in this tick. */
  private paceOf(agent: Agent): number {
    const { roster, clock } = this.parts;
    const { slot, step, knockback, steering, profile } = agent;
    const stride = Math.min(roster.bodies.stride[slot], roster.bodies.paceLimit[slot]);
    if (knockback) {
      const gap = step ? distance(roster.positionOf(agent), profile.centreOf(step.to)) : 0;
      const { x, y } = wholeCellsOf(knockback);
      return (gap + Math.abs(x) + Math.abs(y)) / knockback.ticks;
    }
    if (agent.crossing || steering?.waits) return 0;
    const share = Math.min(1, steering ? lengthOf(steering.x, steering.y) : 1) || 1;
    return share * stride || (step ? clock.perTick(TILES.finishingSpeed) : 0);
  }

  private startStep(agent: Agent, facts: Facts): void {
    const { roster, progress } = this.parts;
    const { slot, knockback, steering, path } = agent;
    const isWalking = roster.bodies.mode[slot] === WALKING;
    if (knockback) this.stumble(agent, knockback);
    else if (steering && !agent.paused) {
      if (!this.takeLink(agent, facts, steering)) this.stepTowards(agent, steering);
    } else if (this.rightOfWay.byLink.delete(slot)) this.leaveByLink(agent, facts);
    else if (!path || !isWalking) this.stepTo(agent, this.rightOfWay.grantOf(agent));
    // A review that is overdue is waiting for the unit to stand on a centre.
    else if (!progress.isDue(slot)) this.walk(agent, path, facts);
  }

  private leaveByLink(agent: Agent, facts: Facts): void {
    this.parts.progress.noteDetour(agent);
    this.takeLink(agent, facts);
  }

  /** Returns whether the unit's cell has a link for it. */
  private takeLink(agent: Agent, facts: Facts, direction?: Point, entering?: boolean): boolean {
    const open = openLinkFrom(agent.profile, this.parts.roster.cellOf(agent), direction, entering);
    if (!open) return false;
    this.parts.crossings.take(agent, open, facts);
    this.board.update(agent);
    return true;
  }

  /** Returns whether the step could be started yet. */
  private stepTo(agent: Agent, to: number): boolean {
    const from = this.parts.roster.cellOf(agent);
    if (to < 0 || !this.board.canStep(agent.slot, to) || !isLegalStep(agent.profile.grid, from, to))
      return false;
    agent.step = { from, to };
    this.board.update(agent);
    return true;
  }

  /** Returns the step, if one could be started. */
  private stepTowards(agent: Agent, direction: Point): Point | undefined {
    const { roster } = this.parts;
    const { profile, slot } = agent;
    const { width } = profile.grid;
    const { headingX, headingY } = roster.bodies;
    const from = roster.cellOf(agent);
    const body = {
      ...roster.positionOf(agent),
      radius: agent.radius,
      headingX: headingX[slot],
      headingY: headingY[slot],
    };
    const ground = steerGroundOf(agent, (cell) => this.occupancy.blockersAt(agent, cell).length > 0);
    const step = chooseTileStep(ground, body, direction);
    if (!agent.knockback) this.face(slot, body.headingX, body.headingY);
    agent.step = step && { from, to: from + step.y * width + step.x };
    this.board.update(agent);
    return step;
  }

  /** A knock-back goes by whole cells, and ends at the first ledge, wall or unit. */
  private stumble(agent: Agent, knockback: Knockback): void {
    if (this.ledgeAhead(agent, knockback)) return;
    const cells = wholeCellsOf(knockback);
    const step = this.stepTowards(agent, cells);
    const [ahead] = axesOf(cells);
    if (!step && ahead) this.bump(agent, ahead);
    knockback.x = step ? (cells.x - step.x) / knockback.ticks : 0;
    knockback.y = step ? (cells.y - step.y) / knockback.ticks : 0;
  }

  private ledgeAhead(agent: Agent, knockback: Knockback): OpenLink | undefined {
    if (agent.step) return undefined;
    return openLinkFrom(agent.profile, this.parts.roster.cellOf(agent), wholeCellsOf(knockback));
  }

  private bump(agent: Agent, { x, y }: Point): void {
    const { roster, pushes } = this.parts;
    const { grid } = agent.profile;
    const from = roster.cellOf(agent);
    const to = from + y * grid.width + x;
    const others = isLegalStep(grid, from, to) ? this.occupancy.blockersAt(agent, to) : [];
    if (others.length > 0) pushes.stopAtUnit(agent, Math.min(...others.map(({ id }) => id)));
    else pushes.meetWall(agent, roster.positionOf(agent), { x, y });
  }

  /** Only starting a step uses any of it up, so what is left is spread over the ticks that are. */
  private countDown(agent: Agent, knockback: Knockback): void {
    const ledge = this.ledgeAhead(agent, knockback);
    const spread = knockback.ticks / Math.max(1, knockback.ticks - 1);
    knockback.x *= spread;
    knockback.y *= spread;
    this.parts.pushes.countDown(agent, ledge);
  }

  private walk(agent: Agent, path: Path, facts: Facts): void {
    const { navigator, choices } = this;
    const intent = choices.intentOf(agent, facts);
    if (!intent || (intent.next === -1 && navigator.isAtEnd(agent, path))) return;
    const from = navigator.anchorOf(agent);
    const to = this.rightOfWay.grantOf(agent);
    if (intent.next === -1 && to < 0) navigator.atLinks.push(agent.id);
    if (!this.stepTo(agent, to)) {
      // An edit may have closed the way since the path was checked.
      if (to >= 0 && !isLegalStep(agent.profile.grid, from, to)) forgetChoices(agent);
      return;
    }
    const isOnPath = to === intent.next;
    intent.isAstray = !isOnPath && !intent.choices?.onward.includes(to);
    creditStep(this.parts.roster.bodies, agent, intent);
    navigator.splice(agent, path, Number(isOnPath), isOnPath ? [] : [from]);
    forgetChoices(agent);
    if (choices.intentOf(agent, facts) && !isOnPath) choices.lookRound(agent, intent, facts);
    this.board.wishes[agent.slot] = intent.next ?? -1;
  }

  private review(agent: Agent, path: Path, facts: Facts): void {
    const { navigator } = this;
    const { bodies } = this.parts.roster;
    const { slot } = agent;
    const { x, y, aimX, aimY, beyond, remaining } = bodies;
    remaining[slot] = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]) + beyond[slot];
    const moved = lengthOf(bodies.vx[slot], bodies.vy[slot]);
    // Ground lost is not set against ground gained, so that going to and fro uses a journey up.
    noteHeadway(bodies, slot, agent.intent?.isAstray ? 0 : moved);
    if (agent.step || beyond[slot] > 0 || !navigator.isAtEnd(agent, path)) return;
    bodies.vx[slot] = bodies.vy[slot] = 0;
    agent.intent = undefined;
    facts.arrived.push(agent.id);
  }

  private face(slot: number, x: number, y: number): void {
    const { headingX, headingY } = this.parts.roster.bodies;
    const length = lengthOf(x, y);
    headingX[slot] = x / length;
    headingY[slot] = y / length;
  }
}

/** What is left of a knock-back. */
function wholeCellsOf({ x, y, ticks }: Knockback): Point {
  const whole = (length: number): number => Math.sign(length) * Math.round(Math.abs(length)) + 0;
  return { x: whole(x * ticks), y: whole(y * ticks) };
}
