import type { Side } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Traits } from "../../../shared/unit-fields.js";
import type { Clock } from "../base/clock.js";
import type { AgentProfile } from "../terrain/profile.js";
import { ASLEEP, Bodies, GROUND, isStanding, WALKING, YIELDING } from "./bodies.js";
import { MoveLog } from "./move-log.js";
import { Neighbours } from "./neighbours.js";
import { Owners } from "./owners.js";

/** A unit feels whatever is on the next cell, diagonally too. */
const LEAST_TOUCH = 1.5;

/** Jostling dies out this long after its cause, so a crowd comes to rest even where it has no room. */
const SETTLING_SECONDS = 2.5;
/** Fewer units than this fit in a processor's cache in any order. */
export const REARRANGE_FROM = 1000;
/** Discs that only touch do not count as overlapping. */
export const TOUCHING = 1e-6;

/** A unit as something that takes up room. The rest of it is in `Bodies`, at `slot`. */
export interface Body {
  readonly id: number;
  readonly radius: number;
  traits: Traits;
  slot: number;
  profile: AgentProfile;
  /** Where a leap will set it down. */
  landing: Point | undefined;
  task: { readonly order: { readonly side?: Side } } | undefined;
}

/** The living units: their records by id and by slot, their bodies, and the index of who is where. */
export class Roster<Unit extends Body> {
  /** Oldest first. */
  readonly byId = new Map<number, Unit>();
  readonly inSlot: Unit[] = [];
  readonly owners = new Owners();
  readonly bodies = new Bodies();
  readonly neighbours: Neighbours;
  /** By `bodies.profile`. */
  readonly profiles: AgentProfile[] = [];
  /** The moves that a room has yet to read. */
  readonly moves = new MoveLog(this.bodies);
  readonly settlingTicks: number;
  /** How often a unit that nothing could push has come free, been moved or gone. */
  releases = 0;
  /** Only where units may be hidden. */
  sight: { knows(walker: Body, slot: number): boolean } | undefined;
  /** Told of each unit that comes, and of each that is moved other than by walking. */
  readonly watchers: { added?(slot: number): void; jumped(slot: number): void }[] = [];
  private readonly freeHandles: number[] = [];
  private readonly teamNumbers = new Map<string | undefined, number>([[undefined, 0]]);

  constructor(
    private readonly clock: Clock,
    width: number,
    height: number,
  ) {
    this.neighbours = new Neighbours(this.bodies, width, height);
    this.settlingTicks = clock.ticksIn(SETTLING_SECONDS);
  }

  get(id: number): Unit {
    const unit = this.byId.get(id);
    if (!unit) throw new RangeError(`there is no unit ${id}`);
    return unit;
  }

  positionOf({ slot }: Body): Point {
    return { x: this.bodies.x[slot], y: this.bodies.y[slot] };
  }

  /** How near a body of some radius must be, between centres, for a unit to feel it. */
  touchRangeOf({ slot, radius }: Body, otherRadius: number): number {
    return Math.max(2 * this.bodies.awareness[slot] - radius + otherRadius, LEAST_TOUCH);
  }

  /** The cell that a unit's routes start from. In a leap it may be over a wall, so that is where it will land. */
  cellOf({ slot, profile, landing }: Body): number {
    return landing ? profile.cellAt(landing.x, landing.y) : this.bodies.cell[slot];
  }

  add(unit: Unit, { x, y }: Point): void {
    const { bodies } = this;
    const slot = bodies.claim();
    unit.slot = slot;
    this.byId.set(unit.id, unit);
    this.inSlot[slot] = unit;
    this.owners.add(unit.id, unit.traits.owner);
    bodies.id[slot] = unit.id;
    bodies.handle[slot] = this.freeHandles.pop() ?? slot;
    bodies.x[slot] = x;
    bodies.y[slot] = y;
    bodies.radius[slot] = unit.radius;
    bodies.headingX[slot] = bodies.brakes[slot] = 1;
    bodies.paceLimit[slot] = Infinity;
    this.neighbours.add(slot);
    for (const watcher of this.watchers) watcher.added?.(slot);
  }

  remove({ id, slot, traits }: Unit): void {
    const { bodies, neighbours } = this;
    const last = this.inSlot.pop() as Unit;
    this.vacate(slot);
    this.byId.delete(id);
    this.owners.remove(id, traits.owner);
    this.freeHandles.push(bodies.handle[slot]);
    neighbours.remove(slot);
    if (last.id !== id) neighbours.remove(last.slot);
    bodies.release(slot);
    if (last.id === id) return;
    last.slot = slot;
    this.inSlot[slot] = last;
    neighbours.add(slot);
  }

  setProfile(unit: Unit, profile: AgentProfile): void {
    unit.profile = profile;
    this.numberProfile(unit);
    this.refreshGround(unit.slot);
  }

  setRelations({ slot }: Unit, team: string | undefined, mass: number): void {
    const { bodies } = this;
    bodies.team[slot] = this.numberOf(team);
    bodies.mass[slot] = mass;
    bodies.hasRelations ||= team !== undefined || mass !== 1;
  }

  setAllied(team: string, other: string, isOn: boolean): void {
    const { allies } = this.bodies;
    const numbers = [this.numberOf(team), this.numberOf(other)];
    for (const [index, number] of numbers.entries()) {
      allies[number] ??= new Set();
      allies[number][isOn ? "add" : "delete"](numbers[1 - index]);
    }
    this.releases++;
  }

  setLayer(slot: number, layer: number): void {
    this.bodies.layer[slot] = layer;
    this.bodies.hasRelations ||= layer !== GROUND;
  }

  /** Lets go of the profiles that no unit has. */
  pruneProfiles(): void {
    this.profiles.length = 0;
    for (const unit of this.inSlot) this.numberProfile(unit);
  }

  setMode(slot: number, mode: number): void {
    const { bodies } = this;
    const was = bodies.mode[slot];
    if (mode >= WALKING || (isStanding(was) && !isStanding(mode))) this.vacate(slot);
    bodies.mode[slot] = mode;
    if (mode >= WALKING) bodies.awakeUntil[slot] = Infinity;
    else bodies.awakeUntil[slot] = this.settlesBy(slot, was);
    if (!isStanding(mode) || isStanding(was)) return;
    bodies.vx[slot] = bodies.vy[slot] = 0;
    this.moves.add(slot);
    for (const other of this.neighbours.list(bodies.x[slot], bodies.y[slot], bodies.radius[slot])) {
      if (bodies.mode[other] === ASLEEP) this.setMode(other, YIELDING);
    }
  }

  /** The tick by which the jostling that a unit causes now must have died out. */
  settlesBy(slot: number, mode = this.bodies.mode[slot]): number {
    const usual = this.clock.tick + this.settlingTicks;
    return mode >= WALKING ? Math.min(usual, this.bodies.awakeUntil[slot]) : usual;
  }

  /** Moves a unit other than by walking. */
  setDown(slot: number, spot: Point): void {
    const { bodies } = this;
    this.vacate(slot);
    this.neighbours.place(slot, spot.x, spot.y);
    this.refreshGround(slot);
    bodies.vx[slot] = bodies.vy[slot] = 0;
    this.setMode(slot, bodies.mode[slot] === ASLEEP ? YIELDING : bodies.mode[slot]);
    this.moves.add(slot);
    for (const watcher of this.watchers) watcher.jumped(slot);
  }

  /** Must follow any change to a unit's cell, or to the grid round it. */
  refreshGround(slot: number): void {
    const { cell, mask, x, y, stride, topStride } = this.bodies;
    const profile = this.profiles[this.bodies.profile[slot]];
    cell[slot] = profile.cellAt(x[slot], y[slot]);
    mask[slot] = profile.stepsIn(cell[slot]);
    stride[slot] = profile.speedAt ? topStride[slot] * profile.speedAt(cell[slot]) : topStride[slot];
  }

  /** Whether a walker may take the unit in a slot into account. Whatever looks further than its touch must ask. */
  knows(walker: Body, slot: number): boolean {
    return !this.sight || this.sight.knows(walker, slot);
  }

  /** Whether a disc at a spot would overlap a unit of the layer, of those that `counts` picks. */
  isTaken(spot: Point, radius: number, layer: number, counts: (slot: number) => boolean): boolean {
    const { neighbours, bodies } = this;
    for (let index = neighbours.near(spot.x, spot.y, radius - TOUCHING) - 1; index >= 0; index--) {
      const slot = neighbours.found[index];
      if (bodies.layer[slot] & layer && counts(slot)) return true;
    }
    return false;
  }

  /** Reassigns the slots in the given order, so that neighbours on the map are neighbours in memory. */
  rearrange(order: Int32Array): void {
    const before = this.inSlot.slice();
    for (let slot = 0; slot < order.length; slot++) this.neighbours.forgetBucketOf(slot);
    this.bodies.rearrange(order);
    for (let slot = 0; slot < order.length; slot++) {
      this.inSlot[slot] = before[order[slot]];
      this.inSlot[slot].slot = slot;
      this.neighbours.add(slot);
    }
  }

  /** Units move in the order of their slots, which the removal of a hidden one must not change. */
  putOldestFirst(): void {
    // A larger crowd is kept in map order, for speed.
    if (this.bodies.end >= REARRANGE_FROM) return;
    const order = Int32Array.from(this.byId.values(), ({ slot }) => slot);
    if (order.some((slot, index) => slot !== index)) this.rearrange(order);
  }

  private numberOf(team: string | undefined): number {
    const { teamNumbers } = this;
    if (!teamNumbers.has(team)) teamNumbers.set(team, teamNumbers.size);
    return teamNumbers.get(team) as number;
  }

  private numberProfile({ slot, profile }: Unit): void {
    if (!this.profiles.includes(profile)) this.profiles.push(profile);
    this.bodies.profile[slot] = this.profiles.indexOf(profile);
  }

  private vacate(slot: number): void {
    const { mode, team, target } = this.bodies;
    const isIdleEnemy = team[slot] !== 0 && mode[slot] < WALKING && target[slot] === 0;
    if (isStanding(mode[slot]) || isIdleEnemy) this.releases++;
  }
}
