import type { Point } from "../../shared/space.js";
import type { Footing } from "./footing.js";
import { distance, lengthOf } from "./geometry.js";
import type { Scene } from "./scene.js";
import { fitsAt, standingSpot } from "./walls.js";

/** Discs that only touch do not count as overlapping. */
export const TOUCHING = 1e-6;
/** No spot of a cell is further than this from its middle. */
const HALF_DIAGONAL = 0.71;

/** The middle of a cell, then its corner and two of its sides: a half-cell lattice packs any radius well. */
export function latticeSpots(footing: Footing, cell: number): Point[] {
  const { x, y } = footing.centreOf(cell);
  return [
    { x, y },
    { x: x - 0.5, y: y - 0.5 },
    { x: x - 0.5, y },
    { x, y: y - 0.5 },
  ];
}

/** Finds where a unit can stand, clear of walls and of other units. */
export class Spots {
  /** The rings, and the distance, within which the last search found no room. An army spawned at one point skips them. */
  private full = { key: "", rings: 0, distance: 0 };

  constructor(private readonly scene: Scene) {}

  /** Must be called when a unit leaves its spot between ticks. */
  forget(): void {
    this.full.key = "";
  }

  /** `self` is the slot of the unit being moved, which is not in its own way. */
  nearest(footing: Footing, radius: number, wanted: Point, self = -1): Point | undefined {
    if (self >= 0) this.forget();
    return this.search(footing, radius, wanted, (spot) => this.isFree(spot, radius, self));
  }

  /** The nearest spot clear of walls, whoever stands on it. */
  nearestFloor(footing: Footing, radius: number, wanted: Point): Point | undefined {
    this.forget();
    return this.search(footing, radius, wanted, () => true);
  }

  private search(
    footing: Footing,
    radius: number,
    wanted: Point,
    isFree: (spot: Point) => boolean,
  ): Point | undefined {
    const clearOfWalls = fitsAt(footing, radius, wanted);
    if (clearOfWalls && isFree(wanted)) return wanted;

    const { width, height } = footing.grid;
    const column = Math.max(0, Math.min(width - 1, Math.floor(wanted.x - footing.inset)));
    const row = Math.max(0, Math.min(height - 1, Math.floor(wanted.y - footing.inset)));
    const key = [this.scene.tick, this.scene.grid.version, footing.index, radius, wanted.x, wanted.y].join();
    if (key !== this.full.key) this.full = { key, rings: 0, distance: 0 };
    const { full } = this;
    // From outside the grid, rings still spread from the nearest cell on it.
    const outside = distance(wanted, footing.centreOf(row * width + column));

    let best: Point | undefined;
    let bestDistance = Number.POSITIVE_INFINITY;
    const consider = (spot: Point): void => {
      const away = distance(spot, wanted);
      if (away < full.distance || away >= bestDistance) return;
      if (!fitsAt(footing, radius, spot) || !isFree(spot)) return;
      best = spot;
      bestDistance = away;
    };
    const lastRing = Math.max(column, row, width - 1 - column, height - 1 - row);
    for (let ring = full.rings; ring <= lastRing && ring - 1 < bestDistance; ring++) {
      forEachOpenCellInRing(footing, column, row, ring, (x, y) => {
        const away = lengthOf(x + 0.5 + footing.inset - wanted.x, y + 0.5 + footing.inset - wanted.y);
        if (away + HALF_DIAGONAL < full.distance || away - HALF_DIAGONAL > bestDistance) return;
        const cell = y * width + x;
        for (const spot of latticeSpots(footing, cell)) consider(spot);
        // Off the lattice only beside the point itself, or later units would pack badly.
        if (!clearOfWalls && ring <= 1 && outside < 1) consider(standingSpot(footing, radius, cell, wanted));
      });
      if (!best) full.rings = ring + 1;
    }
    if (best) full.distance = bestDistance;
    return best;
  }

  private isFree(spot: Point, radius: number, self: number): boolean {
    const { neighbours } = this.scene;
    const count = neighbours.near(spot.x, spot.y, radius - TOUCHING);
    return count === 0 || (count === 1 && neighbours.found[0] === self);
  }
}

function forEachOpenCellInRing(
  footing: Footing,
  column: number,
  row: number,
  ring: number,
  visit: (x: number, y: number) => void,
): void {
  const { width, height, blocked } = footing.grid;
  for (let y = Math.max(0, row - ring); y <= Math.min(height - 1, row + ring); y++) {
    const stride = Math.abs(y - row) === ring ? 1 : 2 * ring;
    for (let x = column - ring; x <= column + ring; x += stride) {
      if (x >= 0 && x < width && !blocked[y * width + x]) visit(x, y);
    }
  }
}
