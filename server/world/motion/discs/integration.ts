import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { ASLEEP, DRIVEN, WALKING, YIELDING } from "../../bodies/bodies.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { noteHeadway, PROGRESS } from "../../routing/progress.js";
import { holdToSpeed, holdToWalls } from "./bounds.js";
import type { Contacts } from "./contacts.js";
import { shareClearOfSolids } from "./solids.js";
import { CROWD } from "./tuning.js";

const ROUNDING = 1e-6;

/** Takes the steps, one unit after another. Walls, enemies and units that hold have the last word. */
export class Integration {
  private readonly step: Point = { x: 0.5, y: 0.5 };
  private readonly lookTicks: number;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly contacts: Contacts,
  ) {
    this.lookTicks = clock.ticksIn(CROWD.lookSeconds);
  }

  moveAll(facts: CrowdFacts): void {
    const { roster, step } = this;
    const { bodies, moves, profiles, neighbours } = roster;
    const { mode, end, x, y, stepX, stepY, vx, vy, mask, team, stride } = bodies;
    const { facesSolid } = this.contacts;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < YIELDING) continue;
      const profile = profiles[bodies.profile[slot]];
      const isDriven = mode[slot] === DRIVEN;
      const wasMoving = vx[slot] !== 0 || vy[slot] !== 0;
      step.x = stepX[slot];
      step.y = stepY[slot];
      if (!isDriven) {
        // With four directions, even jostling keeps to rows and columns.
        if (profile.grid.directions === 4) step[Math.abs(step.x) < Math.abs(step.y) ? "x" : "y"] = 0;
        holdToSpeed(step, stride[slot]);
      }
      vx[slot] = step.x;
      vy[slot] = step.y;
      // From a cell with no wall beside it, a step within half a cell cannot touch one.
      const isClear = mask[slot] === ALL_OPEN && 4 * (step.x * step.x + step.y * step.y) <= 1;
      // A driven step has been held to the walls by whoever gave it, unless a unit has since turned it aside.
      if (!isClear && (!isDriven || facesSolid[slot])) this.slideAlongWalls(slot);
      if (facesSolid[slot] || team[slot] !== 0) this.stopAtSolids(slot, facts);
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
      if (mode[slot] === YIELDING && stepX[slot] === 0 && stepY[slot] === 0) {
        mode[slot] = ASLEEP;
        if (wasMoving) facts.settled.push(bodies.id[slot]);
      }
      if (mode[slot] === WALKING) this.review(slot, facts);
      if (wasMoving || mode[slot] !== ASLEEP) moves.add(slot);
    }
  }

  private slideAlongWalls(slot: number): void {
    const { step } = this;
    const { vx, vy, stride, boundary, id } = this.roster.bodies;
    const squared = vx[slot] * vx[slot] + vy[slot] * vy[slot];
    if (squared === 0) return;
    step.x = vx[slot];
    step.y = vy[slot];
    holdToWalls(this.roster, slot, step);
    // Being set clear of a corner adds to a step; half a step never comes to too much.
    if (step.x * step.x + step.y * step.y > CROWD.fastest * Math.max(squared, stride[slot] * stride[slot])) {
      step.x = vx[slot] / 2;
      step.y = vy[slot] / 2;
      holdToWalls(this.roster, slot, step);
    }
    // One that a wall holds back checks, when it looks ahead, that its aim is still in sight.
    const isHeldBack = step.x * vx[slot] + step.y * vy[slot] < PROGRESS.slowShare * squared;
    if (isHeldBack && ((id[slot] + this.clock.tick) | 0) % this.lookTicks === 0) boundary[slot] = Infinity;
    vx[slot] = step.x;
    vy[slot] = step.y;
  }

  private stopAtSolids(slot: number, facts: CrowdFacts): void {
    const { roster, contacts } = this;
    const { vx, vy, mode, id } = roster.bodies;
    const share = shareClearOfSolids(roster, contacts.facesSolid, slot);
    if (share === 1) return;
    if (mode[slot] === DRIVEN) facts.stopped.push(id[slot]);
    vx[slot] *= share;
    vy[slot] *= share;
    // Part of a step that rounded a corner may end in it.
    this.slideAlongWalls(slot);
    if (shareClearOfSolids(roster, contacts.facesSolid, slot) < 1) vx[slot] = vy[slot] = 0;
  }

  private review(slot: number, facts: CrowdFacts): void {
    const { bodies } = this.roster;
    const { x, y, vx, vy, aimX, aimY, beyond } = bodies;
    const toAim = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]);
    noteHeadway(bodies, slot, bodies.remaining[slot] - beyond[slot] - toAim);
    if (beyond[slot] > 0 || toAim >= ROUNDING) return;
    this.roster.neighbours.place(slot, aimX[slot], aimY[slot]);
    this.roster.refreshGround(slot);
    vx[slot] = vy[slot] = 0;
    facts.arrived.push(bodies.id[slot]);
  }
}
