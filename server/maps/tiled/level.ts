import type { Point } from "../../../shared/space.js";
import type { Canvas } from "./canvas.js";
import type { Projection } from "./projection.js";
import type { Rules } from "./rules.js";
import type { Tilesets } from "./tilesets.js";

/** What painting any layer of a map needs. */
export interface Level {
  canvas: Canvas;
  /** The file's tile at the canvas's (0,0). */
  origin: Point;
  projection: Projection;
  rules: Rules;
  tilesets: Tilesets;
  warnings: Set<string>;
}
