// Holds a world's state still while the world goes on. This is all that a background save costs the tick, so it copies
// only what may change: never orders, routes or points. The records that every unit has are copied field by field,
// which is several times as quick as a spread. Their fields must stand in the order in which they are first made.
import type { Coroutine } from "../../search/coroutine.js";
import type { Group } from "../formation/groups.js";
import type { MoveTask } from "../orders/move.js";
import type { Order, Unit } from "../orders/records.js";
import type { HoldUp } from "../routing/agent.js";
import type { Path } from "../routing/path.js";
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
  // Once a group is no longer recent, only its size and its march change.
  const groups: Group[] = [];
  const sizes: number[] = [];
  const noteGroup = (order: Order): void => {
    const { group } = order;
    if (!group) return;
    if (group.march && !formerGroups.has(group)) formerGroups.set(group, copyOf(group));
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

function copyUnit(unit: Unit): Unit {
  return {
    id: unit.id,
    slot: unit.slot,
    profile: unit.profile,
    radius: unit.radius,
    traits: unit.traits,
    givenHeading: unit.givenHeading,
    paused: unit.paused,
    stance: unit.stance,
    path: unit.path && copyPath(unit.path),
    ticket: unit.ticket,
    holdUp: unit.holdUp && copyHoldUp(unit.holdUp),
    steering: unit.steering && { ...unit.steering },
    knockback: unit.knockback && { ...unit.knockback },
    crossing: unit.crossing && { ...unit.crossing },
    step: unit.step && { ...unit.step },
    givingWay: unit.givingWay && { ...unit.givingWay },
    exit: unit.exit,
    group: unit.group,
    reservation: unit.reservation && { ...unit.reservation },
    charge: unit.charge,
    task: unit.task && ("marchState" in unit.task ? copyMove(unit.task as MoveTask) : { ...unit.task }),
    queue: unit.queue.slice(),
    rest: unit.rest && { ...unit.rest },
    missedGoal: unit.missedGoal,
    pack: unit.pack && { ...unit.pack },
  };
}

function copyMove(task: MoveTask): MoveTask {
  return {
    order: task.order,
    started: task.started,
    status: task.status,
    toldNoWay: task.toldNoWay,
    lookedAt: task.lookedAt,
    retryAt: task.retryAt,
    uselessPaths: task.uselessPaths,
    answeredAt: task.answeredAt,
    waitUntil: task.waitUntil,
    lastLooks: task.lastLooks,
    planned: task.planned,
    longest: task.longest,
    walked: task.walked,
    marchState: task.marchState,
  };
}

function copyPath({ route, corner, cell, left, lastCell, end, ceiling, checkedAt, detour }: Path): Path {
  return { route, corner, cell, left, lastCell, end, ceiling, checkedAt, detour: detour?.slice() };
}

function copyHoldUp(holdUp: HoldUp): HoldUp {
  const { obstructed, barred } = holdUp;
  return { ...holdUp, obstructed: obstructed && { ...obstructed }, barred: barred && { ...barred } };
}
