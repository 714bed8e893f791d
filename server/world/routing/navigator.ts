// Routing gets a unit from "there is a goal" to "this is the step that I would take alone". `PathRequests` fetches
// a route over cells, `Smoothing` turns it into straight legs, this file leads the unit from leg to leg, and
// `DesiredVelocity` makes the step. Routes know walls only; `Detours` adds other units, and only nearby ones.
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { layerOf } from "../../../shared/unit-fields.js";
import type { Route } from "../../search/routes.js";
import type { Clock } from "../base/clock.js";
import { clamp, directionOf, distance } from "../base/geometry.js";
import { NO_LAYER, WALKING, WIDEST_MARGIN } from "../bodies/bodies.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { EventSink } from "../step/sync-events.js";
import { fitsAt } from "../terrain/fit.js";
import type { MapChanges } from "../terrain/map-changes.js";
import { Raycast } from "../terrain/raycast.js";
import { type Agent, modeOf } from "./agent.js";
import { elbowRoute } from "./elbow-route.js";
import { newPath, type Path, routeThrough } from "./path.js";
import type { Progress } from "./progress.js";
import { lengthAfterMark, Smoothing } from "./smoothing.js";

/** A unit that saw nothing new looks again after this distance. */
const SHORTEST_LEG = 0.4;
/** A unit is aware of others a stride past its edge, and at least this far. */
const LEAST_MARGIN = 0.15;
/** A unit enters a link from this near to the middle of its cell. */
const LINK_REACH = 0.35;
/** A detour passes close by units, so its corners are not cut by more than this. */
const DETOUR_TURN = 0.2;
const ROUNDING = 1e-6;

/** Takes the intent that an order gives a unit: where to walk, at what pace, and how firmly to stand. */
export class Navigator {
  /** The ids of the units that have come to the link on their path. */
  readonly atLinks: number[] = [];
  private readonly smoothing = new Smoothing();
  private readonly raycast = new Raycast();

  constructor(
    protected readonly clock: Clock,
    protected readonly roster: Roster<Agent>,
    private readonly changes: MapChanges,
    private readonly sink: EventSink,
    protected readonly progress: Progress,
  ) {}

  /** The cell that a unit is in or, on tiles, is stepping to. */
  anchorOf(agent: Agent): number {
    return agent.step?.to ?? this.roster.cellOf(agent);
  }

  /** Must follow any change to a unit's speed, turning or braking. */
  applyGait(agent: Agent): void {
    const { bodies } = this.roster;
    const { slot, traits: gait } = agent;
    const turn = directionOf(Math.min(Math.PI, this.clock.perTick(gait.turnSpeed)));
    bodies.topStride[slot] = this.clock.perTick(gait.speed);
    bodies.awareness[slot] = agent.radius + clamp(bodies.topStride[slot], LEAST_MARGIN, WIDEST_MARGIN);
    bodies.turnCos[slot] = turn.x;
    bodies.turnSin[slot] = turn.y;
    bodies.stoppingDistance[slot] = gait.stoppingDistance;
    this.roster.refreshGround(slot);
    this.refreshMode(agent);
  }

  /** The longest step that a unit is to take, in cells a tick. */
  setPace({ slot }: Agent, pace: number): void {
    this.roster.bodies.paceLimit[slot] = pace;
  }

  /** Whether a unit slows down for the end of its path. */
  setBraking({ slot }: Agent, brakes: boolean): void {
    this.roster.bodies.brakes[slot] = Number(brakes);
  }

  /** Has a walker reported once, when it has less than this far to go. */
  remindAt({ slot }: Agent, remaining: number): void {
    this.roster.bodies.remindAt[slot] = remaining;
  }

  resetPace(agent: Agent): void {
    this.remindAt(agent, 0);
    this.setPace(agent, Infinity);
    this.setBraking(agent, true);
  }

  /** The unit that it follows, and so neither pushes nor passes through; or 0. */
  setTarget({ slot }: Agent, id: number): void {
    this.roster.bodies.target[slot] = id;
    this.roster.bodies.hasRelations = true;
  }

  setStance(agent: Agent, stance: Agent["stance"]): void {
    if (agent.stance === stance) return;
    agent.stance = stance;
    this.refreshMode(agent);
  }

  /** Must follow any change to a field that `modeOf` or `layerOf` reads. */
  refreshMode(agent: Agent): void {
    this.roster.setLayer(agent.slot, agent.knockback?.passesUnits ? NO_LAYER : layerOf(agent.traits));
    this.roster.setMode(agent.slot, modeOf(agent));
  }

  /** Sets a unit on a route. Returns false, leaving it halted, if it cannot see any of it. */
  walk(agent: Agent, route: Route, end: Point, checkedAt = this.changes.state.revision): boolean {
    return this.resume(agent, newPath(route, end, checkedAt));
  }

  /** Whether the line to a point is clear, and crosses nothing dearer than its ends. */
  canWalkStraight(agent: Agent, end: Point): boolean {
    const { profile, radius } = agent;
    const { penalty, directions } = profile.grid;
    if (directions === 4 || !fitsAt(profile, radius, end)) return false;
    return this.sees(
      agent,
      end,
      Math.max(penalty[profile.cellAt(end.x, end.y)], penalty[this.roster.cellOf(agent)]),
    );
  }

  /** Sets off for a point with no search. Returns false, and changes nothing, if it cannot. */
  walkStraight(agent: Agent, end: Point): boolean {
    const { profile } = agent;
    if (!this.canWalkStraight(agent, end)) return false;
    return this.walk(agent, routeThrough([profile.cellAt(end.x, end.y)], profile.grid.width), end);
  }

  /** As `walkStraight`, except that with four directions it may turn one corner. */
  walkDirectly(agent: Agent, end: Point): boolean {
    return agent.profile.grid.directions === 8 ? this.walkStraight(agent, end) : this.walkElbow(agent, end);
  }

  protected walkElbow(agent: Agent, end: Point): boolean {
    const route = elbowRoute(agent, this.anchorOf(agent), end);
    return route !== undefined && this.walk(agent, route, end);
  }

  /** Near the end of a path that `next` lies beyond, a unit does not brake. Returns whether its next step gets there. */
  flowsOn(agent: Agent, next: Point): boolean {
    const { path, slot, traits } = agent;
    const { remaining, stride, beyond, legX, legY } = this.roster.bodies;
    if (!path || beyond[slot] > 0 || remaining[slot] > traits.stoppingDistance + 3 * stride[slot])
      return false;
    if ((next.x - path.end.x) * legX[slot] + (next.y - path.end.y) * legY[slot] < 0) return false;
    this.setBraking(agent, false);
    return distance(this.roster.positionOf(agent), path.end) <= stride[slot];
  }

  /** Keeps a moving unit going until its path comes: to a goal if that is in sight, and else straight on. */
  coast(agent: Agent, goal: Point): void {
    const { x, y, vx, vy } = this.roster.bodies;
    const { slot } = agent;
    if ((vx[slot] === 0 && vy[slot] === 0) || this.walkDirectly(agent, goal)) return;
    this.walkDirectly(agent, { x: x[slot] + 5 * vx[slot], y: y[slot] + 5 * vy[slot] });
  }

  /** How far an idle unit could walk before the jostling that woke it must be over. */
  shuffleRangeOf({ slot }: Agent): number {
    const { awakeUntil, stride } = this.roster.bodies;
    return (awakeUntil[slot] - this.clock.tick) * stride[slot];
  }

  /** As `walkDirectly`, but as part of that jostling: a walk that outlasted it would keep a crowd from resting. */
  shuffleTo(agent: Agent, end: Point): boolean {
    const { awakeUntil } = this.roster.bodies;
    const deadline = awakeUntil[agent.slot];
    const hasSetOff = this.walkDirectly(agent, end);
    awakeUntil[agent.slot] = deadline;
    return hasSetOff;
  }

  /** Whether a unit could walk straight to a point on the grid, as far as walls go. */
  sees(agent: Agent, point: Point, ceiling = MAX_PENALTY, radius = agent.radius): boolean {
    return this.raycast.isClear(agent.profile, radius, this.roster.positionOf(agent), point, ceiling);
  }

  /** Takes up a path from where the unit now stands. Returns false as `walk` does. */
  resume(agent: Agent, path: Path): boolean {
    const { bodies } = this.roster;
    const { slot } = agent;
    const wasAtRest = !agent.path;
    agent.path = path;
    if (!this.chooseLeg(agent, path)) return false;
    if (wasAtRest && !agent.paused && bodies.vx[slot] === 0 && bodies.vy[slot] === 0) {
      bodies.headingX[slot] = bodies.legX[slot];
      bodies.headingY[slot] = bodies.legY[slot];
      bodies.swerve[slot] = bodies.braking[slot] = bodies.wariness[slot] = bodies.lookIn[slot] = 0;
    }
    this.refreshMode(agent);
    this.sink.events?.rerouted.push(agent.id);
    return true;
  }

  /** Has a unit stop on another spot near the end of its path. Returns false as `walk` does. */
  changeEnd(agent: Agent, end: Point): boolean {
    const { path, slot } = agent;
    if (!path || distance(path.end, end) === 0) return true;
    const { beyond, remaining } = this.roster.bodies;
    const lastCell = agent.profile.centreOf(path.lastCell);
    const longer = distance(lastCell, end) - distance(lastCell, path.end);
    path.end = end;
    if (beyond[slot] === 0) return this.resume(agent, path);
    beyond[slot] = Math.max(ROUNDING, beyond[slot] + longer);
    remaining[slot] += longer;
    return true;
  }

  halt(agent: Agent): void {
    if (!agent.path) return;
    agent.path = undefined;
    this.refreshMode(agent);
    this.sink.events?.rerouted.push(agent.id);
  }

  /** Ends whatever movement a unit is in the middle of. */
  interrupt(agent: Agent): void {
    agent.crossing = agent.knockback = agent.landing = agent.step = agent.exit = undefined;
    this.halt(agent);
    this.refreshMode(agent);
    this.progress.beginJourney(agent);
  }

  jump(agent: Agent, spot: Point): void {
    this.interrupt(agent);
    this.roster.setDown(agent.slot, spot);
  }

  /** Starts the next leg of each unit that has crossed its turn boundary. */
  update(facts: Facts): void {
    const { bodies, inSlot } = this.roster;
    const { x, y, aimX, aimY, legX, legY, boundary, mode, end } = bodies;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) continue;
      const ahead = (aimX[slot] - x[slot]) * legX[slot] + (aimY[slot] - y[slot]) * legY[slot];
      if (ahead <= boundary[slot]) {
        const agent = inSlot[slot];
        const path = agent.path as Path;
        if (boundary[slot] !== Infinity) path.detour?.pop();
        if (!this.chooseLeg(agent, path)) facts.lost.push(agent.id);
      }
    }
  }

  protected chooseLeg(agent: Agent, path: Path): boolean {
    const position = agent.landing ?? this.roster.positionOf(agent);
    if (path.detour && this.chooseDetourLeg(agent, path, position)) return true;
    path.detour = undefined;
    const { smoothing } = this;
    const { bodies } = this.roster;
    // In a press, a four-way walker would never get exactly onto a corner.
    const cutsCorners = agent.profile.grid.directions === 8 || bodies.braking[agent.slot] > 0;
    const inSight = smoothing.look(agent, position, path, cutsCorners);
    const legLength = distance(position, smoothing.aim);
    const isAtLink = smoothing.link !== 0 && legLength < LINK_REACH;
    // Standing on the aim with nothing further in sight means that the path has been cut.
    if (!inSight || (smoothing.beyond > 0 && legLength < ROUNDING && !isAtLink)) {
      this.halt(agent);
      return false;
    }
    if (isAtLink) this.atLinks.push(agent.id);
    const untilTurn = smoothing.waypointAt - Math.max(agent.traits.turnDistance, bodies.stride[agent.slot]);
    let boundary = legLength - Math.max(untilTurn, Math.min(SHORTEST_LEG, legLength / 2));
    if (!cutsCorners) boundary = ROUNDING;
    this.setLeg(agent.slot, smoothing.aim, smoothing.beyond, boundary, path.ceiling);
    return true;
  }

  private chooseDetourLeg(agent: Agent, path: Path, position: Point): boolean {
    const points = path.detour as Point[];
    const aim = points.at(-1);
    if (!aim || !this.sees(agent, aim, MAX_PENALTY, 0)) return false;
    let beyond =
      distance(points[0], agent.profile.centreOf(path.cell)) + lengthAfterMark(agent.profile, path);
    for (let index = 1; index < points.length; index++) beyond += distance(points[index - 1], points[index]);
    const turn =
      agent.profile.grid.directions === 4 ? ROUNDING : Math.min(DETOUR_TURN, distance(position, aim) / 2);
    this.setLeg(agent.slot, aim, beyond, turn, MAX_PENALTY);
    return true;
  }

  protected setLeg(slot: number, aim: Point, beyond: number, boundary: number, ceiling: number): void {
    const { bodies } = this.roster;
    const length = distance({ x: bodies.x[slot], y: bodies.y[slot] }, aim);
    bodies.aimX[slot] = aim.x;
    bodies.aimY[slot] = aim.y;
    bodies.legX[slot] = length > 0 ? (aim.x - bodies.x[slot]) / length : bodies.headingX[slot];
    bodies.legY[slot] = length > 0 ? (aim.y - bodies.y[slot]) / length : bodies.headingY[slot];
    bodies.beyond[slot] = beyond;
    bodies.remaining[slot] = length + beyond;
    bodies.longest[slot] = Math.max(bodies.longest[slot], length + beyond);
    bodies.ceiling[slot] = ceiling;
    bodies.boundary[slot] = beyond > 0 ? boundary : -Infinity;
  }
}
