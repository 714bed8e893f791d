import type { Point } from "../../shared/space.js";
import type { SteerBody } from "../../shared/steer.js";
import type { Ground } from "./ground.js";
import { distanceBetween } from "./solids.js";
import { findWay, isInSight, lengthAlong, pointBetween } from "./way.js";

/** 63% of an error is gone after this time. */
const FADE_MS = 120;
/** But one of up to `WALKED` cells is made up at no more than `BRISK` times the unit's speed. */
const WALKED = 2;
const BRISK = 1.5;
/** A unit that is drawn more than its own width too far ahead, or inside another, waits this long, and then goes back. */
const PATIENCE_MS = 700;
/** A correction longer than this, in cells, plus half a second's walk, is drawn as a jump. */
const LONGEST = 4;
/** The search for a way round a wall looks at this many cells. */
const WAY_ROUND_CELLS = 100;
const UNSEEN = 0.001;

/** When a prediction changes, the unit is still drawn where it was, and makes up the difference round any walls. */
export class Correction {
  /** From where it is believed to be, to where it is drawn. */
  private x = 0;
  private y = 0;
  /** What has happened since it was last drawn where it is believed to be. */
  private isOverWalls = false;
  private isHurried = false;
  private waitedMs = 0;

  constructor(
    private ground: Ground,
    /** Unset by a jump, after which it does not matter. */
    private drawn: Point | undefined,
  ) {}

  /** The unit was believed to be at `from`, and is at `to` on this ground. */
  add(from: Point, to: Point, ground: Ground, isOverWalls: boolean): void {
    this.isOverWalls ||= isOverWalls;
    this.ground = ground;
    this.x += from.x - to.x;
    this.y += from.y - to.y;
    if (!isOverWalls && distanceBetween(from, to) > LONGEST + ground.unit.topSpeed / 2) this.clear();
  }

  clear(): void {
    this.x = this.y = 0;
    this.drawn = undefined;
  }

  /** For an error that is motion in its own right, such as a push. */
  hurry(): void {
    this.isHurried = true;
  }

  /** Where to draw a unit that is believed to be at a point, so long after the last frame. `walker` is on its way. */
  follow(believed: Point, elapsedMs: number, walker?: SteerBody): Point {
    const carried = { x: believed.x + this.x, y: believed.y + this.y };
    const { ground, drawn = carried } = this;
    const error = Math.hypot(this.x, this.y);
    const brisk = this.isHurried
      ? error
      : Math.max(error - WALKED, (BRISK * ground.unit.topSpeed * FADE_MS) / 1000, 0.5);
    const share = error < UNSEEN ? 1 : (1 - Math.exp(-elapsedMs / FADE_MS)) * Math.min(1, brisk / error);
    const wanted = pointBetween(carried, believed, share);
    if (error < UNSEEN) this.isOverWalls = this.isHurried = false;

    // One that has got ahead of itself, as it does in a crowd, waits to be caught up with rather than goes back.
    const { headingX = 0, headingY = 0 } = (!this.isHurried && walker) || {};
    const back = Math.max(0, (drawn.x - wanted.x) * headingX + (drawn.y - wanted.y) * headingY);
    const isAmiss =
      error > 2 * ground.unit.radius ||
      ground.solids.some((solid) => distanceBetween(solid, drawn) < solid.radius);
    this.waitedMs = back > 0 && isAmiss ? this.waitedMs + elapsedMs : 0;
    if (this.waitedMs > PATIENCE_MS) this.hurry();

    if (error < UNSEEN && back === 0) this.drawn = believed;
    else if (this.isOverWalls) this.drawn = wanted;
    else if (isInSight(ground, believed, drawn))
      this.drawn = ground.slid(drawn, { x: wanted.x + headingX * back, y: wanted.y + headingY * back });
    else this.drawn = this.roundWalls(drawn, believed, distanceBetween(drawn, carried), share);
    this.x = this.drawn.x - believed.x;
    this.y = this.drawn.y - believed.y;
    return this.drawn;
  }

  /** Goes as far as the belief has, and a share of the way to it. */
  private roundWalls(drawn: Point, believed: Point, walked: number, share: number): Point {
    const { ground } = this;
    const { points, isWhole } = findWay(ground, drawn, believed, WAY_ROUND_CELLS);
    // A new wall has cut it off, or it has leapt an old one.
    this.isOverWalls = !isWhole;
    if (!isWhole) return pointBetween(drawn, believed, share);
    const [corner = believed] = points;
    const step = walked + lengthAlong(drawn, points) * share;
    return ground.slid(drawn, corner, Math.min(1, step / distanceBetween(drawn, corner) || 0));
  }
}
