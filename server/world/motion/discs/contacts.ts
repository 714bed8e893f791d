import { ALL_OPEN } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { distance, lengthOf, nearestInRect, positivePart } from "../../base/geometry.js";
import { ASLEEP, DRIVEN, isStanding, WALKING, YIELDING } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import type { BroadPhase } from "./broad-phase.js";
import type { Constraints } from "./constraints.js";
import { Mobility } from "./mobility.js";
import { passesThrough } from "./passing.js";
import { bytes } from "./scratch.js";
import { CROWD } from "./tuning.js";

const ROUNDING = 1e-6;

const SCRATCH = { facesSolid: bytes(), isNoted: bytes() };

/** Turns each pair of units that may touch into a constraint: who gives way to whom, and by how much. */
export class Contacts {
  /** 1 for each unit that may be near one that it cannot push. */
  facesSolid: Uint8Array = new Uint8Array(0);
  /** 1 for each walker that has been reported obstructed in this tick, and each idle unit that is pressed. */
  private isNoted: Uint8Array = new Uint8Array(0);
  private readonly mobility: Mobility;
  private readonly spring: number;

  constructor(
    clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly constraints: Constraints,
  ) {
    this.mobility = new Mobility(clock, roster.bodies);
    this.spring = Math.min(1, clock.perTick(1 / CROWD.springSeconds));
  }

  gather({ pairs, pairsEnd }: BroadPhase, facts: Facts): void {
    const { bodies } = this.roster;
    const { x, y, stepX, stepY, radius, mask, squeeze, mode, awakeUntil, end, hasRelations } = bodies;
    const { constraints, spring } = this;
    this.facesSolid = SCRATCH.facesSolid.zeros(end);
    this.isNoted = SCRATCH.isNoted.zeros(end);
    this.mobility.update();
    this.constraints.clear(pairsEnd / 2);
    for (let index = 0; index < pairsEnd; index += 2) {
      const a = pairs[index];
      const b = pairs[index + 1];
      const dx = x[b] - x[a] + bodies.tieBreak(a, b);
      const dy = y[b] - y[a];
      const apart = Math.sqrt(dx * dx + dy * dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[a] + radius[b];
      const gap = apart - reach;
      if (
        mode[a] !== WALKING ||
        mode[b] !== WALKING ||
        (hasRelations && (bodies.isSolidTo(a, b) || bodies.isSolidTo(b, a)))
      ) {
        this.meet(a, b, towardsX, towardsY, gap, facts);
        continue;
      }
      if (((mask[a] !== ALL_OPEN && mask[b] !== ALL_OPEN) || squeeze[a] + squeeze[b] > 0) && this.pass(a, b))
        continue;
      // Two walking friends are soft: they spring apart gently, and are rigid only once they have given all they can.
      const share = this.mobility.shareOf(a, b, towardsX, towardsY);
      const push = positivePart(-gap) * spring;
      stepX[a] -= towardsX * push * share;
      stepY[a] -= towardsY * push * share;
      stepX[b] += towardsX * push * (1 - share);
      stepY[b] += towardsY * push * (1 - share);
      constraints.add(a, b, towardsX, towardsY, gap + CROWD.give * reach, share);
    }
    // A unit with no order has a time by which it must rest.
    for (let slot = 0; slot < end; slot++)
      if (mode[slot] >= YIELDING && awakeUntil[slot] < Infinity) this.keepOffSite(slot);
  }

  /** For any pair but two walking friends. */
  private meet(a: number, b: number, towardsX: number, towardsY: number, gap: number, facts: Facts): void {
    const { bodies } = this.roster;
    const { mode, radius } = bodies;
    this.wake(a, b);
    this.wake(b, a);
    if (this.pass(a, b)) return;
    const room = gap > -CROWD.restingOverlap * (radius[a] + radius[b]) ? Math.max(0, gap) : gap;
    const stopsA = isStanding(mode[b]) || bodies.isSolidTo(a, b);
    const stopsB = isStanding(mode[a]) || bodies.isSolidTo(b, a);
    if (stopsA) this.stop(a, b, towardsX, towardsY, room, facts);
    if (stopsB) this.stop(b, a, -towardsX, -towardsY, room, facts);
    if (stopsA || stopsB) return;
    if (!this.mobility.moves(a) && !this.mobility.moves(b)) return;
    const share = this.mobility.shareOf(a, b, towardsX, towardsY);
    if (mode[a] === YIELDING && share > 0) this.makeWay(a, b, towardsX, towardsY, room, share);
    if (mode[b] === YIELDING && share < 1) this.makeWay(b, a, -towardsX, -towardsY, room, 1 - share);
    this.constraints.add(a, b, towardsX, towardsY, room, share);
  }

  private pass(a: number, b: number): boolean {
    return passesThrough(this.roster, a, b) || passesThrough(this.roster, b, a);
  }

  /** An idle unit steps sideways out of a walker's line, or it would be carried along. Among the idle it drifts on. */
  private makeWay(
    slot: number,
    other: number,
    towardsX: number,
    towardsY: number,
    room: number,
    share: number,
  ): void {
    const { stepX, stepY, vx, vy, mode } = this.roster.bodies;
    if (mode[other] < WALKING) {
      if (room >= 0 || this.isNoted[slot]) return;
      this.isNoted[slot] = 1;
      stepX[slot] += vx[slot] * CROWD.momentum;
      stepY[slot] += vy[slot] * CROWD.momentum;
      return;
    }
    const closing = -(stepX[other] * towardsX + stepY[other] * towardsY);
    if (closing <= Math.max(0, room / 2)) return;
    const side = towardsY * stepX[other] - towardsX * stepY[other] > 0 ? share : -share;
    const scale = (side * closing) / lengthOf(stepX[other], stepY[other]);
    stepX[slot] += stepY[other] * scale;
    stepY[slot] -= stepX[other] * scale;
  }

  /** Keeps a unit off one that it cannot push: one that stands its ground, an enemy, or its target. */
  private stop(
    slot: number,
    other: number,
    towardsX: number,
    towardsY: number,
    room: number,
    facts: Facts,
  ): void {
    const { bodies } = this.roster;
    const { stepX, stepY, vx, vy, mode, id } = bodies;
    if (mode[slot] < WALKING && !this.mobility.moves(slot)) return;
    const isTarget = bodies.target[slot] === id[other] && mode[slot] !== DRIVEN;
    // One that is under way need only go no deeper. Forced out of several at once, it could be wedged among them.
    let allowed = mode[slot] >= WALKING && !isTarget ? Math.max(0, room) : room;
    // A follower keeps pace with a friend that walks off, and backs away from one that comes at it.
    if (isTarget && !bodies.areEnemies(slot, other)) allowed += vx[other] * towardsX + vy[other] * towardsY;
    // Enemies that both walk share the room between them.
    else if (!isTarget && mode[slot] === WALKING && mode[other] === WALKING) allowed /= 2;
    this.constraints.add(slot, other, towardsX, towardsY, allowed);
    this.facesSolid[slot] = 1;
    if (isTarget || mode[slot] < WALKING || this.isNoted[slot]) return;
    if (stepX[slot] * towardsX + stepY[slot] * towardsY <= Math.max(0, allowed) + ROUNDING) return;
    this.isNoted[slot] = 1;
    if (mode[slot] === WALKING) facts.obstructed.push(id[slot]);
    else facts.stopped.set(id[slot], id[other]);
  }

  /** A unit that has arrived stays off the site that it approached, or that could not be built on. */
  private keepOffSite(slot: number): void {
    const agent = this.roster.inSlot[slot];
    const zone = agent.rest?.zone;
    if (!zone?.clearance) return;
    const position = this.roster.positionOf(agent);
    const { x, y } = nearestInRect(position, zone);
    const away = distance(position, { x, y });
    if (away > 0)
      this.constraints.add(
        slot,
        slot,
        (x - position.x) / away,
        (y - position.y) / away,
        away - zone.clearance,
      );
  }

  /** A woken unit inherits its waker's deadline, so a disturbance cannot keep itself alive. */
  private wake(slot: number, waker: number): void {
    const { mode, awakeUntil, stepX, stepY } = this.roster.bodies;
    if (mode[slot] >= WALKING || isStanding(mode[slot]) || mode[waker] < YIELDING) return;
    const until = mode[waker] >= WALKING ? this.roster.settlesBy(waker) : awakeUntil[waker];
    awakeUntil[slot] = Math.max(awakeUntil[slot], until);
    this.mobility.updateIdle(slot);
    if (mode[slot] !== ASLEEP) return;
    mode[slot] = YIELDING;
    stepX[slot] = stepY[slot] = 0;
    // Its other neighbours at rest were left out of this tick's pairs.
    this.facesSolid[slot] = 1;
  }
}
