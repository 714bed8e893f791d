import type { Point } from "../../shared/space.js";
import { ASLEEP, WALKING, YIELDING } from "./bodies.js";
import type { Footing } from "./footing.js";
import { lengthOf } from "./geometry.js";
import { MoveLog } from "./move-log.js";
import type { Scene } from "./scene.js";
import type { Steering } from "./steering.js";
import { ALL_OPEN, slide } from "./walls.js";

/** A push may carry a unit this many strides in a tick, and being set clear of a corner this many. */
export const FASTEST_PUSH = 1.2;
const FASTEST_SLIDE = 1.45;
/** Below this share of its stride towards its aim, a walker counts as hindered. */
const HINDERED = 0.25;
/** How long impatience takes to build up fully, and to wear off. */
const IMPATIENT_SECONDS = 1.5;
const CALM_SECONDS = 1;
/** A unit held up by a wall checks this often that its aim is still in sight. */
const WALL_LOOK_TICKS = 4;
/** From a cell with no wall beside it, a step this long cannot touch one. */
const CLEAR_STEP = 0.5;
const ARRIVED = 1e-6;

/** Takes the steps. Walls have the last word. */
export class Motion {
  private readonly point: Point = { x: 0.5, y: 0.5 };
  private readonly moves: MoveLog;
  private readonly impatienceGain: number;
  private readonly impatienceLoss: number;

  constructor(
    private readonly scene: Scene,
    private readonly steering: Steering,
  ) {
    this.moves = new MoveLog(scene.bodies);
    this.impatienceGain = 1 / scene.ticksIn(IMPATIENT_SECONDS);
    this.impatienceLoss = 1 / scene.ticksIn(CALM_SECONDS);
  }

  moveAll(): void {
    const { moves } = this;
    const { bodies, observer } = this.scene;
    const { mode, end, stepX, stepY, vx, vy } = bodies;
    moves.clear();
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < YIELDING) continue;
      const wasMoving = vx[slot] !== 0 || vy[slot] !== 0;
      this.move(slot);
      if (mode[slot] === WALKING) this.review(slot);
      else if (stepX[slot] === 0 && stepY[slot] === 0) mode[slot] = ASLEEP;
      if (observer && (wasMoving || mode[slot] !== ASLEEP)) moves.add(slot);
    }
    observer?.moved(moves);
  }

  private move(slot: number): void {
    const { bodies, footings, neighbours } = this.scene;
    const { x, y, vx, vy, cell } = bodies;
    const footing = footings.all[bodies.footing[slot]];
    const stride = bodies.stride[slot] * (footing.classMap ? footing.classMap.speedAt(cell[slot]) : 1);
    const fastest = FASTEST_PUSH * stride;
    vx[slot] = bodies.stepX[slot];
    vy[slot] = bodies.stepY[slot];
    const squared = vx[slot] * vx[slot] + vy[slot] * vy[slot];
    if (squared > fastest * fastest) {
      vx[slot] *= fastest / Math.sqrt(squared);
      vy[slot] *= fastest / Math.sqrt(squared);
    }
    if (squared > 0 && (bodies.mask[slot] !== ALL_OPEN || fastest > CLEAR_STEP))
      this.slideAlongWalls(slot, footing, stride);
    const toX = x[slot] + vx[slot];
    const toY = y[slot] + vy[slot];
    if (footing.size === 1 && ((toX ^ x[slot]) | (toY ^ y[slot])) === 0) {
      // Still in the same cell, so neither the index nor the ground has changed.
      x[slot] = toX;
      y[slot] = toY;
      return;
    }
    neighbours.place(slot, toX, toY);
    this.scene.refreshGround(slot);
  }

  private slideAlongWalls(slot: number, footing: Footing, stride: number): void {
    const { point } = this;
    const { x, y, vx, vy, radius, cell, boundary } = this.scene.bodies;
    const stepX = vx[slot];
    const stepY = vy[slot];
    vx[slot] = vy[slot] = 0;
    if (footing.grid.blocked[cell[slot]]) return;
    // Being set clear of a corner adds to a step; half a step never comes to too much.
    for (let share = 1; share > 0; share -= 0.5) {
      point.x = x[slot];
      point.y = y[slot];
      slide(footing, radius[slot], point, stepX * share, stepY * share);
      if (lengthOf(point.x - x[slot], point.y - y[slot]) > FASTEST_SLIDE * stride) continue;
      vx[slot] = point.x - x[slot];
      vy[slot] = point.y - y[slot];
      break;
    }
    const heldUp = Math.abs(vx[slot] - stepX) + Math.abs(vy[slot] - stepY) > ARRIVED;
    if (heldUp && (this.scene.tick + slot) % WALL_LOOK_TICKS === 0) boundary[slot] = Number.POSITIVE_INFINITY;
  }

  private review(slot: number): void {
    const { x, y, vx, vy, aimX, aimY, beyond, headingX, headingY, stride, impatience } = this.scene.bodies;
    if (beyond[slot] === 0 && Math.abs(aimX[slot] - x[slot]) + Math.abs(aimY[slot] - y[slot]) < ARRIVED) {
      this.arrive(slot);
      return;
    }
    const hindered = vx[slot] * headingX[slot] + vy[slot] * headingY[slot] < HINDERED * stride[slot];
    if (hindered) impatience[slot] = Math.min(1, impatience[slot] + this.impatienceGain);
    else if (impatience[slot] > 0) impatience[slot] = Math.max(0, impatience[slot] - this.impatienceLoss);
  }

  private arrive(slot: number): void {
    const { bodies, neighbours } = this.scene;
    const unit = this.scene.unitIn(slot);
    neighbours.place(slot, bodies.aimX[slot], bodies.aimY[slot]);
    this.scene.refreshGround(slot);
    bodies.vx[slot] = bodies.vy[slot] = 0;
    this.steering.halt(unit);
    unit.task?.reachedEnd();
  }
}
