import { maskAmongFences } from "../../../shared/fences.js";
import type { Point } from "../../../shared/space.js";
import { ALL_OPEN, type Walls } from "../../../shared/walls.js";
import { fittingGrid } from "../../grid/clearance.js";
import type { Grid } from "../../grid/grid.js";
import { regionsOf } from "../../grid/regions.js";
import { STEP_X, STEP_Y } from "../../grid/steps.js";
import { PlainBlocks } from "./plain-blocks.js";

/**
 * Where units of one size, class and team can stand. On the grid of places where its square fits, a unit of any
 * size is a disc of radius at most 0.5, `inset` up and left of its true centre. So search and movement share
 * one rule of passability, and a unit is never pushed into a gap from which no route leads.
 */
export class AgentProfile implements Walls {
  readonly inset: number;
  readonly grid: Grid;
  readonly plainBlocks: PlainBlocks;
  /** Until there may be a penalty somewhere, walkers need not look for one. */
  hasPenalties: boolean;

  constructor(
    /** Equal in any two worlds for the same kind of unit. */
    readonly key: string,
    /** What a search is given, with `size`. */
    readonly searchGrid: Grid,
    readonly size: number,
    readonly flies: boolean,
    /** The factor on a unit's speed in a cell, for a class that has any. */
    readonly speedAt: ((cell: number) => number) | undefined,
  ) {
    this.inset = (size - 1) / 2;
    this.grid = fittingGrid(searchGrid, size);
    this.plainBlocks = new PlainBlocks(this.grid);
    this.hasPenalties = hasAny(searchGrid.penalty);
  }

  /** The cell of a unit whose centre is at a point, or -1 outside the grid. */
  cellAt(x: number, y: number): number {
    return this.grid.cellAt(x - this.inset, y - this.inset);
  }

  /** As `cellAt`, but in whole coordinates, which may lie outside the grid. */
  cornerOf({ x, y }: Point): Point {
    return { x: Math.floor(x - this.inset), y: Math.floor(y - this.inset) };
  }

  /** Where a unit's centre is when it stands in the middle of a cell. */
  centreOf(cell: number): Point {
    const { width } = this.grid;
    return { x: (cell % width) + 0.5 + this.inset, y: Math.floor(cell / width) + 0.5 + this.inset };
  }

  stepsAt(column: number, row: number): number {
    return this.stepsIn(row * this.grid.width + column);
  }

  stepsIn(cell: number): number {
    const { steps, stepsEitherWay, blocked, width } = this.grid;
    const { fenced } = this.searchGrid;
    if (!fenced || steps[cell] === ALL_OPEN || !stepsEitherWay[cell]) return steps[cell];
    let open = stepsEitherWay[cell];
    for (let diagonal = 1; diagonal < 8; diagonal += 2) {
      const sides = (1 << (diagonal - 1)) | (1 << ((diagonal + 1) & 7));
      if ((open & sides) === sides && !blocked[cell + STEP_Y[diagonal] * width + STEP_X[diagonal]])
        open |= 1 << diagonal;
    }
    return maskAmongFences(open, fenced, width, cell, this.size);
  }

  canReach(from: number, to: number): boolean {
    return this.flies ? to >= 0 && !this.grid.blocked[to] : regionsOf(this.grid).canReach(from, to);
  }
}

function hasAny(bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0) return true;
  return false;
}
