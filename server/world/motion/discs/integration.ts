import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { ASLEEP, DRIVEN, WALKING, YIELDING } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { noteHeadway, PROGRESS } from "../../routing/progress.js";
import { holdToSpeed, holdToWalls } from "./bounds.js";
import type { Constraints } from "./constraints.js";
import type { Contacts } from "./contacts.js";
import { outrunsAwareness, shareClearOfSolids } from "./solids.js";
import { CROWD } from "./tuning.js";

/** From a cell with no wall beside it, a step this long cannot touch one. */
const CLEAR_STEP = 0.5;
const ROUNDING = 1e-6;

/** Takes the steps, one unit after another. Walls, enemies and units that hold have the last word. */
export class Integration {
  /** The step of the unit in hand. */
  private readonly step: Point = { x: 0.5, y: 0.5 };
  private readonly met = { id: 0 };
  private readonly lookTicks: number;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly contacts: Contacts,
    private readonly constraints: Constraints,
  ) {
    this.lookTicks = clock.ticksIn(CROWD.lookSeconds);
  }

  /** The solver must know where walls stop a walker, or it would let the next walk into it. */
  holdStepsToWalls(): void {
    const { mode, end, mask, stepX, stepY, boundary, id } = this.roster.bodies;
    const { step } = this;
    for (let slot = 0; slot < end; slot++) {
      if (mask[slot] === ALL_OPEN || mode[slot] !== WALKING) continue;
      const squared = stepX[slot] * stepX[slot] + stepY[slot] * stepY[slot];
      step.x = stepX[slot];
      step.y = stepY[slot];
      this.slideAlongWalls(slot);
      // One that a wall holds back checks every so often that its aim is still in sight.
      const isHeldBack = step.x * stepX[slot] + step.y * stepY[slot] < PROGRESS.slowShare * squared;
      if (isHeldBack && ((id[slot] + this.clock.tick) | 0) % this.lookTicks === 0) boundary[slot] = Infinity;
      stepX[slot] = step.x;
      stepY[slot] = step.y;
    }
  }

  moveAll(facts: Facts): void {
    const { roster } = this;
    const { bodies, profiles, neighbours } = roster;
    const { mode, end, x, y, stepX, stepY, vx, vy, mask, team, stride } = bodies;
    const { isConstrained } = this.constraints;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < YIELDING) continue;
      const profile = profiles[bodies.profile[slot]];
      const wasMoving = vx[slot] !== 0 || vy[slot] !== 0;
      vx[slot] = stepX[slot];
      vy[slot] = stepY[slot];
      const squared = vx[slot] * vx[slot] + vy[slot] * vy[slot];
      const fastest = Math.min(CLEAR_STEP, CROWD.fastest * stride[slot]);
      // Most steps are within their bounds as they stand.
      const isInDoubt = (isConstrained[slot] & +(mask[slot] !== ALL_OPEN)) | +(squared > fastest * fastest);
      const outruns = team[slot] !== 0 && outrunsAwareness(bodies, slot, Math.sqrt(squared));
      if (isInDoubt || outruns || this.contacts.facesSolid[slot] || profile.grid.directions === 4)
        this.bound(slot, profile.grid.directions === 4, facts);
      const toX = x[slot] + vx[slot];
      const toY = y[slot] + vy[slot];
      if (profile.size === 1 && (toX | 0) === (x[slot] | 0) && (toY | 0) === (y[slot] | 0)) {
        // Still in the same cell, so neither the index nor the ground has changed.
        x[slot] = toX;
        y[slot] = toY;
      } else {
        neighbours.place(slot, toX, toY);
        roster.refreshGround(slot);
      }
      if (mode[slot] !== WALKING) this.reviewOther(slot, wasMoving, facts);
    }
  }

  /** Tells the progress monitor how far each walker has got, and reports those that are there. */
  reviewWalkers(facts: Facts): void {
    const { roster } = this;
    const { bodies, moves } = roster;
    const { mode, end, x, y, vx, vy, aimX, aimY, beyond, remaining } = bodies;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) continue;
      const toAim = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]);
      noteHeadway(bodies, slot, remaining[slot] - beyond[slot] - toAim);
      if (toAim < ROUNDING && beyond[slot] === 0) {
        roster.neighbours.place(slot, aimX[slot], aimY[slot]);
        roster.refreshGround(slot);
        vx[slot] = vy[slot] = 0;
        facts.arrived.push(bodies.id[slot]);
      }
      moves.add(slot);
    }
  }

  /** For a unit that is driven or gives way. One that nothing pushes any more falls asleep. */
  private reviewOther(slot: number, wasMoving: boolean, facts: Facts): void {
    const { mode, stepX, stepY, id } = this.roster.bodies;
    if (mode[slot] === YIELDING && stepX[slot] === 0 && stepY[slot] === 0) {
      mode[slot] = ASLEEP;
      if (!wasMoving) return;
      facts.settled.push(id[slot]);
    }
    this.roster.moves.add(slot);
  }

  private bound(slot: number, isFourWay: boolean, facts: Facts): void {
    const { mode, vx, vy, mask, team, stride } = this.roster.bodies;
    const { step } = this;
    const isDriven = mode[slot] === DRIVEN;
    step.x = vx[slot];
    step.y = vy[slot];
    if (!isDriven) {
      // With four directions, even jostling keeps to rows and columns.
      if (isFourWay && Math.abs(step.x) < Math.abs(step.y)) step.x = 0;
      else if (isFourWay) step.y = 0;
      holdToSpeed(step, stride[slot]);
    }
    // A driven step, and one beside a wall, has been held to the walls already, unless it has been changed since.
    const isChanged = this.constraints.isConstrained[slot] === 1 || (isFourWay && !isDriven);
    const isLong = step.x * step.x + step.y * step.y > CLEAR_STEP * CLEAR_STEP;
    if (mask[slot] === ALL_OPEN ? isLong && (!isDriven || isChanged) : isChanged) this.slideAlongWalls(slot);
    if (this.contacts.facesSolid[slot] || team[slot] !== 0) this.stopAtSolids(slot, facts);
    if (isFourWay && !isDriven && this.contacts.facesSolid[slot]) this.sidestepIfStopped(slot, facts);
    vx[slot] = step.x;
    vy[slot] = step.y;
  }

  /** A four-way unit cannot slide round one that it grazes, so it takes the lesser axis of its step instead. */
  private sidestepIfStopped(slot: number, facts: Facts): void {
    const { stepX, stepY, stride } = this.roster.bodies;
    const { step } = this;
    const across = Math.abs(stepX[slot]);
    const down = Math.abs(stepY[slot]);
    if (Math.abs(step.x) + Math.abs(step.y) >= Math.min(across, down)) return;
    const length = Math.min(stride[slot], Math.max(across, down));
    step.x = across < down ? Math.sign(stepX[slot]) * length : 0;
    step.y = across < down ? 0 : Math.sign(stepY[slot]) * length;
    this.slideAlongWalls(slot);
    this.stopAtSolids(slot, facts);
  }

  private slideAlongWalls(slot: number): void {
    const { step } = this;
    const { x, y } = step;
    if (x === 0 && y === 0) return;
    const longest = CROWD.fastest * Math.max(lengthOf(x, y), this.roster.bodies.stride[slot]);
    holdToWalls(this.roster, slot, step);
    // Being set clear of a corner adds to a step; half a step never comes to too much.
    if (step.x * step.x + step.y * step.y <= longest * longest) return;
    step.x = x / 2;
    step.y = y / 2;
    holdToWalls(this.roster, slot, step);
  }

  private stopAtSolids(slot: number, facts: Facts): void {
    const { roster, contacts, step, met } = this;
    const { mode, id } = roster.bodies;
    const share = shareClearOfSolids(roster, contacts.facesSolid, slot, step, met);
    if (share === 1) return;
    if (mode[slot] === DRIVEN) facts.stopped.set(id[slot], met.id);
    step.x *= share;
    step.y *= share;
    // Part of a step that rounded a corner may end in it.
    this.slideAlongWalls(slot);
    if (shareClearOfSolids(roster, contacts.facesSolid, slot, step, met) < 1) step.x = step.y = 0;
  }
}
