// A charge. A unit that runs at an oncoming enemy behind its friends swings out until it has a lane of its own,
// and keeps to that until it is level with its target. This opens a block into a line before the two meet:
// afterwards only the ends of the front have room, and they fill one pair at a time.
import type { Point } from "../../../shared/space.js";
import { directionOf, distance, rotate } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Member } from "./member.js";

/** A lane is taken if a friend stands one of these many diameters ahead. */
const LANE = [1.25, 2.5, 3.75];
/** A unit swings to the side with fewer friends within this many diameters, at this angle. */
const NEIGHBOURHOOD = 8;
const SWING = directionOf(0.95);
/** It looks this many diameters along its way, and turns in on a target that is less than this many to one side. */
const LOOKAHEAD = 4;
const IN_LANE = 1.5;

export class Charges {
  constructor(private readonly roster: Roster<Member>) {}

  /** Where a charging unit makes for, or nothing if it should go straight at its target. */
  pointFor(member: Member, target: Point): Point | undefined {
    const { roster } = this;
    const { slot, radius } = member;
    const { bodies } = roster;
    const here = roster.positionOf(member);
    const dx = target.x - here.x;
    const dy = target.y - here.y;
    const axis = member.charge ?? { x: dx / distance(here, target), y: dy / distance(here, target) };
    const along = ({ x, y }: Point, diameters: number): Point => ({
      x: here.x + x * 2 * radius * diameters,
      y: here.y + y * 2 * radius * diameters,
    });
    const isFriend = (other: number): boolean => other !== slot && bodies.team[other] === bodies.team[slot];
    if (dx * axis.x + dy * axis.y < 0) member.charge = undefined;
    else if (LANE.some((step) => roster.isTaken(along(axis, step), radius, bodies.layer[slot], isFriend))) {
      // One that is swinging out keeps to its side, or it would waver as its friends move.
      const swing =
        member.charge && member.path ? bodies.legY[slot] * axis.x - bodies.legX[slot] * axis.y : 0;
      const toRight = Math.abs(swing) > SWING.y / 2 ? -swing : this.friendsToRight(member, axis);
      member.charge = axis;
      return along(rotate(axis, { x: SWING.x, y: toRight > 0 ? -SWING.y : SWING.y }), LOOKAHEAD);
    }
    const isAside = Math.abs(dy * axis.x - dx * axis.y) > 2 * radius * IN_LANE;
    return member.charge && isAside ? along(axis, LOOKAHEAD) : undefined;
  }

  /** How many more friends it has on its right than on its left. */
  private friendsToRight({ slot, radius }: Member, axis: Point): number {
    const { bodies, neighbours } = this.roster;
    const { x, y, team } = bodies;
    let count = 0;
    for (let index = neighbours.near(x[slot], y[slot], 2 * radius * NEIGHBOURHOOD) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (team[other] === team[slot])
        count += Math.sign((y[other] - y[slot]) * axis.x - (x[other] - x[slot]) * axis.y);
    }
    return count;
  }
}
