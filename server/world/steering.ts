import type { Point } from "../../shared/space.js";
import { WALKING } from "./bodies.js";
import { WIDEST_MARGIN } from "./encounters.js";
import { distance, pointTowards } from "./geometry.js";
import { Lookout } from "./lookout.js";
import type { Scene } from "./scene.js";
import type { Trail } from "./trail.js";
import type { Gait, RemainingRoute } from "./types.js";
import type { Unit } from "./unit.js";

/** A unit that saw nothing new looks again after this distance. */
const SHORTEST_LEG = 0.2;
/** Only a route this much longer than the last resets the mark, or going in circles would pass for headway. */
const FRESH_START = 3;
/** A task hears of a stall each time it has lasted this much longer. */
const STALL_REPORT_SECONDS = 0.5;
/** A unit is aware of others a stride past its edge, and at least this far. */
const LEAST_MARGIN = 0.15;

/** Sets units on trails, and leads them from one leg to the next. */
export class Steering {
  private readonly lookout = new Lookout();
  private readonly stallReportTicks: number;

  constructor(private readonly scene: Scene) {
    this.stallReportTicks = scene.ticksIn(STALL_REPORT_SECONDS);
  }

  setGait(unit: Unit, gait: Required<Gait>): void {
    const { bodies, tickMs } = this.scene;
    const turn = Math.min(Math.PI, (gait.turnSpeed * tickMs) / 1000);
    unit.gait = gait;
    bodies.stride[unit.slot] = (gait.speed * tickMs) / 1000;
    bodies.awareness[unit.slot] =
      unit.radius + Math.min(WIDEST_MARGIN, Math.max(LEAST_MARGIN, bodies.stride[unit.slot]));
    bodies.turnCos[unit.slot] = Math.cos(turn);
    bodies.turnSin[unit.slot] = Math.sin(turn);
    bodies.stoppingDistance[unit.slot] = gait.stoppingDistance;
    this.scene.refreshMode(unit);
  }

  /** Sets a unit on a trail. Returns false, leaving it halted, if it cannot see any of it. */
  walk(unit: Unit, trail: Trail): boolean {
    const { bodies } = this.scene;
    const { slot } = unit;
    const fromRest = !unit.trail && bodies.vx[slot] === 0 && bodies.vy[slot] === 0;
    unit.trail = trail;
    if (!this.chooseLeg(unit, trail)) return false;
    if (fromRest) {
      bodies.headingX[slot] = bodies.legX[slot];
      bodies.headingY[slot] = bodies.legY[slot];
      bodies.swerve[slot] = bodies.impatience[slot] = 0;
    }
    const gain = bodies.bestRemaining[slot] - bodies.remaining[slot];
    if (gain > 0 || gain < -FRESH_START) bodies.bestRemaining[slot] = bodies.remaining[slot];
    this.scene.refreshMode(unit);
    this.scene.observer?.rerouted(unit.id);
    return true;
  }

  /** For a unit with a new goal, which has not yet failed to get nearer to it. */
  forgetStall({ slot }: Unit): void {
    this.scene.bodies.stalledTicks[slot] = 0;
    this.scene.bodies.bestRemaining[slot] = Number.POSITIVE_INFINITY;
  }

  /** Has a unit stop on another spot near the end of its trail. */
  changeEnd(unit: Unit, end: Point): void {
    const { trail, slot } = unit;
    if (!trail || trail.end === end) return;
    const { beyond, remaining, bestRemaining } = this.scene.bodies;
    const lastCell = unit.footing.centreOf(trail.lastCell);
    const longer = distance(lastCell, end) - distance(lastCell, trail.end);
    trail.end = end;
    if (beyond[slot] === 0) {
      if (!this.walk(unit, trail)) unit.task?.routeSpoiled();
      return;
    }
    beyond[slot] += longer;
    remaining[slot] += longer;
    bestRemaining[slot] += longer;
  }

  halt(unit: Unit): void {
    if (!unit.trail) return;
    unit.trail = undefined;
    this.scene.refreshMode(unit);
    this.scene.observer?.rerouted(unit.id);
  }

  /** The legs that the unit would walk from here if nothing disturbed it. */
  remainingRoute(unit: Unit): RemainingRoute {
    const route: RemainingRoute = { points: [], distance: 0 };
    const trail = unit.trail?.fork();
    const { lookout } = this;
    let from = unit.position;
    while (trail && lookout.look(unit, from, trail)) {
      const { aim } = lookout;
      const legLength = distance(from, aim);
      if (legLength === 0 && lookout.beyond > 0) break;
      const waypointAt = Math.max(1, lookout.waypointAt);
      const to =
        lookout.beyond > 0 && waypointAt < legLength ? pointTowards(from, aim, waypointAt) : { ...aim };
      route.points.push(to);
      route.distance += distance(from, to);
      if (lookout.beyond === 0) break;
      from = to;
    }
    return route;
  }

  private chooseLeg(unit: Unit, trail: Trail): boolean {
    const { lookout } = this;
    const { bodies } = this.scene;
    const { slot, position } = unit;
    const inSight = lookout.look(unit, position, trail);
    const legLength = distance(position, lookout.aim);
    // Standing on the aim with nothing further in sight means that the trail has been cut.
    if (!inSight || (lookout.beyond > 0 && legLength < 1e-6)) {
      this.halt(unit);
      return false;
    }
    bodies.aimX[slot] = lookout.aim.x;
    bodies.aimY[slot] = lookout.aim.y;
    bodies.legX[slot] = legLength > 0 ? (lookout.aim.x - position.x) / legLength : bodies.headingX[slot];
    bodies.legY[slot] = legLength > 0 ? (lookout.aim.y - position.y) / legLength : bodies.headingY[slot];
    bodies.beyond[slot] = lookout.beyond;
    bodies.remaining[slot] = legLength + lookout.beyond;
    bodies.ceiling[slot] = trail.ceiling;
    const untilTurn = lookout.waypointAt - Math.max(unit.gait.turnDistance, bodies.stride[slot]);
    const boundary = legLength - Math.max(untilTurn, Math.min(SHORTEST_LEG, legLength / 2));
    bodies.boundary[slot] = lookout.beyond > 0 ? boundary : Number.NEGATIVE_INFINITY;
    return true;
  }

  /** Starts the next leg of each unit that has crossed its turn boundary, and reports those that are stalled. */
  turnAtBoundaries(): void {
    const { scene, stallReportTicks } = this;
    const { x, y, aimX, aimY, legX, legY, boundary, stalledTicks, mode, end } = scene.bodies;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) continue;
      if ((aimX[slot] - x[slot]) * legX[slot] + (aimY[slot] - y[slot]) * legY[slot] <= boundary[slot]) {
        const unit = scene.unitIn(slot);
        if (!this.chooseLeg(unit, unit.trail as Trail)) unit.task?.routeSpoiled();
      }
      if (stalledTicks[slot] >= stallReportTicks && stalledTicks[slot] % stallReportTicks === 0) {
        scene.unitIn(slot).task?.stalled((stalledTicks[slot] * scene.tickMs) / 1000);
      }
    }
  }
}
