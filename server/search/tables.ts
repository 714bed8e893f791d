import type { Grid } from "../grid/grid.js";
import { cachedRegions, type Regions } from "../grid/regions.js";

export class Tables {
  readonly regions: Regions;
  constructor(readonly grid: Grid) {
    this.regions = cachedRegions(grid);
  }
  catchUp(): boolean {
    return this.regions.catchUp(128);
  }
}

const tablesByGrid = new WeakMap<Grid, Tables>();

export function tablesOf(grid: Grid): Tables {
  if (!tablesByGrid.has(grid)) tablesByGrid.set(grid, new Tables(grid));
  return tablesByGrid.get(grid) as Tables;
}
