import type { Point } from "../../shared/space.js";
import { WALKING } from "./bodies.js";
import { WIDEST_MARGIN } from "./encounters.js";
import type { Footing } from "./footing.js";
import { distance, lengthOf, pointTowards } from "./geometry.js";
import { Lookout } from "./lookout.js";
import type { Scene } from "./scene.js";
import type { Trail } from "./trail.js";
import type { Gait, RemainingRoute } from "./types.js";
import type { Unit } from "./unit.js";
import { ALL_OPEN } from "./walls.js";

/** A unit keeps this share of its speed through the sharpest turn, so a new order never halts it. */
const TURNING_PACE = 0.35;
/** Braking stops at this share of its speed, or it would never quite arrive. */
const CREEPING_PACE = 0.2;
/** A unit that saw nothing new looks again after this distance. */
const SHORTEST_LEG = 0.2;
/** Getting nearer than ever before, by this share of a stride, counts as headway. */
const HEADWAY = 0.8;
/** Only a route this much longer than the last resets the mark, or going in circles would pass for headway. */
const FRESH_START = 3;
/** Beside a wall, a turn swings at most this wide of its leg, or a slow turner would miss every doorway. */
const WIDEST_SWING = 0.3;
/** A task hears of a stall each time it has lasted this much longer. */
const STALL_REPORT_SECONDS = 0.5;
/** Skirting dear terrain is given up when it would lead less directly than this towards the aim. */
const SKIRTING_SHARE = 0.3;
/** A unit is aware of others a stride past its edge, and at least this far. */
const LEAST_MARGIN = 0.15;

/** Turns each walking unit's trail into the step that it would take if it were alone. */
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

  steerAll(): void {
    this.turnAtBoundaries();
    const { mode, end } = this.scene.bodies;
    for (let slot = 0; slot < end; slot++) if (mode[slot] === WALKING) this.steer(slot);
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
  private turnAtBoundaries(): void {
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

  private steer(slot: number): void {
    const { bodies } = this.scene;
    const footing = this.scene.footings.all[bodies.footing[slot]];
    const toAimX = bodies.aimX[slot] - bodies.x[slot];
    const toAimY = bodies.aimY[slot] - bodies.y[slot];
    const toAim = lengthOf(toAimX, toAimY);
    const remaining = toAim + bodies.beyond[slot];
    let pace = bodies.stride[slot];
    if (footing.classMap) pace *= footing.classMap.speedAt(bodies.cell[slot]);

    bodies.remaining[slot] = remaining;
    if (remaining < bodies.bestRemaining[slot] - HEADWAY * pace) {
      bodies.bestRemaining[slot] = remaining;
      bodies.stalledTicks[slot] = 0;
    } else bodies.stalledTicks[slot]++;

    // The square root is what steady braking gives.
    if (remaining < bodies.stoppingDistance[slot])
      pace *= Math.max(CREEPING_PACE, Math.sqrt(remaining / bodies.stoppingDistance[slot]));
    if (toAim <= pace) {
      bodies.stepX[slot] = toAimX;
      bodies.stepY[slot] = toAimY;
      return;
    }
    const wantX = toAimX / toAim;
    const wantY = toAimY / toAim;
    if (bodies.headingX[slot] * wantX + bodies.headingY[slot] * wantY >= bodies.turnCos[slot]) {
      bodies.headingX[slot] = wantX;
      bodies.headingY[slot] = wantY;
    } else pace = this.turn(slot, wantX, wantY, toAim, pace);
    bodies.stepX[slot] = bodies.headingX[slot] * pace;
    bodies.stepY[slot] = bodies.headingY[slot] * pace;
    if (footing.hasPenalties && this.entersDearer(slot, footing)) this.skirt(slot, footing);
  }

  /** Turns the heading towards a direction as far as a tick allows, and returns the pace that the turn permits. */
  private turn(slot: number, wantX: number, wantY: number, toAim: number, pace: number): number {
    const { headingX, headingY, turnCos, turnSin, mask } = this.scene.bodies;
    const x = headingX[slot];
    const y = headingY[slot];
    const side = x * wantY - y * wantX;
    const sin = side < 0 ? -turnSin[slot] : turnSin[slot];
    headingX[slot] = x * turnCos[slot] - y * sin;
    headingY[slot] = x * sin + y * turnCos[slot];
    // Any faster, and the aim would lie inside the turning circle, to be orbited for ever.
    const widestTurn = turnCos[slot] > 0 ? turnSin[slot] : 1;
    const tightPace = (widestTurn * toAim) / (2 * Math.abs(side));
    const alignment = headingX[slot] * wantX + headingY[slot] * wantY;
    const wallPace = mask[slot] === ALL_OPEN ? pace : (widestTurn * WIDEST_SWING) / Math.abs(1 - alignment);
    return Math.min(tightPace, wallPace, pace * Math.max(TURNING_PACE, alignment));
  }

  private entersDearer(slot: number, footing: Footing): boolean {
    const { x, y, stepX, stepY, ceiling, cell } = this.scene.bodies;
    const { penalty } = footing.grid;
    const next = footing.cellAt(x[slot] + stepX[slot], y[slot] + stepY[slot]);
    return (
      next !== cell[slot] && next >= 0 && penalty[next] > ceiling[slot] && penalty[next] > penalty[cell[slot]]
    );
  }

  /** A turn has swung the unit off its leg, towards terrain that the leg avoids: go along its edge instead. */
  private skirt(slot: number, footing: Footing): void {
    const { x, y, aimX, aimY, stepX, stepY } = this.scene.bodies;
    const pace = lengthOf(stepX[slot], stepY[slot]);
    const toAim = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]);
    const direct: Point = { x: (aimX[slot] - x[slot]) / toAim, y: (aimY[slot] - y[slot]) / toAim };
    const edges = [
      { x: direct.x, y: 0 },
      { x: 0, y: direct.y },
    ].filter((way) => lengthOf(way.x, way.y) > SKIRTING_SHARE);
    for (const way of [direct, ...edges, direct]) {
      stepX[slot] = way.x * pace;
      stepY[slot] = way.y * pace;
      if (!this.entersDearer(slot, footing)) return;
    }
  }
}
