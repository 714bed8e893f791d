import type { Point } from "../../shared/space.js";
import { checkNumber } from "../grid/checks.js";
import type { Bodies } from "./bodies.js";
import type { Footing } from "./footing.js";
import type { Task } from "./tasks/task.js";
import type { Trail } from "./trail.js";
import type { Gait } from "./types.js";

export const DEFAULT_GAIT: Required<Gait> = {
  speed: 5,
  turnDistance: 0.5,
  turnSpeed: 12,
  stoppingDistance: 0.5,
};

export function checkGait(gait: Gait, current: Required<Gait>): Required<Gait> {
  const { speed, turnDistance, turnSpeed, stoppingDistance } = current;
  return {
    speed: checkNumber("speed", gait.speed ?? speed, 0, 10_000),
    turnDistance: checkNumber("turnDistance", gait.turnDistance ?? turnDistance, 0, 1000),
    turnSpeed: checkNumber("turnSpeed", gait.turnSpeed ?? turnSpeed, 0.01, Number.POSITIVE_INFINITY),
    stoppingDistance: checkNumber("stoppingDistance", gait.stoppingDistance ?? stoppingDistance, 0, 1000),
  };
}

/** The part of a unit that a tick seldom touches. The rest is in `Bodies`, at `slot`. */
export class Unit {
  gait = DEFAULT_GAIT;
  paused = false;
  holding = false;
  teleports = 0;
  /** The tasks that follow this unit and have caught up with it. */
  waitingFollowers = 0;
  /** What it is walking, which may still be the route of a superseded order. */
  trail: Trail | undefined = undefined;
  /** The version of its search grid for which the trail is known to be good. */
  trailVersion = 0;
  task: Task | undefined = undefined;
  readonly queued: Task[] = [];

  constructor(
    private readonly bodies: Bodies,
    readonly id: number,
    readonly handle: number,
    public slot: number,
    readonly owner: string,
    readonly radius: number,
    readonly movementClass: string | undefined,
    readonly footing: Footing,
  ) {}

  get position(): Point {
    return { x: this.bodies.x[this.slot], y: this.bodies.y[this.slot] };
  }

  get cell(): number {
    return this.footing.cellAt(this.bodies.x[this.slot], this.bodies.y[this.slot]);
  }
}
