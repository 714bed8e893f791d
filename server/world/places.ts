import type { Point } from "../../shared/space.js";
import type { AssemblyArea } from "./assembly-area.js";
import { WALKING } from "./bodies.js";
import { distance } from "./geometry.js";
import type { Scene } from "./scene.js";
import { latticeSpots, TOUCHING } from "./spots.js";
import { fitsAt } from "./walls.js";

/** Places stand at least this share of a diameter apart, so a unit can take one without jostling the next. */
const ELBOW_ROOM = 1.1;

/** The places given out for one order, to units of every size and class. */
export class Places {
  private readonly buckets = new Map<number, Set<Point>>();
  private readonly radii = new Map<Point, number>();
  private readonly bucketSize: number;

  constructor(
    private readonly scene: Scene,
    /** The slots of the order's units, which are in nobody's way since they are about to leave. */
    private readonly isMember: (slot: number) => boolean,
    largestRadius: number,
  ) {
    this.bucketSize = 2 * largestRadius * ELBOW_ROOM;
  }

  /** Up to `count` new places, nearest to the goal first, growing the area as far as it takes. */
  reserve(area: AssemblyArea, radius: number, count: number): Point[] {
    const places: Point[] = [];
    while (places.length < count) {
      const cell = area.takeCell();
      if (cell < 0) break;
      for (const spot of latticeSpots(area.footing, cell)) {
        if (places.length === count || !this.isAvailable(spot, radius)) continue;
        if (!fitsAt(area.footing, radius, spot) || this.isStoodOn(spot, radius)) continue;
        const bucket = this.bucketAt(spot.x, spot.y);
        this.buckets.set(bucket, (this.buckets.get(bucket) ?? new Set<Point>()).add(spot));
        this.radii.set(spot, radius);
        places.push(spot);
      }
    }
    return places;
  }

  release(place: Point): void {
    this.buckets.get(this.bucketAt(place.x, place.y))?.delete(place);
  }

  private bucketAt(x: number, y: number): number {
    return Math.floor(y / this.bucketSize) * 0x10000 + Math.floor(x / this.bucketSize);
  }

  private isAvailable(spot: Point, radius: number): boolean {
    const middle = this.bucketAt(spot.x, spot.y);
    for (const rowOffset of [0, -0x10000, 0x10000]) {
      for (const columnOffset of [0, -1, 1]) {
        for (const place of this.buckets.get(middle + rowOffset + columnOffset) ?? []) {
          const reach = radius + (this.radii.get(place) as number);
          // Units that exactly fill their cells would otherwise leave every other cell empty.
          if (distance(spot, place) < Math.min(reach * ELBOW_ROOM, Math.ceil(reach)) - TOUCHING) return false;
        }
      }
    }
    return true;
  }

  private isStoodOn(spot: Point, radius: number): boolean {
    const { neighbours, bodies } = this.scene;
    return neighbours
      .list(spot.x, spot.y, radius - TOUCHING)
      .some((slot) => bodies.mode[slot] !== WALKING && !this.isMember(slot));
  }
}
