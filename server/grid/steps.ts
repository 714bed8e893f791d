// The one rule for a legal step. Search and movement both read the masks written here.
import { BARS_BACK, BARS_ON, barredSteps } from "../../shared/fences.js";
import type { Directions, Rect } from "../../shared/space.js";
import { STEP_BITS } from "../../shared/steer.js";
import { EAST, NORTH, SOUTH, WEST } from "../../shared/walls.js";
import { wordsOf } from "./planes.js";

/** Directions run clockwise from east, so odd ones are diagonal and `direction ^ 4` is the opposite. */
export const STEP_X: readonly number[] = [1, 1, 0, -1, -1, -1, 0, 1];
export const STEP_Y: readonly number[] = [0, 1, 1, 1, 0, -1, -1, -1];

export {
  EAST,
  NORTH,
  NORTH_EAST,
  NORTH_WEST,
  SOUTH,
  SOUTH_EAST,
  SOUTH_WEST,
  WEST,
} from "../../shared/walls.js";

/** Whole costs keep comparisons exact; 99/70 is within 0.006% of the square root of two. */
export const STRAIGHT_COST = 70;
export const DIAGONAL_COST = 99;
export const PENALTY_COST = STRAIGHT_COST / 10;

/** The steps that a search may take, of those that are legal. */
export const stepMask = (directions: Directions): number =>
  directions === 4 ? EAST | SOUTH | WEST | NORTH : 255;

/** The lowest bit of each of a word's four bytes. */
const LOW_BITS = 0x01010101;

/** A mask for each cell, with bit `1 << direction` set for each neighbour that a step joins it to. */
export interface StepMasks {
  /** The steps out of the cell. A blocked cell has none. */
  steps: Uint8Array;
  /** The steps into it, for searches that run from the goal. Only a one-way fence makes these differ. */
  stepsBack: Uint8Array;
  /** Either of the two, for lower bounds that must hold both ways. */
  stepsEitherWay: Uint8Array;
}

interface Cells extends StepMasks {
  readonly width: number;
  readonly blocked: Uint8Array;
  readonly fenced: Uint8Array | undefined;
}

/** Whether one step leads from a cell to another. */
export function isLegalStep({ steps, width }: Cells, from: number, to: number): boolean {
  const across = (to % width) - (from % width);
  const down = Math.floor(to / width) - Math.floor(from / width);
  return (
    Math.abs(across) <= 1 && Math.abs(down) <= 1 && (steps[from] & STEP_BITS[3 * down + across + 4]) !== 0
  );
}

export function writeSteps(cells: Cells, area: Rect): void {
  const { steps, stepsBack, stepsEitherWay, blocked, fenced, width } = cells;
  writeOpenSteps(steps, blocked, width, area);
  for (let y = area.y; fenced && y < area.y + area.height; y++) {
    for (let cell = y * width + area.x, end = cell + area.width; cell < end; cell++) {
      const open = steps[cell];
      const barred = open && barredSteps(fenced, width, cell);
      steps[cell] = open & ~barred;
      stepsBack[cell] = open & ~(barred && barredSteps(fenced, width, cell, BARS_BACK, BARS_ON));
      stepsEitherWay[cell] = steps[cell] | stepsBack[cell];
    }
  }
}

function writeOpenSteps(steps: Uint8Array, blocked: Uint8Array, width: number, area: Rect): void {
  // Rows are copied between walls, so that the map's edge is no special case.
  const paddedRow = (y: number, into: DataView): DataView => {
    const bytes = new Uint8Array(into.buffer).fill(1);
    const [left, right] = [Math.max(0, area.x - 1), Math.min(width, area.x + area.width + 1)];
    if (y >= 0) bytes.set(blocked.subarray(y * width + left, y * width + right), left - area.x + 1);
    return into;
  };
  const newRow = (): DataView => wordsOf(new Uint8Array(area.width + 5));
  const masks = newRow();
  const written = new Uint8Array(masks.buffer, 0, area.width);
  let [above, row, below] = [newRow(), paddedRow(area.y - 1, newRow()), paddedRow(area.y, newRow())];
  for (let y = area.y; y < area.y + area.height; y++) {
    [above, row, below] = [row, below, paddedRow(y + 1, above)];
    writeRow(masks, above, row, below, area.width);
    steps.set(written, y * width + area.x);
  }
}

/** Works on four cells at a time, one in each byte of a word. A diagonal needs both cells beside it open. */
function writeRow(masks: DataView, above: DataView, row: DataView, below: DataView, length: number): void {
  for (let x = 0; x < length; x += 4) {
    const open = ~row.getInt32(x + 1, true) & LOW_BITS;
    const east = open & ~row.getInt32(x + 2, true);
    const west = open & ~row.getInt32(x, true);
    const south = open & ~below.getInt32(x + 1, true);
    const north = open & ~above.getInt32(x + 1, true);
    const diagonals =
      ((south & east & ~below.getInt32(x + 2, true)) << 1) |
      ((south & west & ~below.getInt32(x, true)) << 3) |
      ((north & west & ~above.getInt32(x, true)) << 5) |
      ((north & east & ~above.getInt32(x + 2, true)) << 7);
    masks.setInt32(x, east | (south << 2) | (west << 4) | (north << 6) | diagonals, true);
  }
}
