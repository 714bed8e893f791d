// Players repeat their orders. A formation that is sent again to where it is going, or stands, keeps its shape.
import type { Formation } from "../../../shared/commands/orders.js";
import { distance } from "../base/geometry.js";
import type { Group } from "../formation/groups.js";
import { FORMATION } from "../formation/tuning.js";
import { centreOf, type MoveOrder } from "./arrival.js";
import type { OrderParts } from "./kind.js";
import type { Place, Unit } from "./records.js";

export function placeOf({ id }: Unit, { id: group, march }: Group): Place | undefined {
  const offset = march?.offsets?.get(id);
  return (
    march && offset && { group, size: march.members.length, shape: march.shape, offset, facing: march.facing }
  );
}

/** The group in which some units march: the one that they are in, if the order only repeats its own. */
export function groupInFormation(
  { groups, marching }: OrderParts,
  order: MoveOrder,
  shape: Formation,
  units: Unit[],
): Group {
  const places = units.map((unit) => presentPlace(unit, order));
  const [first] = places;
  const isWhole =
    first?.shape === shape &&
    first.size === units.length &&
    places.every((place) => place?.group === first.group);
  const former = units.find(({ task }) => task)?.task?.order as MoveOrder | undefined;
  if (isWhole && former && isSameMove(former, order) && units.every(({ queue }) => queue.length === 0))
    return former.group;
  const group = groups.enlist(order.number, `${order.number}`, units, order.side);
  group.march = marching.begin(shape, centreOf(order), units);
  if (isWhole) {
    group.march.offsets = new Map(units.map(({ id }, index) => [id, (places[index] as Place).offset]));
    group.march.facing = first.facing;
  }
  return group;
}

/** A unit's place in the formation that it marches or rests in, if that has the order's goal, or nearly. */
function presentPlace(unit: Unit, order: MoveOrder): Place | undefined {
  const { task, rest } = unit;
  const group = task?.order.group;
  const goal = task ? group?.march?.goal : rest?.goal;
  if (!goal || distance(goal, order.goal) > FORMATION.near) return undefined;
  return group ? placeOf(unit, group) : rest?.place;
}

function isSameMove(a: MoveOrder, b: MoveOrder): boolean {
  const isSameSide = a.side?.owner === b.side?.owner;
  return distance(a.goal, b.goal) === 0 && a.range === b.range && a.partial === b.partial && isSameSide;
}
