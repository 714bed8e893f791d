import type { Point } from "../../../../shared/space.js";
import { isLegalStep } from "../../../grid/steps.js";
import { distance } from "../../base/geometry.js";
import { DRIVEN, WALKING } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Counts, Footprint } from "../../places/spot-rules.js";
import type { Agent } from "../../routing/agent.js";
import type { PathGoal } from "../../routing/path-goal.js";
import { fitsAt, isFencedOff } from "../../terrain/fit.js";
import type { Motion, MotionParts } from "../motion.js";
import { Board } from "./board.js";
import { Choices } from "./choices.js";
import { Occupancy } from "./occupancy.js";
import { RightOfWay } from "./right-of-way.js";
import { Stepping } from "./stepping.js";
import { TileDetours } from "./tile-detours.js";
import { forgetChoices, TileNavigator } from "./tile-navigator.js";
import { tileRouteAhead } from "./tile-route.js";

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
    const { clock, roster, changes, sink, grid } = parts;
    this.navigator = new TileNavigator(clock, roster, changes, sink, parts.progress);
    this.occupancy = new Occupancy(roster, grid.width);
    this.detours = new TileDetours(parts, this.navigator, this.occupancy);
    const board = new Board(roster, grid);
    const choices = new Choices(parts, this.navigator, board, this.detours);
    const rightOfWay = new RightOfWay(parts, board, choices);
    this.stepping = new Stepping(parts, this.navigator, this.occupancy, board, rightOfWay, choices);
  }

  move(facts: Facts): void {
    this.stepping.moveAll(facts);
  }

  isTaken({ profile, layer, slot }: Footprint, spot: Point, counts?: Counts): boolean {
    const holders = this.occupancy.holdersOf(profile.cellAt(spot.x, spot.y), layer, slot);
    return holders.some((holder) => !counts || counts(holder.slot));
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
    const { roster, places } = this.parts;
    const { profile, radius, slot, step } = agent;
    const position = roster.positionOf(agent);
    if (!step) return fitsAt(profile, radius, position);
    const { from, to } = step;
    if (isLegalStep(profile.grid, from, to)) return true;
    const isPastHalf = profile.cellAt(position.x, position.y) === to;
    const [nearer, further] = isPastHalf ? [to, from] : [from, to];
    const ends = isFencedOff(profile, profile.centreOf(from), profile.centreOf(to))
      ? [nearer]
      : [nearer, further];
    const open = ends.find((cell) => !profile.grid.blocked[cell]);
    const walksThere = open === nearer && fitsAt(profile, radius, position);
    if (walksThere && open === to) return true;
    agent.step = undefined;
    if (open === undefined) return false;
    forgetChoices(agent);
    const centre = profile.centreOf(open);
    // The cell may have been handed on to a unit that follows, or not yet have been left by one ahead.
    if (this.occupancy.blockersAt(agent, open).length > 0)
      roster.setDown(slot, places.forTeleport(agent, centre) ?? centre);
    else if (walksThere) agent.step = { from: to, to: from };
    else roster.setDown(slot, centre);
    return true;
  }

  finishStep(agent: Agent): void {
    const { roster } = this.parts;
    const cell = roster.cellOf(agent);
    if (distance(roster.positionOf(agent), agent.profile.centreOf(cell)) > 0)
      agent.step = { from: cell, to: cell };
  }

  /** One that is corner to corner with a walking target would block it, or circle it. */
  mustWaitFor(follower: Agent, target: Agent): boolean {
    const { roster, progress } = this.parts;
    const mode = roster.bodies.mode[target.slot];
    if (target.step ? mode === DRIVEN : mode !== WALKING || progress.isHeldUp(target)) return false;
    const [own, its] = [follower, target].map((each) => each.profile.centreOf(this.navigator.anchorOf(each)));
    return Math.abs(own.x - its.x) === 1 && Math.abs(own.y - its.y) === 1;
  }
}
