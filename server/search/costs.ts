import type { Grid } from "../grid/grid.js";
import { DIAGONAL_COST, STEP_X, STEP_Y, STRAIGHT_COST, stepMask } from "../grid/steps.js";

/** Above any cost that a search handles, yet small enough that the sum of two is a 32-bit integer. */
export const UNREACHED = 2 ** 30 - 1;

export const stepCost = (direction: number): number => (direction & 1 ? DIAGONAL_COST : STRAIGHT_COST);

/** A budget of straight steps in whole costs. Those overstate a diagonal a little, and √2 must still buy one. */
export const wholeBudget = (steps: number): number =>
  Math.min(UNREACHED, Math.floor((steps * DIAGONAL_COST) / Math.SQRT2 + 1e-9));

/** How a step in each direction changes a cell's index. */
export function stepOffsets(width: number): Int32Array {
  return Int32Array.from(STEP_X, (x, direction) => STEP_Y[direction] * width + x);
}

/** The index of a mask's lowest bit. In a mask of steps, that is a direction. */
export const lowestBit = (mask: number): number => 31 - Math.clz32(mask & -mask);

/** The arrival of a cell where a search begins. */
export const NO_ARRIVAL = 8;

/**
 * The steps worth taking, at `arrival << 8 | legal steps`. Any cell that the previous one could step to is
 * cheaper from there, whatever the penalties, so at most five of the eight remain.
 */
export const ONWARD_STEPS = Uint8Array.from({ length: (NO_ARRIVAL + 1) << 8 }, (_, index) => {
  const arrival = index >> 8;
  const legal = index & 255;
  if (arrival === NO_ARRIVAL) return legal;
  const turn = (eighths: number): number => 1 << ((arrival + eighths) & 7);
  let onward = turn(-1) | turn(0) | turn(1);
  if (arrival & 1 || !(legal & turn(3))) onward |= turn(2);
  if (arrival & 1 || !(legal & turn(-3))) onward |= turn(-2);
  return legal & onward;
});

/** With four directions, every step but the one back. */
const ONWARD_STRAIGHT_STEPS = ONWARD_STEPS.map(
  (_, index) => index & stepMask(4) & ~(1 << ((index >> 8) ^ 4)),
);

export const onwardSteps = ({ directions }: Grid): Uint8Array =>
  directions === 4 ? ONWARD_STRAIGHT_STEPS : ONWARD_STEPS;

/** `Math.max` for whole costs, without the branch that a processor would often guess wrong. */
export function larger(first: number, second: number): number {
  const excess = (second - first) | 0;
  return (first + (excess & ~(excess >> 31))) | 0;
}

/** Likewise `Math.min`. */
export function lesser(first: number, second: number): number {
  const gain = (second - first) | 0;
  return (first + (gain & (gain >> 31))) | 0;
}
