// Holds a world's state still while the world goes on. This is all that a background save costs the tick, so it copies
// only what may change: never orders, routes, traits or points.
import type { Coroutine } from "../../search/coroutine.js";
import type { Group } from "../formation/groups.js";
import type { Order, Unit } from "../orders/records.js";
import { ITEMS_PER_SLICE } from "./slices.js";
import type { State } from "./state.js";

/** Does the quick part now, and returns the rest. */
export function freeze(live: State): Coroutine<State> {
  const state = {
    ...live,
    units: live.units.map(copyUnit),
    motion: copyOf(live.motion),
    plain: copyOf(live.plain),
  };
  const { formerGroups } = state;
  for (const [, group] of state.recentGroups) formerGroups.set(group, copyOf(group));
  // Once a group is no longer recent, only its size, its march and its beat change.
  const groups: Group[] = [];
  const sizes: number[] = [];
  const noteGroup = (order: Order): void => {
    const { group } = order;
    if (!group) return;
    if ((group.march || group.beat) && !formerGroups.has(group)) formerGroups.set(group, copyOf(group));
    groups.push(group);
    sizes.push(group.size);
  };
  for (const unit of state.units) {
    if (unit.task) noteGroup(unit.task.order);
    for (const order of unit.queue) noteGroup(order);
  }

  function* copyGroups(): Coroutine<State> {
    for (const [index, group] of groups.entries()) {
      if (!formerGroups.has(group)) formerGroups.set(group, { ...group, size: sizes[index] });
      if (index % ITEMS_PER_SLICE === 0) yield;
    }
    return state;
  }
  return copyGroups();
}

function copyOf<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (ArrayBuffer.isView(value)) return (value as unknown as Uint8Array).slice() as Value;
  if (value instanceof Set) return new Set(value) as Value;
  if (value instanceof Map) return new Map(copyOf([...value])) as Value;
  const copy = { ...value };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

/** Each kind of record has a spread of its own, which is quickest when it meets only one shape. */
function copyUnit(unit: Unit): Unit {
  const { path, holdUp, cuts, steering, knockback, crossing, step, intent, reservation, task, rest, pack } =
    unit;
  return {
    ...unit,
    path: path && { ...path, detour: path.detour?.slice() },
    holdUp: holdUp && copyOf(holdUp),
    cuts: cuts && { ...cuts },
    steering: steering && { ...steering },
    knockback: knockback && { ...knockback },
    crossing: crossing && { ...crossing },
    step: step && { ...step },
    intent: intent && { ...intent },
    reservation: reservation && { ...reservation },
    task: task && { ...task },
    queue: unit.queue.slice(),
    rest: rest && { ...rest },
    pack: pack && { ...pack },
  };
}
