import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN, slide } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { ASLEEP, DRIVEN, WALKING, YIELDING } from "../../bodies/bodies.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { noteHeadway } from "../../routing/progress.js";
import type { AgentProfile } from "../../terrain/profile.js";
import type { BroadPhase } from "./broad-phase.js";
import { shareClearOfEnemies } from "./solids.js";

/** A push may carry a unit this many strides in a tick, and being set clear of a corner this many. */
export const FASTEST_PUSH = 1.2;
const FASTEST_SLIDE = 1.45;
/** Below this share of its stride towards its aim, a walker counts as hindered. */
const HINDERED = 0.25;
/** How long impatience takes to build up fully, and to wear off. */
const IMPATIENT_SECONDS = 1.5;
const CALM_SECONDS = 1;
/** A unit held up by a wall checks this often that its aim is still in sight. */
const WALL_LOOK_SECONDS = 0.2;
/** From a cell with no wall beside it, a step this long cannot touch one. */
const CLEAR_STEP = 0.5;
const ARRIVED = 1e-6;

/** Takes the steps, one unit after another. Walls and enemies have the last word. */
export class Integration {
  private readonly point: Point = { x: 0.5, y: 0.5 };
  private readonly impatienceGain: number;
  private readonly impatienceLoss: number;
  private readonly wallLookTicks: number;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly broadPhase: BroadPhase,
  ) {
    this.impatienceGain = 1 / clock.ticksIn(IMPATIENT_SECONDS);
    this.impatienceLoss = 1 / clock.ticksIn(CALM_SECONDS);
    this.wallLookTicks = clock.ticksIn(WALL_LOOK_SECONDS);
  }

  moveAll(facts: CrowdFacts): void {
    const { bodies, moves } = this.roster;
    const { mode, end, stepX, stepY, vx, vy } = bodies;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < YIELDING) continue;
      const wasMoving = vx[slot] !== 0 || vy[slot] !== 0;
      this.move(slot, facts);
      if (mode[slot] === WALKING) this.review(slot, facts);
      else if (mode[slot] === YIELDING && stepX[slot] === 0 && stepY[slot] === 0) {
        mode[slot] = ASLEEP;
        if (wasMoving) facts.settled.push(bodies.id[slot]);
      }
      if (wasMoving || mode[slot] !== ASLEEP) moves.add(slot);
    }
  }

  private move(slot: number, facts: CrowdFacts): void {
    const { bodies, profiles, neighbours } = this.roster;
    const { x, y, vx, vy } = bodies;
    const profile = profiles[bodies.profile[slot]];
    vx[slot] = bodies.stepX[slot];
    vy[slot] = bodies.stepY[slot];
    // A driven step has been held to the walls by whoever gave it.
    if (bodies.mode[slot] !== DRIVEN) this.holdToSpeedAndWalls(slot, profile);
    if (bodies.hasRelations && bodies.team[slot] !== 0) this.stopAtEnemies(slot, profile, facts);
    const toX = x[slot] + vx[slot];
    const toY = y[slot] + vy[slot];
    if (profile.size === 1 && (toX | 0) === (x[slot] | 0) && (toY | 0) === (y[slot] | 0)) {
      // Still in the same cell, so neither the index nor the ground has changed.
      x[slot] = toX;
      y[slot] = toY;
      return;
    }
    neighbours.place(slot, toX, toY);
    this.roster.refreshGround(slot);
  }

  private holdToSpeedAndWalls(slot: number, profile: AgentProfile): void {
    const { vx, vy, stride, mask } = this.roster.bodies;
    // With four directions, even jostling keeps to rows and columns.
    if (profile.grid.directions === 4) (Math.abs(vx[slot]) < Math.abs(vy[slot]) ? vx : vy)[slot] = 0;
    const fastest = FASTEST_PUSH * stride[slot];
    const squared = vx[slot] * vx[slot] + vy[slot] * vy[slot];
    if (squared > fastest * fastest) {
      vx[slot] *= fastest / Math.sqrt(squared);
      vy[slot] *= fastest / Math.sqrt(squared);
    }
    if (squared > 0 && (mask[slot] !== ALL_OPEN || fastest > CLEAR_STEP))
      this.slideAlongWalls(slot, profile, FASTEST_SLIDE * stride[slot]);
  }

  private slideAlongWalls(slot: number, profile: AgentProfile, longest: number): void {
    const { point } = this;
    const { x, y, vx, vy, radius, cell, boundary } = this.roster.bodies;
    const stepX = vx[slot];
    const stepY = vy[slot];
    vx[slot] = vy[slot] = 0;
    if (profile.grid.blocked[cell[slot]]) return;
    // Being set clear of a corner adds to a step; half a step never comes to too much.
    for (let share = 1; share > 0; share -= 0.5) {
      point.x = x[slot];
      point.y = y[slot];
      slide(profile, radius[slot], point, stepX * share, stepY * share);
      if (lengthOf(point.x - x[slot], point.y - y[slot]) > longest) continue;
      vx[slot] = point.x - x[slot];
      vy[slot] = point.y - y[slot];
      break;
    }
    const heldUp = Math.abs(vx[slot] - stepX) + Math.abs(vy[slot] - stepY) > ARRIVED;
    const turn = this.roster.bodies.areSecret ? this.roster.bodies.id[slot] : slot;
    if (heldUp && (this.clock.tick + turn) % this.wallLookTicks === 0) boundary[slot] = Infinity;
  }

  private stopAtEnemies(slot: number, profile: AgentProfile, facts: CrowdFacts): void {
    const { roster, broadPhase } = this;
    const { vx, vy, mode, id, stride } = roster.bodies;
    const share = shareClearOfEnemies(roster, broadPhase.facesEnemy, slot);
    if (share === 1) return;
    if (mode[slot] === DRIVEN) facts.stopped.push(id[slot]);
    const longest = Math.max(lengthOf(vx[slot], vy[slot]), stride[slot]);
    vx[slot] *= share;
    vy[slot] *= share;
    // Part of a step that rounded a corner may end in it.
    this.slideAlongWalls(slot, profile, longest);
    if (shareClearOfEnemies(roster, broadPhase.facesEnemy, slot) < 1) vx[slot] = vy[slot] = 0;
  }

  private review(slot: number, facts: CrowdFacts): void {
    const { bodies } = this.roster;
    const { x, y, vx, vy, aimX, aimY, beyond, headingX, headingY, impatience } = bodies;
    if (beyond[slot] === 0 && Math.abs(aimX[slot] - x[slot]) + Math.abs(aimY[slot] - y[slot]) < ARRIVED) {
      this.roster.neighbours.place(slot, aimX[slot], aimY[slot]);
      this.roster.refreshGround(slot);
      vx[slot] = vy[slot] = 0;
      facts.arrived.push(bodies.id[slot]);
      return;
    }
    const toAim = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]);
    noteHeadway(bodies, slot, bodies.remaining[slot] - beyond[slot] - toAim);
    const pace = Math.min(bodies.paceLimit[slot], bodies.stride[slot]);
    const hindered =
      vx[slot] * headingX[slot] + vy[slot] * headingY[slot] < HINDERED * pace && !bodies.waits[slot];
    if (hindered) impatience[slot] = Math.min(1, impatience[slot] + this.impatienceGain);
    else if (impatience[slot] > 0) impatience[slot] = Math.max(0, impatience[slot] - this.impatienceLoss);
  }
}
