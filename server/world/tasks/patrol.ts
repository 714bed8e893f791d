import type { Point } from "../../../shared/space.js";
import { distance } from "../geometry.js";
import type { Unit } from "../unit.js";
import type { Errand, TaskContext } from "./task.js";
import { TravelTask } from "./travel.js";

/** A leg that moved the unit less than this got it nowhere. */
const SHORTEST_LEG = 0.05;

export class PatrolTask extends TravelTask {
  readonly activity = "patrol";
  private next = 0;
  private legStart: Point = { x: 0, y: 0 };
  private legsGoingNowhere = 0;

  constructor(
    context: TaskContext,
    unit: Unit,
    order: number,
    private points: Point[],
    private readonly groupSize: number,
  ) {
    super(context, unit, order);
  }

  errand(): Errand {
    return { goal: this.points[this.next], range: 0, partial: true };
  }

  override begin(): void {
    this.legStart = this.unit.position;
    if (this.points.length === 1) this.points = [this.points[0], this.legStart];
    this.context.orders.watch(this);
    super.begin();
  }

  /** A group turns within its own width of each point, instead of queueing to stand on it. */
  override update(): void {
    const { trail, position, radius } = this.unit;
    if (!trail || this.groupSize === 1) return;
    const spread = Math.min(1.5 * radius * Math.sqrt(this.groupSize), distance(this.legStart, trail.end) / 3);
    if (
      this.context.scene.bodies.remaining[this.unit.slot] <= spread &&
      distance(position, trail.end) <= spread
    ) {
      this.reachedEnd();
    }
  }

  override reachedEnd(): void {
    if (!this.status) return;
    const { position } = this.unit;
    this.legsGoingNowhere = distance(this.legStart, position) < SHORTEST_LEG ? this.legsGoingNowhere + 1 : 0;
    this.legStart = position;
    this.next = (this.next + 1) % this.points.length;
    this.status = undefined;
    if (this.isPennedIn()) this.context.searches.withdraw(this);
    else this.context.searches.ask(this);
  }

  override mapOpened(): void {
    if (this.isPennedIn()) {
      this.legsGoingNowhere = 0;
      this.routeSpoiled();
    } else super.mapOpened();
  }

  protected stuck(): void {
    this.reachedEnd();
    this.legsGoingNowhere = 0;
    this.context.searches.ask(this);
  }

  /** After a whole round without moving, searching again is pointless until the map changes. */
  private isPennedIn(): boolean {
    return this.legsGoingNowhere >= this.points.length;
  }
}
