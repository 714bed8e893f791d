import type { Point, Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { Canvas } from "./canvas.js";
import { scale } from "./geometry.js";
import { type Drawing, Pen } from "./pen.js";
import type { Properties } from "./properties.js";
import { Raster } from "./raster.js";

export interface NamedLayer {
  name: string;
  /** Such as "Town/Walls". */
  path: string;
  /** Whatever an option may call it: its name, path and class, and those of its groups. */
  names: string[];
}

/** A Tiled object or an LDtk entity, which may be a spawn point or the end of a link. Lengths are in tiles. */
export interface Marker {
  /** What references call it, within its scope. */
  id?: string | number;
  scope: string;
  /** How to refer to it in a message. */
  label: string;
  name?: string;
  className: string;
  /** Its name, class or tags. */
  names: string[];
  /** Its class or tags. */
  tags: string[];
  layer: NamedLayer;
  properties: Properties;
  box: Rect;
  /** Of a polyline or a polygon. */
  points?: Point[];
  centre: Point;
  isSpawn: boolean;
  /** Whether it paints cells or makes fences. */
  changesGrid: boolean;
  cover: Drawing;
}

export const scopedId = (scope: string, id: Marker["id"]): string => `${scope}#${id}`;

/** In cells: its centre or, if that is blocked, the nearest open cell that it covers. */
export function standingPoint(marker: Marker, grid: Grid, canvas: Canvas): Point {
  const centre = scale(marker.centre, canvas.cellsPerTile);
  if (grid.blocked[grid.cellAt(centre.x, centre.y)] === 0) return centre;
  let [best, least] = [centre, Infinity];
  const raster = new Raster(grid.height, (y, firstX, endX) => {
    const [first, end] = [Math.max(0, firstX), Math.min(grid.width, endX)];
    canvas.spend(1 + (Math.max(0, end - first) >> 3));
    for (let x = first; x < end; x++) {
      const distance = (x + 0.5 - centre.x) ** 2 + (y + 0.5 - centre.y) ** 2;
      if (distance < least && !grid.blocked[y * grid.width + x])
        [best, least] = [{ x: x + 0.5, y: y + 0.5 }, distance];
    }
  });
  marker.cover(new Pen(raster, canvas.cellsPerTile));
  return best;
}
