import type { Point } from "../../../shared/space.js";
import { Grid } from "../../grid/grid.js";
import { regionsOf } from "../../grid/regions.js";
import { FOREST, isSolid, type Land, ROAD, WALL } from "./land.js";

/** Closes the cracks that noise leaves, then fills whatever cannot be reached from `home`. */
export function tidyLand(land: Land, home: Point): void {
  const { kinds, width, height } = land;
  closeCracks(land);
  const grid = Grid.from(width, height, (x, y) => isSolid(kinds[y * width + x]));
  const regions = regionsOf(grid);
  const mainland = regions.labelAt(grid.cellAt(home.x, home.y));
  for (let cell = 0; cell < kinds.length; cell++) {
    if (!isSolid(kinds[cell]) && regions.labelAt(cell) !== mainland) kinds[cell] = FOREST;
  }
}

/** A gap of one cell in a wood or a cliff looks like a flaw, and would jam a crowd that found it. */
function closeCracks({ kinds, width, height }: Land): void {
  const isNatural = (kind: number): boolean => isSolid(kind) && kind !== WALL;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, cell = y * width + 1; x < width - 1; x++, cell++) {
      if (isSolid(kinds[cell]) || kinds[cell] === ROAD) continue;
      if (isNatural(kinds[cell - 1]) && isSolid(kinds[cell + 1])) kinds[cell] = kinds[cell - 1];
      else if (isNatural(kinds[cell - width]) && isSolid(kinds[cell + width]))
        kinds[cell] = kinds[cell - width];
    }
  }
}
