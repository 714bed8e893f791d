import type { NavGrid } from "../../index.js";

export type Rgb = readonly [number, number, number];

/** How a cell looks. The colours are muted, so that the players' stand out. */
export interface Material {
  name: string;
  rgb: Rgb;
  css: string;
}

export const VOID_COLOR = "#10151b";

const material = (name: string, rgb: Rgb): Material => ({ name, rgb, css: `rgb(${rgb})` });

const WATER = /water|lake|river|pond|ocean|\bsea\b/i;
const FOREST = /forest|\btrees?\b|\bwoods\b/i;
const ROCK = /rock|mountain|cliff/i;
const FORD = material("ford", [112, 158, 164]);

/** By a word in the name of the terrain's kind. What is walkable is pale and flat, whatever it is called. */
const OPEN: [RegExp, Material][] = [
  [/grass/i, material("grass", [104, 138, 84])],
  [/road|path|bridge/i, material("road", [186, 167, 124])],
  [/swamp|marsh|\bbog\b/i, material("swamp", [82, 104, 72])],
  [/ford|shallow/i, FORD],
  [WATER, FORD],
  [FOREST, material("undergrowth", [92, 128, 76])],
  [ROCK, material("gravel", [158, 152, 128])],
  [/wall/i, material("gravel", [146, 148, 116])],
  [/ground/i, material("ground", [128, 150, 104])],
];
const SOLID: [RegExp, Material][] = [
  [WATER, material("water", [50, 99, 133])],
  [FOREST, material("forest", [42, 76, 54])],
  [ROCK, material("rock", [103, 102, 104])],
];
const WALL = material("wall", [62, 68, 82]);

/** A repeatable number in [0, 1) for a pair of whole numbers. */
export function noise(x: number, y: number): number {
  let mixed = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
}

const lookUp = (table: [RegExp, Material][], kind: string): Material | undefined =>
  table.find(([word]) => word.test(kind))?.[1];

/** An unknown kind gets an earthy colour of its own: never the blue of water or the grey of rock. */
function earthOf(kind: string): Material {
  const seed = [...kind.toLowerCase()].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0);
  const channel = (index: number, low: number, span: number): number =>
    Math.round(low + span * noise(seed, index));
  return material("other", [channel(0, 130, 60), channel(1, 130, 40), channel(2, 75, 30)]);
}

export const blocksAsWall = (kind: string): boolean => !lookUp(SOLID, kind);

/** Looks up cells' materials. A blocked cell is a wall unless its kind is water, forest or rock. */
export function materialsOf(grid: NavGrid): (x: number, y: number) => Material {
  const { width, height, blocked, terrain, terrainKinds } = grid;
  const open = terrainKinds.map((kind) => lookUp(OPEN, kind) ?? earthOf(kind));
  const solid = terrainKinds.map((kind) => lookUp(SOLID, kind) ?? WALL);
  return (x, y) => {
    // The edge repeats outwards, so that the map's border gets no shore or shadow.
    const cell = Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x));
    return (blocked[cell] ? solid : open)[terrain[cell]];
  };
}

/** The colour of the square of `side` cells from a cell on. Obstacles weigh more, so that a thin wall still shows. */
export function blendsOf(grid: NavGrid, side: number): (x: number, y: number) => Rgb {
  const materialAt = materialsOf(grid);
  if (side === 1) return (x, y) => materialAt(x, y).rgb;
  return (left, top) => {
    let [red, green, blue, total] = [0, 0, 0, 0];
    for (let y = top; y < top + side; y++) {
      for (let x = left; x < left + side; x++) {
        const { rgb } = materialAt(x, y);
        const weight = grid.blocked[y * grid.width + x] ? 3 * side : 1;
        red += weight * rgb[0];
        green += weight * rgb[1];
        blue += weight * rgb[2];
        total += weight;
      }
    }
    return [red / total, green / total, blue / total];
  };
}
