import { PENALTY_COST, STEP_X, STEP_Y } from "../grid/steps.js";
import { stepCost } from "./costs.js";

export interface Ground {
  width: number;
  steps: Uint8Array;
  penalty: Uint8Array;
}

/** Every so many steps a traced path leaves a mark, for later ones to join it at. */
const STEPS_PER_MARK = 4;

/**
 * Follows a search's costs back to a cell where it began, whose cost is its own toll. Ties go straight on, then
 * clockwise, so a path depends on the costs and not on the order in which the search found them.
 */
export class Tracer {
  /** For cells on earlier paths: that path, and the index of its next corner. */
  private readonly marks: Map<number, { corners: number[]; next: number }> | undefined;

  constructor(
    private readonly ground: Ground,
    private readonly costAt: (cell: number) => number,
    sharesPaths = false,
  ) {
    this.marks = sharesPaths ? new Map() : undefined;
  }

  cornersFrom(start: number): number[] {
    const { width } = this.ground;
    const corners = [start];
    let cell = start;
    let heading = this.stepBack(cell, 0);
    for (let stepCount = 0; heading >= 0; stepCount++) {
      const mark = this.marks?.get(cell);
      if (mark) {
        if (cell !== corners[corners.length - 1]) corners.push(cell);
        addCorner(corners, mark.corners[mark.next], width);
        for (let index = mark.next + 1; index < mark.corners.length; index++)
          corners.push(mark.corners[index]);
        break;
      }
      if (stepCount % STEPS_PER_MARK === 0) this.marks?.set(cell, { corners, next: corners.length });
      cell = (cell + STEP_Y[heading] * width + STEP_X[heading]) | 0;
      const direction = this.stepBack(cell, heading);
      if (direction !== heading) corners.push(cell);
      heading = direction;
    }
    return corners;
  }

  /** The direction of the cell that this one's cost came from, or -1 where the search began. */
  private stepBack(cell: number, heading: number): number {
    const { width, steps, penalty } = this.ground;
    const costOutside = this.costAt(cell) - penalty[cell] * PENALTY_COST;
    if (costOutside === 0) return -1;
    for (let turn = 0; turn < 8; turn++) {
      const direction = (heading + turn) & 7;
      if (!(steps[cell] & (1 << direction))) continue;
      const next = (cell + STEP_Y[direction] * width + STEP_X[direction]) | 0;
      if (this.costAt(next) + stepCost(direction) === costOutside) return direction;
    }
    throw new Error("the costs of a search do not lead back to its goal");
  }
}

const signOf = (value: number): number => (value >> 31) | +(value > 0);

/**
 * Extends corners back along a jump: straight, then diagonally. A heading is a number for each direction, and 0
 * for none; this takes the path's heading so far and returns its new one.
 */
export function retraceJump(
  corners: number[],
  heading: number,
  across: number,
  down: number,
  width: number,
): number {
  const diagonalLength = Math.min(Math.abs(across), Math.abs(down));
  const slantAcross = Math.imul(diagonalLength, signOf(across));
  const slantDown = Math.imul(diagonalLength, signOf(down));
  const straight = addRun(corners, heading, across - slantAcross, down - slantDown, width);
  return addRun(corners, straight, slantAcross, slantDown, width);
}

function addRun(corners: number[], lastHeading: number, across: number, down: number, width: number): number {
  const heading = 3 * signOf(down) + signOf(across);
  if (heading === 0) return lastHeading;
  const end = corners[corners.length - 1] + Math.imul(down, width) + across;
  if (heading === lastHeading) corners[corners.length - 1] = end;
  else corners.push(end);
  return heading;
}

/** Tells the direction from one cell to another in line with it: equal directions give equal numbers. */
function headingOf(from: number, to: number, width: number): number {
  const down = ((to / width) | 0) - ((from / width) | 0);
  return 3 * signOf(down) + signOf(to - from - down * width);
}

/** Adds a corner, in place of the last one if the path runs straight through that. */
function addCorner(corners: number[], cell: number, width: number): void {
  const last = corners.length - 1;
  if (
    last > 0 &&
    headingOf(corners[last - 1], corners[last], width) === headingOf(corners[last], cell, width)
  ) {
    corners[last] = cell;
  } else {
    corners.push(cell);
  }
}
