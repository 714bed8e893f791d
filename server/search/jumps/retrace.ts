import type { Grid } from "../../grid/grid.js";

const signOf = (value: number): number => (value >> 31) | +(value > 0);

/**
 * Extends corners back along a jump: its straight run, then its leading one. A heading is a number for each
 * direction, and 0 for none; this takes the path's heading so far and returns its new one.
 */
export function retraceJump(
  corners: number[],
  heading: number,
  across: number,
  down: number,
  { width, directions }: Grid,
): number {
  const diagonalLength = Math.min(Math.abs(across), Math.abs(down));
  const leadAcross = directions === 4 ? across : Math.imul(diagonalLength, signOf(across));
  const leadDown = directions === 4 ? 0 : Math.imul(diagonalLength, signOf(down));
  const straight = addRun(corners, heading, across - leadAcross, down - leadDown, width);
  return addRun(corners, straight, leadAcross, leadDown, width);
}

function addRun(corners: number[], lastHeading: number, across: number, down: number, width: number): number {
  const heading = 3 * signOf(down) + signOf(across);
  if (heading === 0) return lastHeading;
  const end = corners[corners.length - 1] + Math.imul(down, width) + across;
  if (heading === lastHeading) corners[corners.length - 1] = end;
  else corners.push(end);
  return heading;
}
