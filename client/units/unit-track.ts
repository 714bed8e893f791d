import type { Crossing, SyncedUnit } from "../../shared/protocol.js";
import type { Scale } from "../scale.js";

/** A correction is spread over up to this many ticks that have not been drawn yet. */
const BLEND_TICKS = 3;
/** A correction longer than this, in cells, plus what the unit could have walked, is a teleport. */
const TELEPORT_DISTANCE = 1;
/** In place of a heading: the unit faces the way that it goes, or last went. */
const UNTOLD = Number.POSITIVE_INFINITY;

// A track's numbers. First the unit's fields as last read, to tell when they change.
const SENT_TICK = 0;
const SENT_X = 1;
const SENT_Y = 2;
const SENT_FACING = 3;
// Then its legs: straight, even motion from a tick until the next leg starts.
const FIRST = 4;
const TICK = 0;
const X = 1;
const Y = 2;
const VX = 3;
const VY = 4;
const HEADING = 5;
const LEG = 6;

/**
 * One unit's motion as a chain of legs. The server only writes a unit once its straight line is off by the
 * sync tolerance. Because drawing trails the server, that error can be taken out before it is shown: the
 * line is bent to meet the new position, instead of overshooting it and snapping back.
 */
export class UnitTrack {
  // Fields start as numbers: one that is ever undefined makes the engine allocate on each write to it.
  x = 0;
  y = 0;
  heading = 0;
  speed = 0;
  /** The tick of its last teleport. */
  jumpTick = -1;

  /** Chromium allocates each fractional field of an object apart; one array takes a quarter off a large patch. */
  private readonly numbers = [0, 0, 0, UNTOLD];
  /** Where the last leg starts in it. */
  private last = FIRST - LEG;

  /** `synced` is the server's newest word on the unit, in cells. */
  constructor(
    public synced: SyncedUnit,
    private readonly scale: Scale,
  ) {
    this.heading = this.read(synced, 0);
    this.addLeg(synced.tick, synced.x, synced.y, synced.vx, synced.vy, this.heading);
  }

  /** Takes in the unit's state as of `tick`. Nothing before `earliestTick` will be drawn again. */
  follow(synced: SyncedUnit, tick: number, earliestTick: number): void {
    const { numbers } = this;
    const { vx, vy } = synced;
    this.synced = synced;
    const isSamePlace =
      synced.tick === numbers[SENT_TICK] && synced.x === numbers[SENT_X] && synced.y === numbers[SENT_Y];
    const isSameWay = vx === numbers[this.last + VX] && vy === numbers[this.last + VY];
    if ((isSamePlace && isSameWay && facingOf(synced) === numbers[SENT_FACING]) || this.isCrossingAt(tick))
      return;
    this.dropLegsBefore(earliestTick);
    const { last } = this;
    const heading = this.read(synced, numbers[last + HEADING]);
    const x = synced.x + vx * (tick - synced.tick);
    const y = synced.y + vy * (tick - synced.tick);
    const blendFrom = Math.max(earliestTick, numbers[last + TICK], tick - BLEND_TICKS);
    if (blendFrom < tick) {
      this.addLegTo(blendFrom, tick, x, y, heading);
      const extraSpeed = this.speedOf(this.last) - Math.max(this.speedOf(last), Math.sqrt(vx * vx + vy * vy));
      if (extraSpeed * (tick - blendFrom) > TELEPORT_DISTANCE) {
        this.last = last;
        this.jumpTick = tick;
      }
    }
    this.addLeg(tick, x, y, vx, vy, heading);
  }

  /** A link is a glide to its far end, or without a duration a jump, however short it is. */
  cross({ to, tick, ticks }: Crossing): void {
    const { numbers } = this;
    if (ticks > 0) {
      this.addLegTo(tick, tick + ticks, to.x, to.y, 0);
      numbers[this.last + HEADING] = Math.atan2(numbers[this.last + VY], numbers[this.last + VX]);
    }
    this.addLeg(tick + ticks, to.x, to.y, 0, 0, numbers[this.last + HEADING]);
    // Whatever the state says once the unit is out is news.
    numbers[SENT_TICK] = -1;
  }

  isCrossingAt(tick: number): boolean {
    return this.numbers[SENT_TICK] < 0 && tick < this.numbers[this.last + TICK];
  }

  /** Moves to `tick`, and turns by the share `turn` of the way to where it should face. */
  show(tick: number, ticksPerSecond: number, turn: number): void {
    this.dropLegsBefore(tick);
    const { numbers } = this;
    const { origin, pixelsPerCell } = this.scale;
    const elapsed = Math.max(0, tick - numbers[FIRST + TICK]);
    this.x = (numbers[FIRST + X] + numbers[FIRST + VX] * elapsed + origin.x) * pixelsPerCell;
    this.y = (numbers[FIRST + Y] + numbers[FIRST + VY] * elapsed + origin.y) * pixelsPerCell;
    this.speed = this.speedOf(FIRST) * ticksPerSecond * pixelsPerCell;
    this.heading = turned(this.heading, numbers[FIRST + HEADING], turn);
  }

  /** Remembers what was sent, and gives the heading that it means. */
  private read(synced: SyncedUnit, lastHeading: number): number {
    const { numbers } = this;
    const { vx, vy } = synced;
    numbers[SENT_TICK] = synced.tick;
    numbers[SENT_X] = synced.x;
    numbers[SENT_Y] = synced.y;
    numbers[SENT_FACING] = facingOf(synced);
    if (numbers[SENT_FACING] !== UNTOLD) return numbers[SENT_FACING];
    return vx === 0 && vy === 0 ? lastHeading : Math.atan2(vy, vx);
  }

  private speedOf(leg: number): number {
    return Math.sqrt(this.numbers[leg + VX] ** 2 + this.numbers[leg + VY] ** 2);
  }

  private addLeg(tick: number, x: number, y: number, vx: number, vy: number, heading: number): void {
    const { numbers } = this;
    const leg = this.last + LEG;
    numbers[leg + TICK] = tick;
    numbers[leg + X] = x;
    numbers[leg + Y] = y;
    numbers[leg + VX] = vx;
    numbers[leg + VY] = vy;
    numbers[leg + HEADING] = heading;
    this.last = leg;
  }

  /** Adds the leg that leaves the last one at `tick`, and is at the given place at `endTick`. */
  private addLegTo(tick: number, endTick: number, toX: number, toY: number, heading: number): void {
    const { numbers, last } = this;
    const x = numbers[last + X] + numbers[last + VX] * (tick - numbers[last + TICK]);
    const y = numbers[last + Y] + numbers[last + VY] * (tick - numbers[last + TICK]);
    this.addLeg(tick, x, y, (toX - x) / (endTick - tick), (toY - y) / (endTick - tick), heading);
  }

  private dropLegsBefore(tick: number): void {
    const { numbers, last } = this;
    let dropped = 0;
    while (FIRST + dropped < last && numbers[FIRST + dropped + LEG + TICK] <= tick) dropped += LEG;
    if (dropped === 0) return;
    this.last -= dropped;
    for (let at = FIRST; at < this.last + LEG; at++) numbers[at] = numbers[at + dropped];
  }
}

/** Turns by a share of the way to `wanted`, the short way round. */
export function turned(heading: number, wanted: number, share: number): number {
  return wrapAngle(heading + wrapAngle(wanted - heading) * share);
}

/** The heading that the server gives, where it holds. */
function facingOf({ vx, vy, sliding, heading = UNTOLD }: SyncedUnit): number {
  return sliding || (vx === 0 && vy === 0) ? heading : UNTOLD;
}

export function wrapAngle(angle: number): number {
  if (angle > Math.PI) return angle - 2 * Math.PI;
  return angle < -Math.PI ? angle + 2 * Math.PI : angle;
}
