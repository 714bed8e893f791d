import { MAX_GRID_SIDE, type Point } from "../../../../shared/space.js";
import type { GridData } from "../../../grid/grid-data.js";
import { cellsOf, type Size } from "../../../grid/rect.js";
import type { SavedWorld } from "../format.js";
import type { Frame } from "./frame.js";

/** A save that adopted a level smaller than its grid owns the ground beyond, so each later level is walled out to that. */
export function withRoomForOverhang(level: GridData, saved: Size, former: Size, shift: Point): GridData {
  if (saved.width <= former.width && saved.height <= former.height) return level;
  const grown = (side: keyof Size, by: number): number =>
    Math.min(MAX_GRID_SIDE, Math.max(level[side], saved[side] + by));
  const [width, height] = [grown("width", shift.x), grown("height", shift.y)];
  const cells = new Uint8Array(3 * width * height).fill(1, 0, width * height);
  for (let plane = 0, at = 0; plane < 3; plane++) {
    for (let y = 0; y < level.height; y++, at += level.width)
      cells.set(level.cells.subarray(at, at + level.width), (plane * height + y) * width);
  }
  return { ...level, width, height, cells };
}

/** A level's cells, with each field in which the saved ground differs from the former level's. */
export function mergeGround(
  saved: SavedWorld,
  former: Size & Pick<GridData, "cells">,
  level: GridData,
  frame: Frame,
): Uint8Array {
  const { width, height } = saved.grid;
  const ground = groundOf(saved);
  const merged = level.cells.slice();
  for (let plane = 0, at = 0; plane < 3; plane++) {
    for (let y = 0; y < height; y++) {
      const formerRow = (plane * former.height + y) * former.width;
      const formerWidth = y < former.height ? former.width : 0;
      for (let x = 0; x < width; x++, at++) {
        if (x < formerWidth && ground[at] === former.cells[formerRow + x]) continue;
        const cell = frame.keep("an edit", { x, y });
        merged[(plane * level.height + cell.y) * level.width + cell.x] = ground[at];
      }
    }
  }
  return merged;
}

/** Blocks the cells of a world's structures in its new ground, and gives those that were walls there already. */
export function raiseStructures(
  saved: SavedWorld,
  ground: Uint8Array,
  level: Size,
  { shift }: Frame,
): number[] {
  const wallsBeneath: number[] = [];
  forEachBuiltCell(saved, ({ x, y }) => {
    const cell = (y + shift.y) * level.width + x + shift.x;
    if (ground[cell]) wallsBeneath.push(cell);
    // An edit may have opened a cell under a structure.
    else ground[cell] = saved.grid.cells[y * saved.grid.width + x];
  });
  return wallsBeneath;
}

/** The saved walls, where they lie on the new level. Ground that the world did not have counts as wall. */
export function formerWalls({ grid }: SavedWorld, level: Size, { shift }: Frame): Uint8Array {
  const walls = new Uint8Array(cellsOf(level)).fill(1);
  const [left, right] = [Math.max(0, -shift.x), Math.min(grid.width, level.width - shift.x)];
  for (
    let y = Math.max(0, -shift.y);
    left < right && y < Math.min(grid.height, level.height - shift.y);
    y++
  ) {
    const row = grid.cells.subarray(y * grid.width + left, y * grid.width + right);
    walls.set(row, (y + shift.y) * level.width + left + shift.x);
  }
  return walls;
}

/** The saved cells, as they would be with every structure demolished. */
function groundOf(saved: SavedWorld): Uint8Array {
  const ground = saved.grid.cells.slice();
  const wallsBeneath = new Set(saved.wallsBeneath);
  forEachBuiltCell(saved, ({ x, y }) => {
    const cell = y * saved.grid.width + x;
    if (!wallsBeneath.has(cell)) ground[cell] = 0;
  });
  return ground;
}

function forEachBuiltCell({ structures }: SavedWorld, visit: (cell: Point) => void): void {
  for (const site of structures) {
    for (let y = site.y; y < site.y + site.height; y++)
      for (let x = site.x; x < site.x + site.width; x++) visit({ x, y });
  }
}
