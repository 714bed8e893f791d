import type { Point } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { Canvas } from "./canvas.js";
import type { Properties } from "./properties.js";
import { Raster } from "./raster.js";

/** A Tiled object or an LDtk entity, which may be a spawn point or the end of a link. */
export interface Marker {
  /** What references call it, within its scope. */
  id?: string;
  scope: string;
  /** How to refer to it in a message. */
  label: string;
  name?: string;
  /** Its name, class or tags. */
  names: string[];
  layerNames: string[];
  properties: Properties;
  /** In cells. */
  centre: Point;
  isSpawn: boolean;
  cover(raster: Raster): void;
}

/** Its centre or, if that is blocked, the nearest open cell that it covers. */
export function standingPoint({ centre, cover }: Marker, grid: Grid, canvas: Canvas): Point {
  if (grid.blocked[grid.cellAt(centre.x, centre.y)] === 0) return centre;
  let [best, least] = [centre, Infinity];
  cover(
    new Raster(grid.height, (y, firstX, endX) => {
      const [first, end] = [Math.max(0, firstX), Math.min(grid.width, endX)];
      canvas.spend(1 + (Math.max(0, end - first) >> 3));
      for (let x = first; x < end; x++) {
        const distance = (x + 0.5 - centre.x) ** 2 + (y + 0.5 - centre.y) ** 2;
        if (distance < least && !grid.blocked[y * grid.width + x])
          [best, least] = [{ x: x + 0.5, y: y + 0.5 }, distance];
      }
    }),
  );
  return best;
}
