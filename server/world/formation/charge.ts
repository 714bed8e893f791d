// A charge. A unit that runs at an oncoming enemy behind its friends swings out until it has a lane of its own,
// and keeps to that until it is level with its target. This opens a block into a line before the two meet:
// afterwards only the ends of the front have room, and they fill one pair at a time.
import type { Point } from "../../../shared/space.js";
import { directionOf, distance, rotate } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Member } from "./member.js";

const CHARGE = {
  /** In diameters: how wide a lane is, and how far ahead in it a unit looks for friends. */
  lane: { width: 1.25, length: 4 },
  /** The angle in radians at which it swings out. Any less, and a block is still deep when the two meet. */
  swing: 0.95,
};
const SWING = directionOf(CHARGE.swing);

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
    const isFriend = (other: number): boolean => other !== slot && bodies.areFriends(slot, other);
    const { width, length } = CHARGE.lane;
    let isTaken = false;
    for (let ahead = width; ahead < length && !isTaken; ahead += width)
      isTaken = roster.isTaken(along(axis, ahead), radius, bodies.layer[slot], isFriend);
    if (dx * axis.x + dy * axis.y < 0) member.charge = undefined;
    else if (isTaken) {
      // One that is swinging out keeps to its side, or it would waver as its friends move.
      const swing =
        member.charge && member.path ? bodies.legY[slot] * axis.x - bodies.legX[slot] * axis.y : 0;
      const toRight = Math.abs(swing) > SWING.y / 2 ? -swing : this.friendsToRight(member, axis);
      member.charge = axis;
      return along(rotate(axis, { x: SWING.x, y: toRight > 0 ? -SWING.y : SWING.y }), length);
    }
    const isAside = Math.abs(dy * axis.x - dx * axis.y) > 2 * radius * width;
    return member.charge && isAside ? along(axis, length) : undefined;
  }

  /** How many more friends it has on its right than on its left. */
  private friendsToRight({ slot, radius }: Member, axis: Point): number {
    const { bodies, neighbours } = this.roster;
    const { x, y } = bodies;
    let count = 0;
    // A block is about two lanes' lengths across.
    const reach = 4 * radius * CHARGE.lane.length;
    for (let index = neighbours.near(x[slot], y[slot], reach) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (bodies.areFriends(slot, other))
        count += Math.sign((y[other] - y[slot]) * axis.x - (x[other] - x[slot]) * axis.y);
    }
    return count;
  }
}
