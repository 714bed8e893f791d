import { createNoise2D } from "simplex-noise";
import type { Point } from "../../../shared/space.js";

export const GRASS = 0;
export const ROAD = 1;
export const SWAMP = 2;
export const WATER = 3;
export const ROCK = 4;
export const WALL = 5;
export const FOREST = 6;

export const KIND_NAMES = ["grass", "road", "swamp", "water", "rock", "wall", "forest"];

export const isSolid = (kind: number): boolean => kind >= WATER;

/** Smooth noise, mostly within ±0.7. */
export type Field = (x: number, y: number) => number;

/** The side of the map that the generator's lengths are tuned for. */
const FULL_SIDE = 300;

/** A map being drawn: one kind of terrain a cell. */
export class Land {
  readonly kinds: Uint8Array;
  /** Features shrink to fit a small map. A large one gets more of them instead. */
  readonly scale: number;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly random: () => number,
  ) {
    this.kinds = new Uint8Array(width * height);
    this.scale = Math.min(1, Math.min(width, height) / FULL_SIDE);
  }

  between(least: number, most: number): number {
    return least + this.random() * (most - least);
  }

  /** A new field whose largest features are about `wavelength` cells across on a full-sized map. */
  field(wavelength: number, octaves: number): Field {
    const noise = createNoise2D(this.random);
    const lowest = 1 / (wavelength * Math.sqrt(this.scale));
    return (x, y) => {
      let sum = 0;
      for (let octave = 0, weight = 0.65, frequency = lowest; octave < octaves; octave++) {
        // Simplex noise is 0 at its origin whatever the seed, so each octave looks elsewhere.
        sum += weight * noise(x * frequency + 17.3 * (octave + 1), y * frequency + 5.7);
        weight *= 0.45;
        frequency *= 2.1;
      }
      return sum;
    };
  }

  /** Visits the cells within `reach` of a point along both axes, with their centres' offsets from it. */
  around(centre: Point, reach: number, visit: (cell: number, dx: number, dy: number) => void): void {
    const lastX = Math.min(this.width - 1, Math.floor(centre.x + reach));
    const lastY = Math.min(this.height - 1, Math.floor(centre.y + reach));
    for (let y = Math.max(0, Math.floor(centre.y - reach)); y <= lastY; y++) {
      for (let x = Math.max(0, Math.floor(centre.x - reach)); x <= lastX; x++) {
        visit(y * this.width + x, x + 0.5 - centre.x, y + 0.5 - centre.y);
      }
    }
  }

  /** Repaints a disc; `repaint` is given each cell's present kind. */
  disc(centre: Point, radius: number, repaint: (kind: number) => number): void {
    this.around(centre, radius, (cell, dx, dy) => {
      if (dx * dx + dy * dy <= radius * radius) this.kinds[cell] = repaint(this.kinds[cell]);
    });
  }
}
