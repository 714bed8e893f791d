import { checkInteger } from "../../shared/checks.js";
import { MAX_PENALTY, type Rect } from "../../shared/space.js";
import { clipRect } from "./rect.js";

/** Penalties worked out from the map, on top of each cell's own, to keep units on roads and off walls. */
export interface Shaping {
  /** A penalty for each kind of terrain, by name. */
  terrainPenalties?: Record<string, number>;
  /** A penalty for blocked cells and the cells within `wallDistance` of one. Default 0. */
  wallPenalty?: number;
  /** How far `wallPenalty` reaches from a blocked cell, in cells along either axis. Default 1. */
  wallDistance?: number;
  /** The radius of a box blur over the sum; 1 averages 3×3 cells. Default 0. */
  blur?: number;
}

export interface UnshapedCells {
  width: number;
  height: number;
  blocked: Uint8Array;
  basePenalty: Uint8Array;
  terrain: Uint8Array;
  terrainKinds: readonly string[];
}

export const MAX_SHAPING_RADIUS = 64;

export function checkShaping(shaping: Shaping): Required<Shaping> {
  const { terrainPenalties = {}, wallPenalty = 0, wallDistance = 1, blur = 0 } = shaping;
  for (const [kind, penalty] of Object.entries(terrainPenalties)) {
    checkInteger(`the penalty of terrain ${JSON.stringify(kind)}`, penalty, 0, MAX_PENALTY);
  }
  return {
    terrainPenalties: { ...terrainPenalties },
    wallPenalty: checkInteger("wallPenalty", wallPenalty, 0, MAX_PENALTY),
    wallDistance: checkInteger("wallDistance", wallDistance, 0, MAX_SHAPING_RADIUS),
    blur: checkInteger("blur", blur, 0, MAX_SHAPING_RADIUS),
  };
}

/** How far from an edited cell the shaped penalties can change. */
export function shapingReach(shaping: Required<Shaping>): number {
  return shaping.blur + (shaping.wallPenalty > 0 ? shaping.wallDistance : 0);
}

/** The shaped penalties of `area`, row by row, in time linear in its cells whatever the radii. */
export function shapedPenalties(cells: UnshapedCells, shaping: Required<Shaping>, area: Rect): Uint8Array {
  // Values go wrong only within the reach of this window's edge, unless that edge is the map's own.
  const window = clipRect(area, cells, shapingReach(shaping));
  const byName = new Map(Object.entries(shaping.terrainPenalties));
  const byKind = cells.terrainKinds.map((kind) => byName.get(kind) ?? 0);
  const values = new Int32Array(window.width * window.height);

  if (shaping.wallPenalty > 0) {
    forEachCell(window, cells.width, (index, cell) => {
      values[index] = cells.blocked[cell];
    });
    sumBoxes(values, window, shaping.wallDistance);
  }
  forEachCell(window, cells.width, (index, cell) => {
    const nearWall = values[index] > 0 ? shaping.wallPenalty : 0;
    values[index] = Math.min(MAX_PENALTY, cells.basePenalty[cell] + byKind[cells.terrain[cell]] + nearWall);
  });
  sumBoxes(values, window, shaping.blur);

  const boxCells = (2 * shaping.blur + 1) ** 2;
  const penalties = new Uint8Array(area.width * area.height);
  forEachCell({ ...area, x: area.x - window.x, y: area.y - window.y }, window.width, (index, cell) => {
    penalties[index] = Math.round(values[cell] / boxCells);
  });
  return penalties;
}

function forEachCell(area: Rect, rowLength: number, visit: (index: number, cell: number) => void): void {
  for (let row = 0, index = 0; row < area.height; row++) {
    const first = (area.y + row) * rowLength + area.x;
    for (let column = 0; column < area.width; column++) visit(index++, first + column);
  }
}

/** Replaces each value with the sum of the box around it. Edge values repeat outwards. */
function sumBoxes(values: Int32Array, { width, height }: Rect, radius: number): void {
  if (radius === 0) return;
  const line = new Int32Array(Math.max(width, height));
  const sumLine = (first: number, stride: number, length: number): void => {
    for (let i = 0; i < length; i++) line[i] = values[first + i * stride];
    let sum = 0;
    for (let i = -radius; i <= radius; i++) sum += line[Math.min(length - 1, Math.max(0, i))];
    for (let i = 0; i < length; i++) {
      values[first + i * stride] = sum;
      sum += line[Math.min(length - 1, i + radius + 1)] - line[Math.max(0, i - radius)];
    }
  };
  for (let y = 0; y < height; y++) sumLine(y * width, 1, width);
  for (let x = 0; x < width; x++) sumLine(x, width, height);
}
