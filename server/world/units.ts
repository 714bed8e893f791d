// A unit's life apart from its orders: how it comes, changes and goes.
import { checkNumber } from "../../shared/checks.js";
import type { Activity } from "../../shared/commands/orders.js";
import type { Point } from "../../shared/space.js";
import {
  type Gait,
  layerOf,
  type SpawnOptions,
  type Traits,
  UNIT_FIELDS,
  type UnitChanges,
  type UnitSnapshot,
  unitSnapshot,
} from "../../shared/unit-fields.js";
import { directionOf } from "./base/geometry.js";
import { takeId } from "./id-blocks.js";
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import type { AgentProfile } from "./terrain/profile.js";
import { checkSettable, DEFAULT_TRAITS, type TraitChanges, withChanges } from "./traits.js";
import type { PushOptions } from "./types.js";

export function newUnit(id: number, profile: AgentProfile, traits: Traits): Unit {
  return {
    id,
    slot: 0,
    profile,
    radius: traits.radius,
    traits,
    givenHeading: 0,
    paused: false,
    stance: undefined,
    path: undefined,
    ticket: 0,
    holdUp: undefined,
    plannedAt: 0,
    cuts: undefined,
    steering: undefined,
    faces: undefined,
    knockback: undefined,
    landing: undefined,
    crossing: undefined,
    step: undefined,
    intent: undefined,
    exit: undefined,
    group: 0,
    reservation: undefined,
    charge: undefined,
    task: undefined,
    queue: [],
    rest: undefined,
    missedGoal: undefined,
    pack: undefined,
  };
}

/** The traits of a new unit, from fields that have been read. */
export function newTraits({ motion }: Parts, fields: TraitChanges): Traits {
  const traits = withChanges(DEFAULT_TRAITS, fields);
  checkNumber("radius", traits.radius, UNIT_FIELDS.radius.range[0], motion.largestRadius);
  return traits;
}

export function spawn(parts: Parts, options: SpawnOptions): number {
  const { rules, roster, terrain, places, counters, idBlocks, sink } = parts;
  const traits = newTraits(parts, options);
  const { radius, owner, team } = traits;
  if (roster.byId.size >= rules.maxUnits)
    throw new RangeError(`this world holds at most ${rules.maxUnits} units`);
  const profile = terrain.profileFor(traits);
  const spot = places.nearest(
    { profile, radius, layer: layerOf(traits), slot: -1 },
    { x: options.x, y: options.y },
  );
  if (!spot) throw new RangeError(`the map has no clear spot for a unit of radius ${radius}`);

  const id = idBlocks ? takeId(idBlocks, owner, team) : counters.lastUnit + 1;
  counters.lastUnit = Math.max(counters.lastUnit, id);
  const unit = newUnit(id, profile, traits);
  embody(parts, unit, spot);
  if (options.heading) setHeading(parts, unit, options.heading);
  sink.events?.spawned.push({ id, handle: roster.bodies.handle[unit.slot] });
  return id;
}

export function embody(parts: Parts, unit: Unit, spot: Point): void {
  parts.roster.add(unit, spot);
  parts.roster.setProfile(unit, unit.profile);
  applyTraits(parts, unit);
  parts.navigator.applyGait(unit);
}

export function despawn({ roster, orders, places, knowledge, sink }: Parts, unit: Unit): void {
  orders.cancel(unit);
  places.vacate(unit);
  knowledge?.pursuits.seeOff(unit.id);
  orders.seeOff(unit);
  roster.remove(unit);
  knowledge?.sight.refile(unit);
  sink.events?.despawned.push(unit.id);
}

export function setUnit(parts: Parts, unit: Unit, changes: UnitChanges): void {
  const { terrain, places, navigator, roster, orders, dispatcher, knowledge, motion, sink } = parts;
  const former = unit.traits;
  checkSettable(former, changes);
  const traits = withChanges(former, changes);
  const profile = terrain.profileFor(traits);
  if (changes.heading !== undefined) setHeading(parts, unit, changes.heading);
  // A client's chase would go on by the sight of a side that the unit has left.
  if (
    knowledge &&
    (traits.owner !== former.owner || (traits.team !== former.team && former.team !== undefined))
  ) {
    dispatcher.flush([unit.id]);
    if ([unit.task?.order, ...unit.queue].some((order) => order?.side && "target" in order))
      orders.cancel(unit);
  }
  if (traits.owner !== former.owner) roster.owners.handOver(unit.id, former.owner, traits.owner);
  unit.traits = traits;
  applyTraits(parts, unit);
  const [layer, formerLayer] = [layerOf(traits), layerOf(former)];
  if (traits.team !== former.team || layer !== formerLayer) {
    roster.releases++;
    places.forget();
    navigator.refreshMode(unit);
  }
  if (profile !== unit.profile) refit(parts, [unit]);
  if (layer & ~formerLayer && !motion.separates && !unit.knockback?.passesUnits) {
    const spot = places.forTeleport(unit, roster.positionOf(unit));
    if (spot) navigator.jump(unit, spot);
    orders.tell("pathLost", [unit.id]);
  }
  sink.events?.changed.push(unit.id);
}

/** For units whose class, team or gates have changed: they leave ground that is closed to them, and search again. */
export function refit(
  { terrain, roster, evictions, gatherings, requests, orders }: Parts,
  units: Unit[],
): void {
  const changed = units.filter((unit) => terrain.profileFor(unit.traits) !== unit.profile);
  const travelling = changed.filter(({ path, ticket, task }) => task && (path || ticket !== 0));
  for (const unit of changed) {
    gatherings.leave(unit);
    requests.withdraw(unit);
    roster.setProfile(unit, terrain.profileFor(unit.traits));
  }
  orders.tell("pathLost", new Set([...travelling, ...evictions.setClear(changed)].map(({ id }) => id)));
}

export function setGait({ navigator, sink }: Parts, unit: Unit, gait: Gait): void {
  unit.traits = withChanges(unit.traits, gait);
  navigator.applyGait(unit);
  sink.events?.changed.push(unit.id);
}

export function setPaused({ navigator, sink }: Parts, units: Unit[], paused: boolean): void {
  for (const unit of units) {
    unit.paused = paused;
    navigator.refreshMode(unit);
    sink.events?.changed.push(unit.id);
  }
}

export function teleport({ terrain, places, navigator, orders }: Parts, unit: Unit, point: Point): void {
  terrain.catchUp();
  const spot = places.forTeleport(unit, point);
  if (!spot) throw new RangeError(`the map has no clear spot for unit ${unit.id}`);
  navigator.jump(unit, spot);
  unit.rest = unit.missedGoal = undefined;
  orders.tell("pathLost", [unit.id]);
}

export function push(
  { terrain, pushes, clock, orders }: Parts,
  unit: Unit,
  offset: Point,
  options: PushOptions,
): void {
  const { durationMs = 200, through } = options;
  terrain.catchUp();
  unit.rest = unit.missedGoal = undefined;
  pushes.begin(unit, offset, Math.max(1, clock.ticksIn(durationMs / 1000)), through);
  if (unit.landing) orders.tell("pathLost", [unit.id]);
}

/** With `null`, the unit faces its way again. */
export function face({ facings, sink }: Parts, unit: Unit, angle: number | null): void {
  if (!unit.faces !== (angle === null)) sink.events?.changed.push(unit.id);
  unit.faces = angle === null ? undefined : directionOf(angle);
  unit.givenHeading = angle ?? unit.givenHeading;
  facings.set(unit, facings.of(unit));
}

/** Without a direction, the unit stays steered and does not move in the coming tick. */
export function steer(
  { dispatcher, orders, counters }: Parts,
  unit: Unit,
  direction: Point | undefined,
): void {
  if (counters.isClosed) return;
  dispatcher.flush([unit.id]);
  orders.steer(unit, { x: direction?.x ?? 0, y: direction?.y ?? 0, waits: direction === undefined });
}

export function stop(parts: Parts, ids: readonly number[]): void {
  parts.dispatcher.flush(ids);
  for (const unit of living(parts, ids)) parts.orders.cancel(unit);
}

export function living({ roster }: Parts, ids: readonly number[]): Unit[] {
  const units: Unit[] = [];
  for (const id of new Set(ids)) if (roster.byId.has(id)) units.push(roster.get(id));
  return units;
}

export function activityOf({ task, steering }: Unit): Activity {
  return task?.order.type ?? (steering ? "steer" : "idle");
}

export function describe({ roster, facings, clock }: Parts, unit: Unit): UnitSnapshot {
  const { id, slot, traits, givenHeading, paused } = unit;
  const { x, y, vx, vy } = roster.bodies;
  const facing = facings.of(unit);
  const angle = Math.atan2(facing.y, facing.x);
  const perSecond = 1000 / clock.tickMs;
  const heading = Math.abs(angle - givenHeading) < 1e-12 ? givenHeading : angle;
  return unitSnapshot(traits, {
    id,
    x: x[slot],
    y: y[slot],
    vx: vx[slot] * perSecond + 0,
    vy: vy[slot] * perSecond + 0,
    heading,
    activity: activityOf(unit),
    paused,
  });
}

function setHeading({ facings }: Parts, unit: Unit, heading: number): void {
  unit.givenHeading = heading;
  facings.set(unit, directionOf(heading));
}

function applyTraits({ roster, knowledge }: Parts, unit: Unit): void {
  roster.setRelations(unit, unit.traits.team, unit.traits.mass);
  knowledge?.sight.refile(unit);
}
