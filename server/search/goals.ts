// Turns "this goal, within this range, or as near as can be" into the cells where a path may end.
import type { Point, Rect } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import type { Regions } from "../grid/regions.js";
import { CHUNK_SHIFT, type Chunk } from "../grid/regions-chunks.js";

/** Between cell centres. Squares of whole numbers compare exactly. */
export function squaredDistance(cell: number, width: number, goal: Point): number {
  return ((cell % width) - goal.x) ** 2 + (Math.floor(cell / width) - goal.y) ** 2;
}

/** The greatest squared distance within `range`, allowing for the rounding of a range such as √13. */
export const squaredRange = (range: number): number => Math.floor(range * range * (1 + 1e-14));

function squaredGap({ x, y, width, height }: Rect, goal: Point): number {
  const across = Math.max(x - goal.x, goal.x - (x + width - 1), 0);
  const down = Math.max(y - goal.y, goal.y - (y + height - 1), 0);
  return across * across + down * down;
}

/** The cells at the edge of the disc round `goal`. Any walk into the disc meets one of them first. */
export function rimCells({ width, height }: Size, goal: Point, squaredRadius: number): number[] {
  const halfWidth = (down: number): number =>
    down * down > squaredRadius ? -1 : Math.floor(Math.sqrt(squaredRadius - down * down));
  const cells: number[] = [];
  const addRun = (y: number, from: number, to: number): void => {
    for (let x = Math.max(0, from); x <= Math.min(width - 1, to); x++) cells.push(y * width + x);
  };
  const radius = halfWidth(0);
  for (let y = Math.max(0, goal.y - radius); y <= Math.min(height - 1, goal.y + radius); y++) {
    const down = Math.abs(y - goal.y);
    const outer = halfWidth(down);
    const inner = Math.max(0, halfWidth(down + 1));
    addRun(y, goal.x - outer, goal.x - inner);
    addRun(y, goal.x + Math.max(1, inner), goal.x + outer);
  }
  return cells;
}

/** The cells of some regions that are nearest to `goal`, in the order of their indexes. */
export function nearestCells(regions: Regions, accepts: (label: number) => boolean, goal: Point): number[] {
  const { chunks, chunksAcross, grid } = regions;
  const chunksDown = chunks.length / chunksAcross;
  const homeColumn = Math.min(Math.max(goal.x >> CHUNK_SHIFT, 0), chunksAcross - 1);
  const homeRow = Math.min(Math.max(goal.y >> CHUNK_SHIFT, 0), chunksDown - 1);
  const nearest: Nearest = { squaredDistance: Infinity, cells: [] };
  // Each ring of chunks lies farther off than the last, so the first that is wholly too far ends the hunt.
  for (let ring = 0, anyNear = true; anyNear; ring++) {
    anyNear = false;
    for (let row = Math.max(0, homeRow - ring); row <= Math.min(chunksDown - 1, homeRow + ring); row++) {
      const stride = Math.abs(row - homeRow) === ring ? 1 : 2 * ring;
      for (let column = homeColumn - ring; column <= homeColumn + ring; column += stride) {
        if (column < 0 || column >= chunksAcross) continue;
        const chunk = chunks[row * chunksAcross + column];
        if (squaredGap(chunk, goal) > nearest.squaredDistance) continue;
        anyNear = true;
        if (regions.someIn(chunk, accepts)) scanChunk(regions, chunk, accepts, goal, grid.width, nearest);
      }
    }
  }
  return nearest.cells.sort((first, second) => first - second);
}

interface Nearest {
  squaredDistance: number;
  cells: number[];
}

function scanChunk(
  regions: Regions,
  chunk: Chunk,
  accepts: (label: number) => boolean,
  goal: Point,
  width: number,
  nearest: Nearest,
): void {
  for (let y = chunk.y; y < chunk.y + chunk.height; y++) {
    const squaredDown = (y - goal.y) * (y - goal.y);
    if (squaredDown > nearest.squaredDistance) continue;
    for (let x = chunk.x; x < chunk.x + chunk.width; x++) {
      const squared = squaredDown + (x - goal.x) * (x - goal.x);
      if (squared > nearest.squaredDistance || !accepts(regions.labelIn(chunk, y * width + x))) continue;
      if (squared < nearest.squaredDistance) nearest.cells = [];
      nearest.squaredDistance = squared;
      nearest.cells.push(y * width + x);
    }
  }
}
