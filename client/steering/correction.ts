import type { Point } from "../../shared/space.js";
import { slide } from "../../shared/walls.js";
import type { Ground } from "./ground.js";
import { distanceBetween } from "./solids.js";

/** 63% of an error is gone after this time. */
const FADE_MS = 120;
/** A correction longer than this, in cells, plus half a second's walk, is a teleport and is not blended. */
const TELEPORT_DISTANCE = 4;
const UNSEEN = 0.001;

/** When a prediction changes, the unit is still drawn where it was, and the difference fades. */
export class Correction {
  private x = 0;
  private y = 0;
  /** It is in a link, or a wall has come between it and where it is drawn. */
  private crossesWall = false;

  constructor(private ground: Ground) {}

  get isOver(): boolean {
    return this.x === 0 && this.y === 0;
  }

  /** The unit was believed to be at `from`, and is at `to` on this ground. */
  add(from: Point, to: Point, ground: Ground, isInLink: boolean): void {
    const isTeleport = distanceBetween(from, to) > TELEPORT_DISTANCE + ground.unit.topSpeed / 2;
    const drawn = isTeleport ? to : this.applyTo(from);
    this.ground = ground;
    this.x = drawn.x - to.x;
    this.y = drawn.y - to.y;
    this.crossesWall = isInLink || distanceBetween(this.slidFrom(to), drawn) > UNSEEN;
  }

  clear(): void {
    this.x = this.y = 0;
  }

  fade(elapsedMs: number): void {
    const kept = Math.hypot(this.x, this.y) > UNSEEN ? Math.exp(-elapsedMs / FADE_MS) : 0;
    this.x *= kept;
    this.y *= kept;
  }

  /** Where to draw a unit that is believed to be at a point. */
  applyTo(point: Point): Point {
    return this.crossesWall ? { x: point.x + this.x, y: point.y + this.y } : this.slidFrom(point);
  }

  private slidFrom({ x, y }: Point): Point {
    const point = { x, y };
    slide(this.ground, this.ground.unit.radius, point, this.x, this.y);
    return point;
  }
}
