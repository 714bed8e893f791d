import { STEP_BITS } from "../../../shared/steer.js";
import { ALL_OPEN } from "../../../shared/walls.js";
import type { Grid } from "../../grid/grid.js";
import { STEP_X, STEP_Y, stepMask } from "../../grid/steps.js";
import { CellMap } from "../base/cell-map.js";

/** Small whole lengths for a straight and a diagonal step, so that plain lists can order the flood. */
const STRAIGHT = 5;
const DIAGONAL = 7;
/** The steps within a right angle of the first direction, twice over. Any other leads to a cell that is nearer. */
const ONWARD = 0xc7c7;

/**
 * The cells round a start, taken nearest first by walking distance, and only as far as they are wanted. It crosses no
 * one-way fence, so its ways lead back too.
 */
export class Flood {
  /** The walking distance to the last cell taken. */
  radius = 0;
  /** For each cell taken: its length times 8, plus the direction of the step into it. */
  private readonly taken = new CellMap();
  /** By length: cells times 8, plus the direction likewise. */
  private readonly frontier: number[][];
  private length = 0;

  constructor(
    private readonly grid: Grid,
    readonly start: number,
    private readonly admits?: (cell: number) => boolean,
  ) {
    this.frontier = [[start * 8]];
  }

  get size(): number {
    return this.taken.size;
  }

  has(cell: number): boolean {
    return this.taken.get(cell) >= 0;
  }

  /** The walking distance to a cell that has been taken. */
  distanceTo(cell: number): number {
    return (this.taken.get(cell) >> 3) / STRAIGHT;
  }

  /** The next cell on the way back to the start. */
  parentOf(cell: number): number {
    const direction = this.taken.get(cell) & 7;
    return cell - STEP_Y[direction] * this.grid.width - STEP_X[direction];
  }

  /** Whether the cells along the line to one can be walked, both ways. No walk to it is then shorter. */
  isStraightWalk(to: number): boolean {
    const { steps, stepsBack, width, directions } = this.grid;
    const across = (to % width) - (this.start % width);
    const down = Math.floor(to / width) - Math.floor(this.start / width);
    const count =
      directions === 4 ? Math.abs(across) + Math.abs(down) : Math.max(Math.abs(across), Math.abs(down));
    for (let step = 1, x = 0, y = 0; step <= count; step++) {
      const nextX = Math.round((across * step) / count);
      const nextY =
        directions === 4 ? Math.sign(down) * (step - Math.abs(nextX)) : Math.round((down * step) / count);
      const cell = this.start + y * width + x;
      if (!(steps[cell] & stepsBack[cell] & STEP_BITS[3 * (nextY - y) + nextX - x + 4])) return false;
      [x, y] = [nextX, nextY];
    }
    return true;
  }

  /** The next nearest cell, or -1 once there is none. */
  take(): number {
    for (; this.length < this.frontier.length; this.length++) {
      const entries = this.frontier[this.length];
      while (entries?.length) {
        const entry = entries.pop() as number;
        const cell = entry >> 3;
        if (this.has(cell) || (cell !== this.start && this.admits?.(cell) === false)) continue;
        this.taken.set(cell, this.length * 8 + (entry & 7));
        this.radius = this.length / STRAIGHT;
        this.spreadFrom(cell, cell === this.start ? ALL_OPEN : ONWARD >> (8 - (entry & 7)));
        return cell;
      }
    }
    return -1;
  }

  private spreadFrom(cell: number, onward: number): void {
    const { steps, stepsBack, width, directions } = this.grid;
    const legal = steps[cell] & stepsBack[cell] & stepMask(directions) & onward;
    for (let direction = 0; direction < 8; direction++) {
      const next = cell + STEP_Y[direction] * width + STEP_X[direction];
      if (!(legal & (1 << direction)) || this.has(next)) continue;
      const length = this.length + (direction & 1 ? DIAGONAL : STRAIGHT);
      this.frontier[length] ??= [];
      this.frontier[length].push(next * 8 + direction);
    }
  }
}
