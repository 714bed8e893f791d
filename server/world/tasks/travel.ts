import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import type { PathStatus, Route } from "../../search/routes.js";
import { distance, lengthOf } from "../geometry.js";
import { Trail } from "../trail.js";
import { standingSpot } from "../walls.js";
import { type Errand, Task, type Traveller } from "./task.js";

/** A stalled unit searches again this often, in case it was shoved somewhere that has a better way out. */
const RETRY_SECONDS = 3;
const STUCK_SECONDS = 10;
/** A unit that cannot even set off never stalls, so its failed attempts in a row are counted instead. */
const MAX_USELESS_TRAILS = 50;
/** Openings are noticed this far round a goal while walking; the rest of a longer range, at the route's end. */
const WATCHED_RANGE = 16;

/** What moving, following and patrolling share: ask for a route, walk it, and ask again when it fails. */
export abstract class TravelTask extends Task implements Traveller {
  /** Of the latest answer. Until there is one, any trail that the unit walks belongs to an earlier order. */
  protected status: PathStatus | undefined = undefined;
  private latestErrand: Errand | undefined = undefined;
  private retriedAt = 0;
  private uselessTrails = 0;

  abstract errand(): Errand;

  begin(): void {
    this.context.searches.ask(this);
  }

  answered(route: Route, errand: Errand, gridVersion: number): void {
    const { unit } = this;
    const { scene, steering, orders } = this.context;
    if (!this.status) steering.forgetStall(unit);
    this.status = route.status;
    this.latestErrand = errand;
    if (route.status === "unreachable") {
      steering.halt(unit);
      this.reachedEnd();
      return;
    }
    orders.announce(this);
    unit.trailVersion = gridVersion;
    const lastCell = route.cells[route.cells.length - 1];
    this.walk(new Trail(route.cells, scene.grid.width, this.endIn(lastCell, errand)));
  }

  walk(trail: Trail): void {
    if (this.context.steering.walk(this.unit, trail)) this.uselessTrails = 0;
    else if (++this.uselessTrails < MAX_USELESS_TRAILS) this.routeSpoiled();
    else this.stuck();
  }

  override routeSpoiled(): void {
    this.context.searches.askAgain(this);
  }

  override mapOpened(): void {
    if (this.status !== "found" && !this.context.searches.isAsking(this) && this.goalIsReachable())
      this.routeSpoiled();
  }

  override stalled(seconds: number): void {
    if (!this.status) return;
    // A slow turner must have time to face the right way.
    if (seconds >= STUCK_SECONDS + Math.PI / this.unit.gait.turnSpeed) this.stuck();
    else if (seconds >= RETRY_SECONDS && this.context.scene.tick >= this.retriedAt) {
      this.retriedAt = this.context.scene.tick + this.context.scene.ticksIn(RETRY_SECONDS);
      if (!this.context.searches.isAsking(this)) this.routeSpoiled();
    }
  }

  protected abstract stuck(): void;

  /** The exact spot to stop on, given the last cell of a route. */
  protected endIn(lastCell: number, { goal, range }: Errand): Point {
    const { footing, radius, position, cell } = this.unit;
    if (range > 0 && cell === lastCell && distance(position, goal) <= range) return position;
    if (footing.cellAt(goal.x, goal.y) === lastCell) return standingSpot(footing, radius, lastCell, goal);
    return footing.centreOf(lastCell);
  }

  /** By the region labels alone. */
  protected goalIsReachable(): boolean {
    if (!this.latestErrand) return false;
    const { footing, cell } = this.unit;
    const { goal, range } = this.latestErrand;
    const regions = regionsOf(footing.grid);
    const region = regions.labelAt(cell);
    const reach = Math.min(WATCHED_RANGE, Math.floor(range));
    for (let dy = -reach; dy <= reach && region !== 0; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const near = footing.cellAt(goal.x + dx, goal.y + dy);
        if (near >= 0 && lengthOf(dx, dy) <= range && regions.labelAt(near) === region) return true;
      }
    }
    return false;
  }
}
