// Path smoothing, one leg at a time: most orders are replaced long before their end, and a unit that the crowd
// has pushed aside needs a leg from where it stands, not from where it should have been.
import { MAX_PENALTY, type Point } from "../../shared/space.js";
import type { Footing } from "./footing.js";
import { distance, pointTowards } from "./geometry.js";
import { Sight } from "./sight.js";
import type { Trail } from "./trail.js";
import type { Unit } from "./unit.js";
import { fitsAt } from "./walls.js";

/** Halvings between the last point seen and the first one hidden. More would barely shorten the walk. */
const REFINEMENTS = 3;
/** How many steps along its trail a strayed unit looks, either way, for a point to rejoin it. */
const REJOIN_STEPS = 64;
/** A turn distance up to this fits in the room that a corner leaves anyway. */
const TIGHT_TURN = 0.5;
const ON_THE_CELL = 0.5;
const ROUNDING = 1e-6;

/** Finds the farthest point of a trail that a unit can walk straight to. The leg stays in its fields. */
export class Lookout {
  readonly aim: Point = { x: 0.5, y: 0.5 };
  /** How far along the leg the unit passes whatever hides the rest of the trail: the leg's waypoint. */
  waypointAt = 0;
  /** The length of the route after the aim; 0 only if the aim is the trail's end. */
  beyond = 0;

  private readonly sight = new Sight();
  /** The trail's points ahead of the cursor, with the cost and the highest penalty of the way to each. */
  private readonly ahead: (Point & { cost: number; dearest: number })[] = [];
  private listed = 0;
  private lastIndex = 0;

  /** Moves the trail's cursor to the aim. Returns false if no part of the trail is in sight. */
  look({ footing, radius, gait }: Unit, from: Point, trail: Trail): boolean {
    if (!this.rejoin(footing, radius, from, trail)) return false;
    const firstStep = trail.step;
    // One past the last cell comes the exact end.
    this.lastIndex = trail.steps - firstStep + 1;
    // A line that has drifted across a corner of dear terrain is no licence to cross more of it.
    const { penalty } = footing.grid;
    const accepted = Math.max(trail.ceiling, penalty[footing.cellAt(from.x, from.y)]);
    trail.ceiling = Math.max(Math.min(this.sight.dearest, accepted), penalty[trail.cell]);
    this.listed = 0;
    this.list(footing, trail, this.sight.cost, trail.ceiling);

    let seen = 0;
    let hidden = this.lastIndex + 1;
    let hiddenAt = Number.POSITIVE_INFINITY;
    for (let refinements = 0; hidden - seen > 1 && refinements < REFINEMENTS; ) {
      const galloping = hidden > this.lastIndex;
      if (!galloping) refinements++;
      const index = galloping ? Math.min(3 * seen + 2, this.lastIndex) : (seen + hidden) >> 1;
      if (this.canCutTo(footing, radius, from, trail, index)) seen = index;
      else {
        hidden = index;
        hiddenAt = this.sight.reached;
      }
    }

    trail.moveTo(Math.min(trail.steps, firstStep + seen));
    this.aim.x = this.ahead[seen].x;
    this.aim.y = this.ahead[seen].y;
    this.waypointAt = Math.min(hiddenAt, distance(from, this.aim));
    const tail = distance(footing.centreOf(trail.lastCell), trail.end);
    this.beyond = seen === this.lastIndex ? 0 : trail.remaining + tail + ROUNDING;
    if (gait.turnDistance > TIGHT_TURN && this.beyond > 0 && this.waypointAt > 2 * gait.turnDistance) {
      this.standOff(footing, radius, gait.turnDistance, from, trail);
    }
    return true;
  }

  /** A turn can start early only round a waypoint that stands clear of the corner, so this moves it outwards. */
  private standOff(footing: Footing, radius: number, turnDistance: number, from: Point, trail: Trail): void {
    const { aim, sight } = this;
    const { step } = trail;
    trail.moveTo(Math.min(trail.steps, step + Math.ceil(2 * turnDistance)));
    const onward = footing.centreOf(trail.cell);
    trail.moveTo(step);
    const corner = pointTowards(from, aim, this.waypointAt);
    const legX = (corner.x - from.x) / this.waypointAt;
    const legY = (corner.y - from.y) / this.waypointAt;
    const [onwardX, onwardY] = [onward.x - corner.x, onward.y - corner.y];
    const turn = Math.atan2(legX * onwardY - legY * onwardX, legX * onwardX + legY * onwardY);
    // How far the middle of a circular arc lies from the waypoint that it rounds.
    const berth = turnDistance * Math.tan(turn / 4);
    const wide = { x: corner.x + legY * berth, y: corner.y - legX * berth };
    if (!fitsAt(footing, radius, wide) || !sight.isClear(footing, radius, from, wide, trail.ceiling)) return;
    if (!sight.isClear(footing, radius, wide, aim, trail.ceiling)) return;
    this.beyond += distance(wide, aim);
    this.waypointAt = distance(from, wide);
    Object.assign(aim, wide);
  }

  /** Leaves the cursor on a cell in sight, as near as possible to where it was. */
  private rejoin(footing: Footing, radius: number, from: Point, trail: Trail): boolean {
    const { step } = trail;
    // A unit slides round a corner that only its edge would catch, so for its present aim the centre is enough.
    if (this.seesCursor(footing, 0, from, trail)) return true;
    for (const sign of [-1, 1]) {
      for (let offset = 1; offset <= REJOIN_STEPS; offset *= 2) {
        trail.moveTo(Math.max(0, Math.min(trail.steps, step + sign * offset)));
        if (this.seesCursor(footing, radius, from, trail)) return true;
      }
    }
    trail.moveTo(step);
    return false;
  }

  private seesCursor(footing: Footing, radius: number, from: Point, trail: Trail): boolean {
    return this.sight.isClear(footing, radius, from, footing.centreOf(trail.cell), MAX_PENALTY);
  }

  /** A cut may neither enter dearer terrain than the stretch that it replaces, nor cost more in all. */
  private canCutTo(footing: Footing, radius: number, from: Point, trail: Trail, index: number): boolean {
    while (this.listed <= index) this.listNext(footing, trail);
    const point = this.ahead[index];
    const { sight } = this;
    // The trail's own next step is no cut. A diagonal one may graze a dear corner, which steering skirts.
    const isNextStep = index === 1 && distance(from, this.ahead[0]) < ON_THE_CELL;
    if (!sight.isClear(footing, radius, from, point, isNextStep ? MAX_PENALTY : point.dearest)) return false;
    if (!isNextStep && sight.cost > point.cost + ROUNDING) return false;
    trail.ceiling = point.dearest;
    return true;
  }

  private listNext(footing: Footing, trail: Trail): void {
    const { penalty } = footing.grid;
    const last = this.ahead[this.listed - 1];
    const left = penalty[trail.cell];
    if (this.listed < this.lastIndex) {
      trail.forward();
      const entered = penalty[trail.cell];
      const cost = last.cost + trail.stepLength * (1 + (left + entered) / 20);
      this.list(footing, trail, cost, Math.max(last.dearest, entered));
      return;
    }
    const paid = Math.max(left, penalty[footing.cellAt(trail.end.x, trail.end.y)]);
    this.list(
      footing,
      trail,
      last.cost + distance(last, trail.end) * (1 + paid / 10),
      Math.max(last.dearest, paid),
    );
    Object.assign(this.ahead[this.lastIndex], { x: trail.end.x, y: trail.end.y });
  }

  private list({ inset }: Footing, trail: Trail, cost: number, dearest: number): void {
    if (this.listed === this.ahead.length) this.ahead.push({ x: 0.5, y: 0.5, cost: 0.5, dearest: 0 });
    const point = this.ahead[this.listed++];
    point.x = trail.column + 0.5 + inset;
    point.y = trail.row + 0.5 + inset;
    point.cost = cost;
    point.dearest = dearest;
  }
}
