import type { Point } from "../../../shared/space.js";
import { distance } from "../base/geometry.js";
import { type Body, TOUCHING } from "../bodies/roster.js";

const BUCKET_ROW = 0x8000;

interface Claim {
  spot: Point;
  radius: number;
  layer: number;
  holder: Body | undefined;
}

/** The spots that units are on their way to, so that no two are given the same ground. */
export class Claims {
  private readonly buckets = new Map<number, Claim[]>();
  private widest = 0;

  constructor(
    private readonly bucketSize: number,
    /** Spots stand this share of a diameter apart, so that a unit can take one without jostling the next. */
    private readonly elbowRoom: number,
  ) {}

  add(spot: Point, radius: number, layer: number, holder?: Body): void {
    const key = this.keyOf(spot);
    const claim = { spot, radius, layer, holder };
    this.widest = Math.max(this.widest, radius);
    if (!this.buckets.get(key)?.push(claim)) this.buckets.set(key, [claim]);
  }

  remove(spot: Point): void {
    const key = this.keyOf(spot);
    const rest = this.buckets.get(key)?.filter((claim) => claim.spot !== spot) ?? [];
    if (rest.length > 0) this.buckets.set(key, rest);
    else this.buckets.delete(key);
  }

  isFree(spot: Point, radius: number, layer: number, counts?: (holder: Body) => boolean): boolean {
    const span = (radius + this.widest) * this.elbowRoom;
    const left = this.indexOf(spot.x - span);
    const right = this.indexOf(spot.x + span);
    for (let row = this.indexOf(spot.y - span); row <= this.indexOf(spot.y + span); row++) {
      for (let column = left; column <= right; column++) {
        const claims = this.buckets.get(row * BUCKET_ROW + column);
        for (let index = 0; claims && index < claims.length; index++) {
          const reach = radius + claims[index].radius;
          // Units that exactly fill their cells would otherwise leave every other cell empty.
          const least = Math.min(reach * this.elbowRoom, Math.ceil(reach)) - TOUCHING;
          if (claims[index].layer !== layer || distance(spot, claims[index].spot) >= least) continue;
          if (!counts || counts(claims[index].holder as Body)) return false;
        }
      }
    }
    return true;
  }

  private indexOf(coordinate: number): number {
    return Math.floor(coordinate / this.bucketSize);
  }

  private keyOf({ x, y }: Point): number {
    return this.indexOf(y) * BUCKET_ROW + this.indexOf(x);
  }
}
