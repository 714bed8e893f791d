import type { Point } from "../../../shared/space.js";
import type { Draft } from "../level/draft.js";
import type { Classes } from "./classes.js";
import type { Projection } from "./projection.js";
import type { Tilesets } from "./tilesets.js";

/** What painting any layer of a map needs. */
export interface Level {
  draft: Draft;
  /** Of the map within its world; empty for a map alone. */
  name: string;
  /** The map's tile at the canvas's (0,0). */
  origin: Point;
  projection: Projection;
  classes: Classes;
  tilesets: Tilesets;
  warn(problem: string): void;
}
