import type { Grid } from "../grid/grid.js";
import { ASLEEP, Bodies, FIXED, WALKING, YIELDING } from "./bodies.js";
import { Footings } from "./footing.js";
import { MoveLog } from "./move-log.js";
import { Neighbours } from "./neighbours.js";
import type { MovementClass, WorldObserver } from "./types.js";
import type { Unit } from "./unit.js";

/** Jostling dies out this long after its cause, so a crowd comes to rest even where it has no room. */
const SETTLING_SECONDS = 2.5;

/** The state that the parts of a world share. */
export class Scene {
  tick = 0;
  /** How often a unit that nothing could push has come free, been moved or gone. */
  releases = 0;
  observer: WorldObserver | undefined = undefined;
  readonly bodies = new Bodies();
  readonly neighbours: Neighbours;
  readonly footings: Footings;
  /** By handle, with gaps. */
  readonly units: (Unit | undefined)[] = [];
  readonly settlingTicks: number;
  private readonly loneMove = new MoveLog(this.bodies);

  constructor(
    readonly grid: Grid,
    readonly tickMs: number,
    classes: Record<string, MovementClass>,
  ) {
    this.neighbours = new Neighbours(this.bodies, grid.width, grid.height);
    this.footings = new Footings(grid, classes);
    this.settlingTicks = this.ticksIn(SETTLING_SECONDS);
  }

  ticksIn(seconds: number): number {
    return Math.ceil((seconds * 1000) / this.tickMs);
  }

  /** The unit in a slot that is known to be taken. */
  unitIn(slot: number): Unit {
    return this.units[this.bodies.handle[slot]] as Unit;
  }

  /** Brings a unit's mode in line with its trail, its hold and its pause. */
  refreshMode(unit: Unit): void {
    const { bodies } = this;
    const { slot } = unit;
    const was = bodies.mode[slot];
    const fixed = unit.paused || unit.holding || (unit.gait.speed === 0 && !unit.trail);
    bodies.mode[slot] = fixed ? FIXED : unit.trail ? WALKING : YIELDING;
    bodies.awakeUntil[slot] = this.tick + this.settlingTicks;
    if (!fixed && was === FIXED) this.releases++;
    if (!fixed || was === FIXED) return;
    bodies.vx[slot] = bodies.vy[slot] = 0;
    this.reportMotion(slot);
    for (const other of this.neighbours.list(bodies.x[slot], bodies.y[slot], unit.radius)) {
      if (bodies.mode[other] === ASLEEP) this.refreshMode(this.unitIn(other));
    }
  }

  /** Must precede a unit's leaving its spot other than by walking. */
  vacate(slot: number): void {
    if (this.bodies.mode[slot] === FIXED) this.releases++;
  }

  isAlive(unit: Unit): boolean {
    return this.units[unit.handle] === unit;
  }

  /** Must follow any change to a unit's cell, or to the grid round it. */
  refreshGround(slot: number): void {
    const { footing, cell, mask, x, y } = this.bodies;
    const ground = this.footings.all[footing[slot]];
    cell[slot] = ground.cellAt(x[slot], y[slot]);
    mask[slot] = ground.grid.steps[cell[slot]];
  }

  /** Deals the slots again in the given order, so that neighbours on the map are neighbours in memory. */
  rearrange(order: Int32Array): void {
    for (let slot = 0; slot < order.length; slot++) this.neighbours.forgetBucketOf(order[slot]);
    this.bodies.rearrange(order);
    for (let slot = 0; slot < order.length; slot++) {
      this.unitIn(slot).slot = slot;
      this.neighbours.add(slot);
    }
  }

  /** For a change outside the tick's own movement. */
  reportMotion(slot: number): void {
    this.loneMove.clear();
    this.loneMove.add(slot);
    this.observer?.moved(this.loneMove);
  }
}
