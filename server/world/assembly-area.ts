import type { Point, Rect } from "../../shared/space.js";
import { STEP_X, STEP_Y } from "../grid/steps.js";
import type { Footing } from "./footing.js";
import { isNearlyStraight, pointTowards } from "./geometry.js";

/** Small whole lengths for a straight and a diagonal step, so that plain lists can order the flood. */
const STRAIGHT = 5;
const DIAGONAL = 7;

interface Reached {
  parent: number;
  length: number;
}

/** The cells round a group's goal, taken nearest first by walking distance, and only as far as it needs. */
export class AssemblyArea {
  /** The walking distance from the goal to the last cell taken. */
  radius = 0;
  private readonly taken = new Map<number, Reached>();
  /** By length: pairs of a cell and the cell that it was reached from. */
  private readonly frontier: number[][];
  private length = 0;

  constructor(
    readonly footing: Footing,
    readonly goalCell: number,
  ) {
    this.frontier = [[goalCell, -1]];
  }

  has(cell: number): boolean {
    return this.taken.has(cell);
  }

  /** The next nearest cell, or -1 once the whole region is taken. */
  takeCell(): number {
    const { steps, width } = this.footing.grid;
    for (; this.length < this.frontier.length; this.length++) {
      const pairs = this.frontier[this.length];
      while (pairs?.length) {
        const parent = pairs.pop() as number;
        const cell = pairs.pop() as number;
        if (this.taken.has(cell)) continue;
        this.taken.set(cell, { parent, length: this.length });
        this.radius = this.length / STRAIGHT;
        for (let direction = 0; direction < 8; direction++) {
          const next = cell + STEP_Y[direction] * width + STEP_X[direction];
          if (!(steps[cell] & (1 << direction)) || this.taken.has(next)) continue;
          const length = this.length + (direction & 1 ? DIAGONAL : STRAIGHT);
          this.frontier[length] ??= [];
          this.frontier[length].push(next, cell);
        }
        return cell;
      }
    }
    return -1;
  }

  /** Where a spot of the area would lie if the way to it were pulled out straight from the goal. */
  straightened(spot: Point): Point {
    const goal = this.footing.centreOf(this.goalCell);
    const own = this.taken.get(this.footing.cellAt(spot.x, spot.y));
    for (let step = own, point = spot; own && step; step = this.taken.get(step.parent)) {
      if (isNearlyStraight(goal, point, step.length / STRAIGHT)) {
        return step === own ? spot : pointTowards(goal, point, own.length / STRAIGHT);
      }
      point = this.footing.centreOf(step.parent);
    }
    return spot;
  }

  /** A way between two cells of the area: towards the goal until the two branches meet, then out again. */
  wayBetween(from: number, to: number): Int32Array {
    const inward = [from];
    const outward = [to];
    for (let inner = from, outer = to; inner !== outer; ) {
      const innerStep = this.taken.get(inner) as Reached;
      const outerStep = this.taken.get(outer) as Reached;
      if (innerStep.length >= outerStep.length) {
        inner = innerStep.parent;
        inward.push(inner);
      } else {
        outer = outerStep.parent;
        outward.push(outer);
      }
    }
    return Int32Array.from([...inward, ...outward.reverse().slice(1)]);
  }

  /** Whether a change to these cells may have touched the area. */
  isNear({ x, y, width, height }: Rect): boolean {
    const goal = this.footing.centreOf(this.goalCell);
    const reach = this.radius + this.footing.size + 1;
    return (
      goal.x > x - reach && goal.x < x + width + reach && goal.y > y - reach && goal.y < y + height + reach
    );
  }
}
