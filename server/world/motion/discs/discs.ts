import type { Point } from "../../../../shared/space.js";
import { UNIT_FIELDS } from "../../../../shared/unit-fields.js";
import { distance } from "../../base/geometry.js";
import type { Facts } from "../../bodies/facts.js";
import type { Counts, Footprint } from "../../places/spot-rules.js";
import type { Agent } from "../../routing/agent.js";
import { Detours } from "../../routing/detours.js";
import { Navigator } from "../../routing/navigator.js";
import type { PathGoal } from "../../routing/path-goal.js";
import { routeAhead } from "../../routing/route-ahead.js";
import { standingSpot } from "../../terrain/fit.js";
import type { Motion, MotionParts } from "../motion.js";
import { Crowd } from "./crowd.js";
import { DesiredVelocity } from "./desired-velocity.js";
import { Driving } from "./driving.js";

/** Units are discs that may stand anywhere, and steer round each other. */
export class Discs implements Motion {
  readonly centresOnly = false;
  readonly largestRadius = UNIT_FIELDS.radius.range[1];
  readonly leastApart = 0;
  readonly separates = true;
  readonly routeAhead = routeAhead;
  readonly navigator: Navigator;
  readonly detours: Detours;
  private readonly desiredVelocity: DesiredVelocity;
  private readonly driving: Driving;
  private readonly crowd: Crowd;

  constructor(private readonly parts: MotionParts) {
    const { clock, roster, changes, sink, grid } = parts;
    this.navigator = new Navigator(clock, roster, changes, sink, parts.progress);
    this.detours = new Detours(parts, this.navigator);
    this.desiredVelocity = new DesiredVelocity(roster);
    this.driving = new Driving(parts);
    this.crowd = new Crowd(clock, roster, grid.width, grid.height);
  }

  move(facts: Facts): void {
    this.desiredVelocity.chooseSteps();
    this.driving.chooseSteps();
    this.crowd.move(facts);
    this.driving.review(facts);
  }

  isTaken({ radius, layer, slot }: Footprint, spot: Point, counts?: Counts): boolean {
    return this.parts.roster.isTaken(
      spot,
      radius,
      layer,
      (other) => other !== slot && (!counts || counts(other)),
    );
  }

  roomOf({ radius }: Agent): number {
    return radius;
  }

  isMidStep(): boolean {
    return false;
  }

  searchGoal(goal: PathGoal): PathGoal {
    return goal;
  }

  stepClear(agent: Agent): boolean {
    const { roster } = this.parts;
    const { profile, radius, slot } = agent;
    const position = roster.positionOf(agent);
    const cell = roster.cellOf(agent);
    if (profile.grid.blocked[cell]) return false;
    const aside = standingSpot(profile, radius, cell, position, true);
    if (aside === position) return true;
    const isEnemy = (other: number): boolean => roster.bodies.areEnemies(slot, other);
    if (roster.isTaken(aside, radius, roster.bodies.layer[slot], isEnemy)) return false;
    roster.setDown(slot, aside);
    return true;
  }

  /** With four directions, two that follow each other would keep swapping rows if both kept searching. */
  mustKeepRoute(follower: Agent, target: Agent): boolean {
    const { roster } = this.parts;
    const isMutual = roster.bodies.target[target.slot] === follower.id;
    if (!isMutual || follower.id < target.id || follower.profile.grid.directions === 8) return false;
    const apart = distance(roster.positionOf(follower), roster.positionOf(target));
    return follower.path !== undefined && apart <= roster.bodies.remaining[follower.slot];
  }
}
