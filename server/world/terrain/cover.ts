import type { Rect } from "../../../shared/space.js";
import { REPAINTED } from "../../grid/change-log.js";
import { Grid } from "../../grid/grid.js";
import { cellsOf, mergedAreas, wholeRect } from "../../grid/rect.js";
import { regionsOf } from "../../grid/regions.js";

/** The patches of opaque terrain. They are the regions of a grid on which all other cells are blocked. */
export class Cover {
  private readonly patches: Grid;
  private version: number;

  constructor(
    private readonly grid: Grid,
    private readonly opaque: readonly string[],
  ) {
    this.patches = Grid.fromCells(grid, this.cellsOver(wholeRect(grid)));
    this.version = grid.version;
  }

  /** 0 outside any patch. An edit may renumber them. */
  patchAt(cell: number): number {
    if (this.version !== this.grid.version) this.catchUp();
    return this.patches.blocked[cell] === 0 ? regionsOf(this.patches).labelAt(cell) : 0;
  }

  private catchUp(): void {
    const { grid } = this;
    const painted = grid.changesSince(this.version).filter(({ effects }) => effects & REPAINTED);
    for (const area of mergedAreas(painted, grid)) this.patches.writeCells(area, this.cellsOver(area));
    this.version = grid.version;
  }

  private cellsOver(area: Rect): Uint8Array {
    const { grid } = this;
    const isBare = Uint8Array.from(grid.terrainKinds, (kind) => Number(!this.opaque.includes(kind)));
    const cells = new Uint8Array(2 * cellsOf(area));
    cells.set(grid.readCells(area, [grid.terrain]).map((kind) => isBare[kind]));
    return cells;
  }
}
