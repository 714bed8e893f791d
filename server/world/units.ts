import { checkBoolean, checkNumber, checkPoint } from "../../shared/checks.js";
import type { Point } from "../../shared/space.js";
import { directionOf } from "./base/geometry.js";
import { AIR, GROUND, NO_LAYER } from "./bodies/bodies.js";
import { takeId } from "./id-blocks.js";
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import type { AgentProfile } from "./terrain/profile.js";
import type { Gait, SpawnOptions, UnitChanges, UnitSnapshot } from "./types.js";
import {
  checkChanges,
  checkGait,
  checkHeading,
  checkTraits,
  DEFAULT_GAIT,
  DEFAULT_TRAITS,
  type Traits,
} from "./unit-options.js";

const DEFAULT_RADIUS = 0.4;
const LEAST_RADIUS = 0.01;
const LARGEST_RADIUS = { free: 16, tileLocked: 0.5 };

const layerOf = ({ collides, flies }: { collides: boolean; flies: boolean }): number =>
  collides ? (flies ? AIR : GROUND) : NO_LAYER;

export function newUnit(
  id: number,
  profile: AgentProfile,
  traits: Traits & Pick<Unit, "radius" | "flies" | "gait">,
): Unit {
  const { radius, owner, team, movementClass, mass, collides, flies, sight, data, gait } = traits;
  return {
    id,
    slot: 0,
    profile,
    radius,
    owner,
    team,
    movementClass,
    mass,
    collides,
    flies,
    sight,
    data,
    gait,
    givenHeading: 0,
    paused: false,
    stance: undefined,
    path: undefined,
    ticket: 0,
    holdUp: undefined,
    steering: undefined,
    knockback: undefined,
    crossing: undefined,
    step: undefined,
    givingWay: undefined,
    exit: undefined,
    group: 0,
    berth: undefined,
    post: undefined,
    charge: undefined,
    task: undefined,
    queue: [],
    rest: undefined,
    pack: undefined,
  };
}

/** A unit's life apart from its orders: how it comes, changes and goes. */
export class Units {
  private readonly teamNumbers = new Map<string | undefined, number>([[undefined, 0]]);

  constructor(private readonly parts: Parts) {}

  spawn(options: SpawnOptions): number {
    const { rules, roster, terrain, relocation, counters, idBlocks, outlet } = this.parts;
    const { x, y } = checkPoint("spawn", options);
    const largest = LARGEST_RADIUS[rules.tileLocked ? "tileLocked" : "free"];
    const radius = checkNumber("radius", options.radius ?? DEFAULT_RADIUS, LEAST_RADIUS, largest);
    const gait = checkGait(options, DEFAULT_GAIT);
    const traits = checkTraits(options, DEFAULT_TRAITS);
    const { team, movementClass, collides } = traits;
    const flies = checkBoolean("flies", options.flies ?? false);
    const heading = checkHeading(options.heading ?? 0);
    if (roster.byId.size >= rules.maxUnits)
      throw new RangeError(`this world holds at most ${rules.maxUnits} units`);
    const profile = terrain.profileFor({ radius, movementClass, team, flies });
    const spot = relocation.roomFor(
      { profile, radius, layer: layerOf({ collides, flies }), slot: -1 },
      { x, y },
    );
    if (!spot) throw new RangeError(`the map has no clear spot for a unit of radius ${radius}`);

    const id = idBlocks ? takeId(idBlocks, traits.owner, team) : counters.lastUnit + 1;
    counters.lastUnit = Math.max(counters.lastUnit, id);
    const unit = newUnit(id, profile, { ...traits, radius, flies, gait });
    this.add(unit, spot);
    if (heading !== 0) this.face(unit, heading);
    outlet.observer?.spawned(unit.id, roster.bodies.handle[unit.slot]);
    return unit.id;
  }

  /** Gives a unit its body, from its record. */
  add(unit: Unit, spot: Point): void {
    const { roster, navigator } = this.parts;
    roster.add(unit, spot);
    roster.setProfile(unit, unit.profile);
    this.applyTraits(unit);
    navigator.setGait(unit, unit.gait);
  }

  despawn(unit: Unit): void {
    const { roster, orders, relocation, knowledge, outlet } = this.parts;
    const handle = roster.bodies.handle[unit.slot];
    orders.cancel(unit);
    this.parts.flushMoves();
    relocation.vacate(unit);
    knowledge?.pursuits.seeOff(unit.id);
    roster.remove(unit);
    knowledge?.sight.refile(unit);
    outlet.observer?.despawned(unit.id, handle);
  }

  change(unit: Unit, changes: UnitChanges): void {
    const { terrain, relocation, navigator, posts, roster, outlet } = this.parts;
    checkChanges(changes, { ...unit.gait, radius: unit.radius, flies: unit.flies });
    const traits = checkTraits(changes, unit);
    const profile = terrain.profileFor({ ...traits, radius: unit.radius, flies: unit.flies });
    if (changes.heading !== undefined) this.face(unit, checkHeading(changes.heading));
    const meetsOthers = traits.team !== unit.team || traits.collides !== unit.collides;
    const startsToCollide = traits.collides && !unit.collides;
    const changesSide = traits.owner !== unit.owner || (traits.team !== unit.team && unit.team !== undefined);
    // A client's chase would go on by the sight of a side that the unit has left.
    if (
      changesSide &&
      [unit.task?.order, ...unit.queue].some((order) => order?.type === "follow" && order.side)
    )
      this.parts.orders.cancel(unit);
    Object.assign(unit, traits);
    this.applyTraits(unit);
    if (meetsOthers) {
      if (unit.post) posts.claim(unit, unit.post);
      roster.releases++;
      relocation.forget();
      navigator.refreshMode(unit);
    }
    if (profile !== unit.profile) this.refit([unit]);
    // Tile-locked units are never pushed apart, so it needs a cell of its own at once.
    if (startsToCollide && this.parts.rules.tileLocked) {
      relocation.teleport(unit, roster.positionOf(unit));
      this.parts.orders.tell("pathLost", [unit.id]);
    }
    outlet.observer?.changed(unit.id);
  }

  /** For units whose class, team or gates have changed: they leave ground that is closed to them, and search again. */
  refit(units: Unit[]): void {
    const { terrain, roster, evictions, gatherings, requests, orders } = this.parts;
    const changed = units.filter((unit) => terrain.profileFor(unit) !== unit.profile);
    const travelling = changed.filter(({ path, ticket, task }) => task && (path || ticket !== 0));
    for (const unit of changed) {
      gatherings.leave(unit);
      requests.withdraw(unit);
      roster.setProfile(unit, terrain.profileFor(unit));
    }
    orders.tell("pathLost", new Set([...travelling, ...evictions.setClear(changed)].map(({ id }) => id)));
  }

  setGait(unit: Unit, gait: Gait): void {
    this.parts.navigator.setGait(unit, checkGait(gait, unit.gait));
    this.parts.outlet.observer?.changed(unit.id);
  }

  setPaused(units: Unit[], paused: boolean): void {
    for (const unit of units) {
      unit.paused = paused;
      this.parts.navigator.refreshMode(unit);
      this.parts.outlet.observer?.changed(unit.id);
    }
  }

  teleport(unit: Unit, point: Point): void {
    const { terrain, relocation, orders } = this.parts;
    terrain.catchUp();
    if (!relocation.teleport(unit, point))
      throw new RangeError(`the map has no clear spot for unit ${unit.id}`);
    unit.rest = undefined;
    orders.tell("pathLost", [unit.id]);
  }

  snapshotOf(unit: Unit): UnitSnapshot {
    const { id, slot, radius, owner, team, movementClass, mass, collides, flies, sight, data, paused } = unit;
    const { speed, turnDistance, turnSpeed, stoppingDistance } = unit.gait;
    const { x, y } = this.parts.roster.bodies;
    const heading = this.headingOf(unit);
    const activity = activityOf(unit);
    return {
      id,
      x: x[slot],
      y: y[slot],
      radius,
      owner,
      team,
      movementClass,
      mass,
      collides,
      flies,
      sight,
      data,
      heading,
      activity,
      paused,
      speed,
      turnDistance,
      turnSpeed,
      stoppingDistance,
    };
  }

  private headingOf({ slot, givenHeading }: Unit): number {
    const { headingX, headingY } = this.parts.roster.bodies;
    const heading = Math.atan2(headingY[slot], headingX[slot]);
    return Math.abs(heading - givenHeading) < 1e-12 ? givenHeading : heading;
  }

  private face(unit: Unit, heading: number): void {
    const { bodies, moves } = this.parts.roster;
    const { x, y } = directionOf(heading);
    unit.givenHeading = heading;
    bodies.headingX[unit.slot] = x;
    bodies.headingY[unit.slot] = y;
    moves.add(unit.slot);
  }

  private applyTraits(unit: Unit): void {
    const { bodies } = this.parts.roster;
    const { slot, team, mass } = unit;
    if (!this.teamNumbers.has(team)) this.teamNumbers.set(team, this.teamNumbers.size);
    bodies.team[slot] = this.teamNumbers.get(team) as number;
    bodies.mass[slot] = mass;
    bodies.layer[slot] = layerOf(unit);
    bodies.hasRelations ||= team !== undefined || mass !== 1 || bodies.layer[slot] !== GROUND;
    this.parts.knowledge?.sight.refile(unit);
  }
}

export function activityOf({ task, steering }: Unit): UnitSnapshot["activity"] {
  return task?.order.type ?? (steering ? "steer" : "idle");
}
