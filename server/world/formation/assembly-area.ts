import type { Point, Rect } from "../../../shared/space.js";
import { distance, isNearlyStraight, pointTowards } from "../base/geometry.js";
import { openWalk } from "../places/free-spots.js";
import { beyondZone, type Zone } from "../places/zone.js";
import { finalRoute, type Path } from "../routing/path.js";
import { Flood } from "../terrain/flood.js";
import type { AgentProfile } from "../terrain/profile.js";
import { FORMATION } from "./tuning.js";

/** The cells round a group's goal, as far as its spots need. */
export class AssemblyArea extends Flood {
  readonly goal: Point;
  /** For a cell behind a bend: the last cell on the way to it that lies straight from the goal. */
  private readonly bends = new Map<number, number>();

  /** In the order in which they were taken. */
  private readonly cells: number[] = [];

  constructor(
    private readonly profile: AgentProfile,
    goalCell: number,
    zone: Zone | undefined,
  ) {
    // It has every cell that reaches into the zone.
    super(
      profile.grid,
      goalCell,
      zone && ((cell) => beyondZone(zone, profile.centreOf(cell)) <= Math.SQRT1_2),
    );
    this.goal = profile.centreOf(goalCell);
  }

  override take(): number {
    const cell = super.take();
    if (cell >= 0) this.cells.push(cell);
    return cell;
  }

  /** The cell that so many others are nearer than, taken now if it is the next; or -1. */
  cellAfter(count: number): number {
    return this.cells[count] ?? this.take();
  }

  /** The longest walk from the goal to a formation's spot: round a grove, but not round the end of a wall. */
  longestWalkTo(spot: Point): number {
    return openWalk(this.profile) * distance(this.goal, spot) + 2 * FORMATION.near;
  }

  isOnThisSide(spot: Point): boolean {
    const cell = this.profile.cellAt(spot.x, spot.y);
    return this.has(cell) && this.distanceTo(cell) <= this.longestWalkTo(spot);
  }

  /** Where a spot of the area would lie if the way to it were pulled out straight from the goal. */
  straightened(spot: Point): Point {
    const cell = this.profile.cellAt(spot.x, spot.y);
    if (!this.has(cell) || isNearlyStraight(this.goal, spot, this.distanceTo(cell))) return spot;
    return pointTowards(this.goal, this.profile.centreOf(this.bendBefore(cell)), this.distanceTo(cell));
  }

  /** Where a unit would be if its path were pulled out straight, on the side from which it will arrive. */
  approachPoint({ route, end }: Path, remaining: number): Point {
    const { goal } = this;
    const { cells } = finalRoute(route);
    let entry = goal;
    for (let index = cells.length - 2, walked = 0; index >= 0; index--) {
      const corner = this.profile.centreOf(cells[index]);
      walked += distance(entry, corner);
      if (!isNearlyStraight(goal, corner, walked)) break;
      entry = corner;
      if (!this.has(cells[index])) break;
    }
    return pointTowards(goal, entry, remaining - distance(goal, end));
  }

  /** A way between two cells of the area: towards the goal until the two branches meet, then out again. */
  wayBetween(from: number, to: number): number[] {
    const inward = [from];
    const outward = [to];
    for (let inner = from, outer = to; inner !== outer; ) {
      if (this.distanceTo(inner) >= this.distanceTo(outer)) {
        inner = this.parentOf(inner);
        inward.push(inner);
      } else {
        outer = this.parentOf(outer);
        outward.push(outer);
      }
    }
    return inward.concat(outward.reverse().slice(1));
  }

  /** Whether a change to these cells may have touched the area. */
  isNear({ x, y, width, height }: Rect): boolean {
    const { goal } = this;
    const reach = this.radius + this.profile.size + 2;
    return (
      goal.x > x - reach && goal.x < x + width + reach && goal.y > y - reach && goal.y < y + height + reach
    );
  }

  private bendBefore(start: number): number {
    const behind: number[] = [];
    let cell = start;
    while (
      !this.bends.has(cell) &&
      !isNearlyStraight(this.goal, this.profile.centreOf(cell), this.distanceTo(cell))
    ) {
      behind.push(cell);
      cell = this.parentOf(cell);
    }
    const bend = this.bends.get(cell) ?? cell;
    for (const hidden of behind) this.bends.set(hidden, bend);
    return bend;
  }
}
