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

const OPEN = new Map(
  [
    material("grass", [104, 138, 84]),
    material("ground", [128, 150, 104]),
    material("road", [186, 167, 124]),
    material("swamp", [82, 104, 72]),
    material("ford", [98, 146, 160]),
  ].map((entry) => [entry.name, entry]),
);
const SOLID = new Map(
  [material("water", [50, 99, 133]), material("forest", [42, 76, 54]), material("rock", [103, 102, 104])].map(
    (entry) => [entry.name, entry],
  ),
);
const WALL = material("wall", [62, 68, 82]);

/** A repeatable number in [0, 1) for a pair of whole numbers. */
export function noise(x: number, y: number): number {
  let mixed = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
}

function openMaterial(kind: string): Material {
  const seed = [...kind].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) | 0;
  const channel = (index: number): number => Math.round(105 + 65 * noise(seed, index));
  return (
    OPEN.get(kind === "water" ? "ford" : kind) ?? material("other", [channel(0), channel(1), channel(2)])
  );
}

/** Looks up cells' materials. A blocked cell is a wall unless its kind is water, forest or rock. */
export function materialsOf(grid: NavGrid): (x: number, y: number) => Material {
  const { width, height, blocked, terrain, terrainKinds } = grid;
  const open = terrainKinds.map(openMaterial);
  const solid = terrainKinds.map((kind) => SOLID.get(kind) ?? WALL);
  return (x, y) => {
    // The edge repeats outwards, so that the map's border gets no shore or shadow.
    const cell = Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x));
    return (blocked[cell] ? solid : open)[terrain[cell]];
  };
}
