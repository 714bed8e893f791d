import type { UnitMotion } from "../shared/protocol.js";
import type { NavUnit } from "./types.js";

/** A correction is spread over up to this many ticks that have not been drawn yet. */
const BLEND_TICKS = 3;
/** A correction longer than this, in cells, plus what the unit could have walked, is a teleport. */
const TELEPORT_DISTANCE = 1;

/** Straight, even motion from `tick` until the next leg starts. */
interface Leg {
  tick: number;
  x: number;
  y: number;
  vx: number;
  vy: number;
  cellsPerTick: number;
  heading: number;
  next: Leg | undefined;
}

/**
 * One unit's motion as a chain of legs. The server only writes a unit once its straight line is off by the
 * sync tolerance. Because drawing trails the server, that error can be taken out before it is shown: the
 * line is bent to meet the new position, instead of overshooting it and snapping back.
 */
export class UnitTrack implements NavUnit {
  // Fields start as numbers: one that is ever undefined makes the engine allocate on each write to it.
  owner = "";
  radius = 0;
  x = 0;
  y = 0;
  heading = 0;
  speed = 0;
  /** The number of the last patch that held this unit. */
  seenInPatch = 0;

  private first: Leg;
  private last: Leg;
  // The motion fields as last read, to tell when they change.
  private sentTick = 0;
  private sentX = 0;
  private sentY = 0;

  constructor(
    readonly id: number,
    motion: UnitMotion,
  ) {
    this.remember(motion);
    this.first = this.last = legFrom(motion, motion.tick, 0);
    this.heading = this.first.heading;
  }

  /** Takes in the unit's state as of `tick`. Nothing before `earliestTick` will be drawn again. */
  follow(motion: UnitMotion, tick: number, earliestTick: number): void {
    const { last } = this;
    const isSamePlace = motion.tick === this.sentTick && motion.x === this.sentX && motion.y === this.sentY;
    if (isSamePlace && motion.vx === last.vx && motion.vy === last.vy) return;
    this.remember(motion);
    this.dropLegsBefore(earliestTick);
    const leg = legFrom(motion, tick, last.heading);
    const blend = blendBetween(last, leg, Math.max(earliestTick, last.tick, tick - BLEND_TICKS));
    last.next = blend ?? leg;
    this.last = leg;
  }

  /** Moves to `tick`, and turns by the share `turn` of the way to the direction of travel. */
  show(tick: number, ticksPerSecond: number, turn: number): void {
    this.dropLegsBefore(tick);
    const leg = this.first;
    const elapsed = tick > leg.tick ? tick - leg.tick : 0;
    this.x = leg.x + leg.vx * elapsed;
    this.y = leg.y + leg.vy * elapsed;
    this.speed = leg.cellsPerTick * ticksPerSecond;
    this.heading = wrapAngle(this.heading + wrapAngle(leg.heading - this.heading) * turn);
  }

  private remember({ owner, radius, tick, x, y }: UnitMotion): void {
    this.owner = owner;
    this.radius = radius;
    this.sentTick = tick;
    this.sentX = x;
    this.sentY = y;
  }

  private dropLegsBefore(tick: number): void {
    while (this.first.next && this.first.next.tick <= tick) this.first = this.first.next;
  }
}

function legFrom(motion: UnitMotion, tick: number, restingHeading: number): Leg {
  const { vx, vy } = motion;
  const cellsPerTick = Math.sqrt(vx * vx + vy * vy);
  return {
    tick,
    x: motion.x + vx * (tick - motion.tick),
    y: motion.y + vy * (tick - motion.tick),
    vx,
    vy,
    cellsPerTick,
    heading: cellsPerTick > 0 ? Math.atan2(vy, vx) : restingHeading,
    next: undefined,
  };
}

/** The leg that leaves `from` at `tick` and meets the start of `to`; none if the unit should jump there. */
function blendBetween(from: Leg, to: Leg, tick: number): Leg | undefined {
  const ticks = to.tick - tick;
  const x = from.x + from.vx * (tick - from.tick);
  const y = from.y + from.vy * (tick - from.tick);
  const distance = Math.sqrt((to.x - x) ** 2 + (to.y - y) ** 2);
  const walkable = Math.max(from.cellsPerTick, to.cellsPerTick) * ticks;
  if (ticks <= 0 || distance > walkable + TELEPORT_DISTANCE) return undefined;
  const vx = (to.x - x) / ticks;
  const vy = (to.y - y) / ticks;
  return { tick, x, y, vx, vy, cellsPerTick: distance / ticks, heading: to.heading, next: to };
}

function wrapAngle(angle: number): number {
  if (angle > Math.PI) return angle - 2 * Math.PI;
  return angle < -Math.PI ? angle + 2 * Math.PI : angle;
}
