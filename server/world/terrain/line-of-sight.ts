import { HIDES, sideOf } from "../../../shared/fences.js";
import type { Point, Rect } from "../../../shared/space.js";
import { isCornerScreened, isLineClear, isSideScreened, type Screens } from "../../../shared/supercover.js";
import type { Grid } from "../../grid/grid.js";
import { type Sweep, sweepToRect } from "../base/sweep.js";
import type { WorldRules } from "../types.js";
import { Cover } from "./cover.js";

const ROUNDING = 1e-9;

/** A wall or a fence that a disc meets. A fence is a rectangle with no thickness, and `cell` is the one behind it. */
export interface WallTouch {
  distance: number;
  cell: Point;
  wall: Rect;
}

/**
 * Who sees whom. Blocked cells and fences hide what is behind them, unless they are transparent. So does a patch of
 * opaque terrain, from those outside it.
 */
export class LineOfSight implements Screens {
  readonly width: number;
  readonly fenceBits = HIDES;
  private readonly transparent: readonly string[];
  private readonly cover: Cover | undefined;
  /** The patch from which the line in hand is drawn, or 0. */
  private ownPatch = 0;

  constructor(
    private readonly grid: Grid,
    { transparent, opaque }: WorldRules,
  ) {
    this.width = grid.width;
    this.transparent = transparent;
    this.cover = opaque.length > 0 ? new Cover(grid, opaque) : undefined;
  }

  get fenced(): Uint8Array | undefined {
    return this.grid.fenced;
  }

  get hasCover(): boolean {
    return this.cover !== undefined;
  }

  /** Whether one on the ground sees another. In opaque terrain, that is seen only from within the same patch. */
  shows(from: Point, to: Point, wallsBlock: boolean): boolean {
    const patch = this.patchAt(to);
    return (patch === 0 || patch === this.patchAt(from)) && (!wallsBlock || this.joinsCells(from, to));
  }

  /** Between the centres of two points' cells, as a `Pathfinder` has it. */
  joinsCells(from: Point, to: Point): boolean {
    this.ownPatch = this.patchAt(from);
    return isLineClear(this, from, to);
  }

  /** A corner that the line only touches hides too. The two end cells never do: a unit may stand in a gate. */
  joins(from: Point, to: Point): boolean {
    this.ownPatch = this.patchAt(from);
    const columnStep = Math.sign(to.x - from.x);
    const rowStep = Math.sign(to.y - from.y) * this.width;
    const perColumn = 1 / Math.abs(to.x - from.x);
    const perRow = 1 / Math.abs(to.y - from.y);
    const column = Math.floor(from.x);
    const row = Math.floor(from.y);
    let nextColumnAt = (columnStep < 0 ? from.x - column : column + 1 - from.x) * perColumn;
    let nextRowAt = (rowStep < 0 ? from.y - row : row + 1 - from.y) * perRow;
    let steps = Math.abs(Math.floor(to.x) - column) + Math.abs(Math.floor(to.y) - row);
    for (let cell = row * this.width + column; steps > 0; steps--) {
      const last = cell;
      const isAtCorner = steps > 1 && Math.abs(nextColumnAt - nextRowAt) < ROUNDING;
      if (isAtCorner && isCornerScreened(this, cell, columnStep, rowStep)) return false;
      if (nextColumnAt < nextRowAt - ROUNDING) {
        cell += columnStep;
        nextColumnAt += perColumn;
      } else {
        cell += rowStep;
        nextRowAt += perRow;
      }
      if (isSideScreened(this, last, cell) || (steps > 1 && this.hides(cell))) return false;
    }
    return true;
  }

  /** Of the walls and fences that hide, near a disc that stays within a box, the one that the disc touches first. */
  firstTouched(sweep: Sweep, box: Rect): WallTouch | undefined {
    const { width, height, fenced } = this.grid;
    const { radius, directionX, directionY } = sweep;
    const right = Math.min(width - 1, box.x + box.width + radius);
    const bottom = Math.min(height - 1, box.y + box.height + radius);
    const left = Math.max(0, Math.ceil(box.x - radius - 1));
    // A cell whose centre is further from the line than this cannot be touched.
    const widest = radius + Math.SQRT1_2 + ROUNDING;
    let first: WallTouch | undefined;
    for (let y = Math.max(0, Math.ceil(box.y - radius - 1)); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        if (Math.abs((x + 0.5 - sweep.x) * directionY - (y + 0.5 - sweep.y) * directionX) > widest) continue;
        const cell = y * width + x;
        if (this.isWall(cell)) first = nearer(first, sweep, { x, y, width: 1, height: 1 });
        if (!fenced?.[cell]) continue;
        if (sideOf(fenced, cell, false) & HIDES)
          first = nearer(first, sweep, { x: x + 1, y, width: 0, height: 1 });
        if (sideOf(fenced, cell, true) & HIDES)
          first = nearer(first, sweep, { x, y: y + 1, width: 1, height: 0 });
      }
    }
    return first;
  }

  hides(cell: number): boolean {
    if (this.isWall(cell)) return true;
    const patch = this.cover?.patchAt(cell) ?? 0;
    return patch !== 0 && patch !== this.ownPatch;
  }

  private isWall(cell: number): boolean {
    const { blocked, terrain, terrainKinds } = this.grid;
    return blocked[cell] === 1 && !this.transparent.includes(terrainKinds[terrain[cell]]);
  }

  private patchAt({ x, y }: Point): number {
    return this.cover?.patchAt(this.grid.cellAt(x, y)) ?? 0;
  }
}

function nearer(first: WallTouch | undefined, sweep: Sweep, wall: Rect): WallTouch | undefined {
  const distance = sweepToRect(sweep, wall);
  if (distance >= (first?.distance ?? Infinity)) return first;
  const x = wall.x - Number(wall.width === 0 && sweep.x > wall.x);
  const y = wall.y - Number(wall.height === 0 && sweep.y > wall.y);
  return { distance, cell: { x, y }, wall };
}
