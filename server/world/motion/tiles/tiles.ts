import type { Point } from "../../../../shared/space.js";
import { distance } from "../../base/geometry.js";
import { WALKING } from "../../bodies/bodies.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import type { Counts, Footprint } from "../../places/spot-rules.js";
import type { Agent, RoutingFacts } from "../../routing/agent.js";
import { isLegalStep } from "../../routing/path.js";
import type { PathGoal } from "../../routing/path-goal.js";
import { fitsAt } from "../../terrain/fit.js";
import type { Motion, MotionParts } from "../motion.js";
import { GivingWay } from "./giving-way.js";
import { Occupancy } from "./occupancy.js";
import { Stepping } from "./stepping.js";
import { TileDetours } from "./tile-detours.js";
import { TileNavigator } from "./tile-navigator.js";
import { tileRouteAhead } from "./tile-route.js";

/** A follower stops waiting for a target that has made no headway for this long. */
const PATIENCE_SECONDS = 1.5;

/** Each unit holds a cell of its own, and steps from one cell's centre to the next. */
export class Tiles implements Motion {
  readonly centresOnly = true;
  readonly largestRadius = 0.5;
  readonly leastApart = 1;
  readonly separates = false;
  readonly routeAhead = tileRouteAhead;
  readonly navigator: TileNavigator;
  readonly detours: TileDetours;
  private readonly occupancy: Occupancy;
  private readonly stepping: Stepping;

  constructor(private readonly parts: MotionParts) {
    const { clock, roster, changes, sink, grid, budgets } = parts;
    this.navigator = new TileNavigator(clock, roster, changes, sink, parts.progress);
    this.occupancy = new Occupancy(roster, grid.width);
    const givingWay = new GivingWay(clock, roster, this.occupancy, this.navigator, budgets.givingWay);
    this.detours = new TileDetours(parts, this.navigator, this.occupancy, givingWay);
    this.stepping = new Stepping(parts, this.navigator, this.occupancy, givingWay);
  }

  move(facts: CrowdFacts & RoutingFacts): void {
    this.stepping.moveAll(facts);
  }

  isTaken({ profile, layer, slot }: Footprint, spot: Point, counts?: Counts): boolean {
    const holder = this.occupancy.holderOf(profile.cellAt(spot.x, spot.y), layer, slot);
    return holder !== undefined && (!counts || counts(holder.slot));
  }

  roomOf(): number {
    return 0.5;
  }

  isMidStep({ step }: Agent): boolean {
    return step !== undefined;
  }

  /** A search measures between cells' centres, and a unit cannot leave its own to make up the difference. */
  searchGoal(goal: PathGoal): PathGoal {
    const { x, y, range, beside } = goal;
    const slack = distance(goal, { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 });
    return { ...goal, range: Math.max(0, range - slack), beside: beside && { ...beside, radius: Infinity } };
  }

  /** A step that a wall has cut is finished or undone, unless both of its cells are walled up. */
  stepClear(agent: Agent): boolean {
    const { roster } = this.parts;
    const { profile, radius, slot, step } = agent;
    const position = roster.positionOf(agent);
    if (!step) return fitsAt(profile, radius, position);
    const { from, to } = step;
    if (isLegalStep(profile.grid, from, to)) return true;
    const isPastHalf = distance(position, profile.centreOf(to)) < distance(position, profile.centreOf(from));
    const [nearer, further] = isPastHalf ? [to, from] : [from, to];
    const open = [nearer, further].find((cell) => !profile.grid.blocked[cell]);
    const walksThere = open === nearer && fitsAt(profile, radius, position);
    agent.step = walksThere ? { from: further, to: nearer } : undefined;
    if (!walksThere && open !== undefined) roster.setDown(slot, profile.centreOf(open));
    return open !== undefined;
  }

  finishStep(agent: Agent): void {
    const { roster } = this.parts;
    const cell = roster.cellOf(agent);
    if (distance(roster.positionOf(agent), agent.profile.centreOf(cell)) > 0)
      agent.step = { from: cell, to: cell };
  }

  /** One that is corner to corner with a walking target would block it, or circle it. */
  mustWaitFor(follower: Agent, target: Agent): boolean {
    const { roster, clock } = this.parts;
    const { mode, stalledTicks } = roster.bodies;
    if (mode[target.slot] !== WALKING) return false;
    if (!target.step && stalledTicks[target.slot] >= clock.ticksIn(PATIENCE_SECONDS)) return false;
    const [own, its] = [follower, target].map((each) => each.profile.centreOf(this.navigator.anchorOf(each)));
    return Math.abs(own.x - its.x) === 1 && Math.abs(own.y - its.y) === 1;
  }
}
