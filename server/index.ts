export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type { GridEdit, Point, Rect } from "../shared/space.js";
export { type CellValue, Grid } from "./grid/grid.js";
export type { Shaping } from "./grid/shaping.js";
