/** A position in cells: x runs right, y runs down, and cell (i, j) has its centre at (i + 0.5, j + 0.5). */
export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export const MAX_COORDINATE = 1_000_000;
export const MAX_GRID_SIDE = 4096;
export const MAX_PENALTY = 255;

/** A rectangle of cells to change. Width and height default to 1. A field that is left out keeps its value. */
export interface GridEdit extends Point {
  width?: number;
  height?: number;
  blocked?: boolean;
  /** The extra cost of entering a cell, in tenths of a straight step. A whole number from 0 to 255. */
  penalty?: number;
  /** The name of a kind of terrain, for movement classes and shaping. */
  terrain?: string;
}

/** Whether units may step diagonally (8) or only along rows and columns (4). */
export type Directions = 4 | 8;

export interface LinkOptions {
  /** What a search pays to take the link, in straight steps, from 0 to 10,000. No penalty is added. Default 1. */
  cost?: number;
  /** With true, the link leads only from `from` to `to`. Default false. */
  oneWay?: boolean;
  /** How long a crossing takes, up to an hour. A search does not count this time. Default 0. */
  durationMs?: number;
  /** The movement classes that may take it. Default: every unit. */
  classes?: readonly string[];
}

export interface FenceOptions {
  /** Lets units pass from `from` to `to`, and never back. Default false. */
  oneWay?: boolean;
  /** Lets sight and casts through. Default false. */
  transparent?: boolean;
}

/** A thin wall between two cells that share a side. */
export interface GridFence extends Required<FenceOptions> {
  from: Point;
  to: Point;
}

/** A way straight from one cell to another, such as stairs or a ledge. It is closed while either cell is blocked. */
export interface GridLink {
  id: number;
  from: Point;
  to: Point;
  cost: number;
  oneWay: boolean;
  durationMs: number;
  classes?: string[];
}
