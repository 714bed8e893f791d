import type { Point } from "../../../shared/space.js";
import { CLOSED, OPENED } from "../../grid/change-log.js";
import type { Route } from "../../search/routes.js";
import { FIXED } from "../bodies.js";
import type { Gathering, Group } from "../gathering.js";
import { distance } from "../geometry.js";
import type { Unit } from "../unit.js";
import type { Errand, TaskContext } from "./task.js";
import { TravelTask } from "./travel.js";

/** How long a move whose route was cut waits for it to open again. */
const CUT_WAIT_SECONDS = 2;
/** A map that never stops changing must not keep an order from ending. */
const MAX_LAST_LOOKS = 3;
/** A group member that is held up this long among its fellows takes the spot where it stands. */
const SETTLE_SECONDS = 1;
const TOUCHING_GAP = 0.25;

export class MoveTask extends TravelTask {
  readonly activity = "move";
  private gathering: Gathering | undefined = undefined;
  /** The version of the grid that the latest answer, or else the order, was based on. */
  private gridVersion = 0;
  private waitUntil = 0;
  private lastLooks = 0;

  constructor(
    context: TaskContext,
    unit: Unit,
    order: number,
    private readonly wanted: Errand,
    private readonly group: Group | undefined,
  ) {
    super(context, unit, order);
  }

  errand(): Errand {
    return this.wanted;
  }

  override begin(): void {
    this.gridVersion = this.unit.footing.searchGrid.version;
    super.begin();
  }

  override answered(route: Route, errand: Errand, gridVersion: number): void {
    const { scene, orders } = this.context;
    const wasCut = this.status ? this.status === "found" : this.mapHas(CLOSED);
    if (wasCut) this.waitUntil = scene.tick + scene.ticksIn(CUT_WAIT_SECONDS);
    if (route.status !== "found" || errand.range > 0) orders.watch(this);
    this.gridVersion = gridVersion;
    if (route.status === "unreachable") this.ended();
    super.answered(route, errand, gridVersion);
    if (this.unit.task === this && this.mapHas(OPENED)) this.mapOpened();
  }

  override update(): void {
    if (!this.unit.trail && this.status !== "found") this.reachedEnd();
    else if (this.status === "found" && this.isInRange()) this.context.orders.finish(this, "arrived");
  }

  override reachedEnd(): void {
    const { scene, orders, searches } = this.context;
    if (!this.status) return;
    if (this.status === "found") orders.finish(this, "arrived");
    else if (scene.tick < this.waitUntil || searches.isAsking(this)) return;
    else if (this.goalIsReachable() || (this.mapHas(OPENED) && this.lastLooks++ < MAX_LAST_LOOKS))
      this.routeSpoiled();
    else this.fallShort();
  }

  override stalled(seconds: number): void {
    if (seconds >= SETTLE_SECONDS && this.gathering?.maySettle(this)) {
      this.context.steering.halt(this.unit);
      this.reachedEnd();
    } else if (seconds >= SETTLE_SECONDS && this.wanted.partial && this.touchesUnitOnGoal()) this.fallShort();
    else super.stalled(seconds);
  }

  override ended(): void {
    this.gathering?.leave(this);
    this.gathering = undefined;
  }

  protected stuck(): void {
    this.context.orders.finish(this, "stuck");
  }

  protected override endIn(lastCell: number, errand: Errand): Point {
    // Units that stop within a range spread out along its edge by themselves.
    const spreads = errand.range > 0 && this.status === "found";
    const gathering = spreads ? undefined : this.group?.gatheringAt(this.unit.footing, lastCell);
    if (gathering !== this.gathering) this.ended();
    this.gathering = gathering;
    return gathering ? gathering.join(this) : super.endIn(lastCell, errand);
  }

  private fallShort(): void {
    this.context.orders.finish(this, this.wanted.partial ? "partial" : "unreachable");
  }

  /** A unit that will not give way stands on the goal, and this one has come right up to it. */
  private touchesUnitOnGoal(): boolean {
    const { scene } = this.context;
    const { trail, radius, position } = this.unit;
    if (!trail || !this.status) return false;
    const touching = scene.neighbours.list(position.x, position.y, radius + TOUCHING_GAP);
    const onGoal = scene.neighbours.list(trail.end.x, trail.end.y, radius);
    return onGoal.some((slot) => scene.bodies.mode[slot] === FIXED && touching.includes(slot));
  }

  private isInRange(): boolean {
    const { footing, position, cell } = this.unit;
    const { goal, range } = this.wanted;
    const centred = (value: number): number => Math.floor(value - footing.inset) + 0.5 + footing.inset;
    const goalCentre = { x: centred(goal.x), y: centred(goal.y) };
    return (
      range > 0 && distance(position, goal) <= range && distance(footing.centreOf(cell), goalCentre) <= range
    );
  }

  private mapHas(effect: number): boolean {
    return this.unit.footing.searchGrid
      .changesSince(this.gridVersion)
      .some((change) => change.effects & effect);
  }
}
