import type { Point } from "../../../../shared/space.js";
import { lengthOf } from "../../base/geometry.js";
import { type Bodies, FIXED, WIDEST_MARGIN } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { CROWD } from "./tuning.js";

const ROUNDING = 1e-9;

/** Whether a step could take a unit to one that it has not been paired with. */
export const outrunsAwareness = ({ awareness, radius }: Bodies, slot: number, length: number): boolean =>
  length > awareness[slot] - radius[slot] + ROUNDING;

/**
 * The share of a step that a unit can move before it meets an enemy, or one that holds. Units move one after another, each
 * against where the others are by then, so no order of moves can leave two enemies overlapping. `met` is given the id of the first.
 */
export function shareClearOfSolids(
  { bodies, neighbours }: Roster<Body>,
  facesSolid: Uint8Array,
  slot: number,
  step: Point,
  met: { id: number },
): number {
  const { x, y, id, radius, layer } = bodies;
  const length = lengthOf(step.x, step.y);
  const outruns = outrunsAwareness(bodies, slot, length);
  if (length === 0 || !(facesSolid[slot] || outruns)) return 1;
  const count = neighbours.near(x[slot], y[slot], radius[slot] + length + (outruns ? WIDEST_MARGIN : 0));
  let share = 1;
  for (let index = 0; index < count; index++) {
    const other = neighbours.found[index];
    if (!(layer[slot] & layer[other]) || !(bodies.mode[other] === FIXED || bodies.areEnemies(slot, other)))
      continue;
    facesSolid[other] = 1;
    const dx = x[other] - x[slot];
    const dy = y[other] - y[slot];
    const reach = (radius[slot] + radius[other]) * (1 - CROWD.restingOverlap / 2);
    const along = (dx * step.x + dy * step.y) / length;
    const halfChordSquared = reach * reach - (dx * dx + dy * dy - along * along);
    if (along <= 0 || halfChordSquared <= 0) continue;
    const room = along - Math.sqrt(halfChordSquared);
    if (room >= length - ROUNDING) continue;
    const clear = Math.max(0, room) / length;
    if (clear < share || (clear === share && id[other] < met.id)) met.id = id[other];
    share = Math.min(share, clear);
  }
  return share;
}
