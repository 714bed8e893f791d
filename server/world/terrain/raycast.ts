import type { Point } from "../../../shared/space.js";
import {
  ALL_OPEN,
  EAST,
  NORTH,
  NORTH_EAST,
  NORTH_WEST,
  SOUTH,
  SOUTH_EAST,
  SOUTH_WEST,
  WEST,
  withoutPosts,
} from "../../../shared/walls.js";
import { BLOCK } from "./plain-blocks.js";
import type { AgentProfile } from "./profile.js";

/** A disc may brush a corner this deeply and still count as passing, since it slides round. */
const BRUSH = 0.005;
const ROUNDING = 1e-9;

/** Sweeps a unit's disc along a straight line. The results of the last sweep stay in its fields. */
export class Raycast {
  /** How far the disc got. */
  reached = 0;
  /** The line's length plus the penalties under the disc's centre, in straight steps. */
  cost = 0;
  /** The highest penalty under its centre. */
  dearest = 0;

  private readonly from: Point = { x: 0.5, y: 0.5 };
  private readonly direction: Point = { x: 0.5, y: 0.5 };
  private length = 0;
  private clearance = 0;

  /** Whether the disc gets there without meeting a wall or a penalty above `ceiling`. Both ends lie on the grid. */
  isClear(profile: AgentProfile, radius: number, from: Point, to: Point, ceiling: number): boolean {
    const { steps, penalty, blocked, fenced, width } = profile.grid;
    this.aim(profile, radius, from, to);
    const { length } = this;
    const { x: fromX, y: fromY } = this.from;
    const { x: directionX, y: directionY } = this.direction;
    const plainRun = length > 2 * BLOCK ? profile.plainBlocks.plainRun(this.from, this.direction, length) : 0;
    const start = Math.max(0, plainRun - 1);
    const columnStep = directionX < 0 ? -1 : 1;
    const rowStep = directionY < 0 ? -1 : 1;
    const perColumn = 1 / Math.abs(directionX);
    const perRow = 1 / Math.abs(directionY);
    let column = (fromX + directionX * start) | 0;
    let row = (fromY + directionY * start) | 0;
    let nextColumnAt = (directionX < 0 ? fromX - column : column + 1 - fromX) * perColumn;
    let nextRowAt = (directionY < 0 ? fromY - row : row + 1 - fromY) * perRow;
    let penalties = 0;
    let dearest = 0;

    for (let enteredAt = start; ; ) {
      const cell = row * width + column;
      const leftAt = Math.min(nextColumnAt, nextRowAt, length);
      const mask = steps[cell];
      const paid = penalty[cell];
      // A cell touched only at its corner is not entered, just as on a diagonal step.
      if (paid > 0 && leftAt - enteredAt > ROUNDING) {
        penalties += paid * (leftAt - enteredAt);
        if (paid > dearest) dearest = paid;
      }
      const isStopped =
        mask !== ALL_OPEN &&
        (blocked[cell] ||
          this.hitsCorner(column, row, fenced ? withoutPosts(profile.stepsIn(cell)) : mask) ||
          (fenced !== undefined && this.hitsSide(mask, nextColumnAt, nextRowAt)));
      if (isStopped || dearest > ceiling) {
        this.reached = leftAt;
        return false;
      }
      if (leftAt >= length - ROUNDING) break;
      enteredAt = leftAt;
      if (nextColumnAt < nextRowAt) {
        column += columnStep;
        nextColumnAt += perColumn;
      } else {
        row += rowStep;
        nextRowAt += perRow;
      }
    }
    this.reached = length;
    this.cost = length + penalties / 10;
    this.dearest = dearest;
    return true;
  }

  private aim({ inset }: AgentProfile, radius: number, from: Point, to: Point): void {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    this.from.x = from.x - inset;
    this.from.y = from.y - inset;
    this.length = Math.sqrt(dx * dx + dy * dy);
    this.direction.x = this.length > 0 ? dx / this.length : 1;
    this.direction.y = this.length > 0 ? dy / this.length : 0;
    this.clearance = Math.max(radius - inset - BRUSH, ROUNDING);
  }

  /** A line with both ends clear of walls comes nearest to a wall at one of its corners. */
  private hitsCorner(column: number, row: number, mask: number): boolean {
    return (
      (!(mask & NORTH_WEST) && this.passesNear(column, row)) ||
      (!(mask & NORTH_EAST) && this.passesNear(column + 1, row)) ||
      (!(mask & SOUTH_WEST) && this.passesNear(column, row + 1)) ||
      (!(mask & SOUTH_EAST) && this.passesNear(column + 1, row + 1))
    );
  }

  /** A wall is met in the next cell, but a fence only on the way out of this one. */
  private hitsSide(mask: number, nextColumnAt: number, nextRowAt: number): boolean {
    const { x, y } = this.direction;
    const side = nextColumnAt < nextRowAt ? (x < 0 ? WEST : EAST) : y < 0 ? NORTH : SOUTH;
    return !(mask & side) && Math.min(nextColumnAt, nextRowAt) <= this.length + ROUNDING;
  }

  private passesNear(x: number, y: number): boolean {
    const { from, direction } = this;
    const dx = x - from.x;
    const dy = y - from.y;
    const along = dx * direction.x + dy * direction.y;
    const across = dx * direction.y - dy * direction.x;
    return Math.abs(across) < this.clearance && along > 0 && along < this.length;
  }
}
