import type { Grid } from "../../grid/grid.js";
import { STEP_X, STEP_Y } from "../../grid/steps.js";

/** Small whole lengths for a straight and a diagonal step, so that plain lists can order the flood. */
const STRAIGHT = 5;
const DIAGONAL = 7;

/**
 * The cells round a start, taken nearest first by walking distance, and only as far as they are wanted. It crosses no
 * one-way fence, so its ways lead back too.
 */
export class Flood {
  /** The walking distance to the last cell taken. */
  radius = 0;
  /** For each cell taken: its length times 8, plus the direction of the step into it. */
  private readonly taken = new Map<number, number>();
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
    return this.taken.has(cell);
  }

  /** The walking distance to a cell that has been taken. */
  distanceTo(cell: number): number {
    return ((this.taken.get(cell) as number) >> 3) / STRAIGHT;
  }

  /** The next cell on the way back to the start. */
  parentOf(cell: number): number {
    const direction = (this.taken.get(cell) as number) & 7;
    return cell - STEP_Y[direction] * this.grid.width - STEP_X[direction];
  }

  /** The next nearest cell, or -1 once there is none. */
  take(): number {
    for (; this.length < this.frontier.length; this.length++) {
      const entries = this.frontier[this.length];
      while (entries?.length) {
        const entry = entries.pop() as number;
        const cell = entry >> 3;
        if (this.taken.has(cell) || (cell !== this.start && this.admits?.(cell) === false)) continue;
        this.taken.set(cell, this.length * 8 + (entry & 7));
        this.radius = this.length / STRAIGHT;
        this.spreadFrom(cell);
        return cell;
      }
    }
    return -1;
  }

  private spreadFrom(cell: number): void {
    const { steps, stepsBack, width, directions } = this.grid;
    for (let direction = 0; direction < 8; direction += 8 / directions) {
      const next = cell + STEP_Y[direction] * width + STEP_X[direction];
      if (!(steps[cell] & stepsBack[cell] & (1 << direction)) || this.taken.has(next)) continue;
      const length = this.length + (direction & 1 ? DIAGONAL : STRAIGHT);
      this.frontier[length] ??= [];
      this.frontier[length].push(next * 8 + direction);
    }
  }
}
