import type { Point } from "../../shared/space.js";
import { EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST } from "../grid/steps.js";

const STEP_BITS = [NORTH_WEST, NORTH, NORTH_EAST, WEST, 0, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST];

/** A searched route with a cursor that moves along it cell by cell, so only its corners are stored. */
export class Trail {
  /** The number of steps from the first cell to the last. */
  readonly steps: number;
  /** The cursor: its step, its cell, and the length of the trail after it. */
  step = 0;
  cell: number;
  column: number;
  row: number;
  remaining = 0;
  /** The length of the cursor's last move, and that move's bit in a step mask. */
  stepLength = 0;
  stepBit = 0;
  /** The highest penalty that the leg to the cursor was planned to cross. */
  ceiling = 0;

  private run = 0;
  private runX = 0;
  private runY = 0;

  constructor(
    readonly corners: Int32Array,
    private readonly width: number,
    /** The exact spot to stop on: in the last cell, or the unit's own place near it. */
    public end: Point,
  ) {
    this.cell = corners[0];
    this.column = this.cell % width;
    this.row = (this.cell / width) | 0;
    let steps = 0;
    for (let index = 1, column = this.column, row = this.row; index < corners.length; index++) {
      const nextRow = (corners[index] / width) | 0;
      const nextColumn = corners[index] - nextRow * width;
      const runSteps = Math.max(Math.abs(nextColumn - column), Math.abs(nextRow - row));
      steps += runSteps;
      this.remaining += nextColumn !== column && nextRow !== row ? runSteps * Math.SQRT2 : runSteps;
      column = nextColumn;
      row = nextRow;
    }
    this.steps = steps;
    if (steps > 0) this.enterRun(0);
  }

  get lastCell(): number {
    return this.corners[this.corners.length - 1];
  }

  forward(): void {
    if (this.cell === this.corners[this.run + 1]) this.enterRun(this.run + 1);
    this.shift(1);
  }

  moveTo(step: number): void {
    while (this.step < step) this.forward();
    while (this.step > step) {
      if (this.cell === this.corners[this.run]) this.enterRun(this.run - 1);
      this.shift(-1);
    }
  }

  /** A second cursor on the same trail, at the same step. */
  fork(): Trail {
    const copy = new Trail(this.corners, this.width, this.end);
    copy.moveTo(this.step);
    copy.ceiling = this.ceiling;
    return copy;
  }

  private shift(sign: number): void {
    this.step += sign;
    this.column += sign * this.runX;
    this.row += sign * this.runY;
    this.cell = this.row * this.width + this.column;
    this.remaining -= sign * this.stepLength;
  }

  private enterRun(run: number): void {
    const { corners, width } = this;
    this.run = run;
    this.runX = Math.sign((corners[run + 1] % width) - (corners[run] % width)) | 0;
    this.runY = Math.sign(((corners[run + 1] / width) | 0) - ((corners[run] / width) | 0)) | 0;
    this.stepLength = this.runX !== 0 && this.runY !== 0 ? Math.SQRT2 : 1;
    this.stepBit = STEP_BITS[3 * this.runY + this.runX + 4];
  }
}
