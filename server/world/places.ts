import type { Point } from "../../shared/space.js";
import type { AssemblyArea } from "./assembly-area.js";
import { WALKING } from "./bodies.js";
import { distance } from "./geometry.js";
import type { Scene } from "./scene.js";
import { latticeSpots, TOUCHING } from "./spots.js";
import { fitsAt } from "./walls.js";

/** Places stand at least this share of a diameter apart, so a unit can take one without jostling the next. */
const ELBOW_ROOM = 1.1;
const BUCKET_ROW = 0x8000;
const BUCKETS_AROUND = [0, -BUCKET_ROW, BUCKET_ROW].flatMap((row) => [row, row - 1, row + 1]);

/** The places given out for one order, to units of every size and class. */
export class Places {
  private readonly buckets = new Map<number, { spot: Point; radius: number }[]>();
  private readonly bucketSize: number;

  constructor(
    private readonly scene: Scene,
    /** The slots of the order's units, which are in nobody's way since they are about to leave. */
    private readonly isMember: (slot: number) => boolean,
    largestRadius: number,
  ) {
    this.bucketSize = Math.max(1, 2 * largestRadius * ELBOW_ROOM);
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
        this.buckets.set(bucket, [...(this.buckets.get(bucket) ?? []), { spot, radius }]);
        places.push(spot);
      }
    }
    return places;
  }

  release(place: Point): void {
    const bucket = this.bucketAt(place.x, place.y);
    this.buckets.set(bucket, this.buckets.get(bucket)?.filter(({ spot }) => spot !== place) ?? []);
  }

  private bucketAt(x: number, y: number): number {
    return Math.floor(y / this.bucketSize) * BUCKET_ROW + Math.floor(x / this.bucketSize);
  }

  private isAvailable(spot: Point, radius: number): boolean {
    const middle = this.bucketAt(spot.x, spot.y);
    for (const offset of BUCKETS_AROUND) {
      const places = this.buckets.get(middle + offset);
      for (let index = 0; places && index < places.length; index++) {
        const reach = radius + places[index].radius;
        // Units that exactly fill their cells would otherwise leave every other cell empty.
        if (distance(spot, places[index].spot) < Math.min(reach * ELBOW_ROOM, Math.ceil(reach)) - TOUCHING)
          return false;
      }
    }
    return true;
  }

  private isStoodOn(spot: Point, radius: number): boolean {
    const { neighbours, bodies } = this.scene;
    for (let index = neighbours.near(spot.x, spot.y, radius - TOUCHING) - 1; index >= 0; index--) {
      const slot = neighbours.found[index];
      if (bodies.mode[slot] !== WALKING && !this.isMember(slot)) return true;
    }
    return false;
  }
}
