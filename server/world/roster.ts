import { checkNumber, checkPoint } from "../grid/checks.js";
import type { MapWatch } from "./map-watch.js";
import type { Scene } from "./scene.js";
import type { Spots } from "./spots.js";
import type { Steering } from "./steering.js";
import type { SpawnOptions } from "./types.js";
import { checkGait, DEFAULT_GAIT, Unit } from "./unit.js";

const DEFAULT_RADIUS = 0.4;
const LEAST_RADIUS = 0.01;
const LARGEST_RADIUS = 16;

/** The living units, by id. Ids are never used again. */
export class Roster {
  readonly byId = new Map<number, Unit>();
  private readonly freeHandles: number[] = [];
  private lastId = 0;

  constructor(
    private readonly scene: Scene,
    private readonly steering: Steering,
    private readonly spots: Spots,
    private readonly mapWatch: MapWatch,
    private readonly maxUnits: number,
  ) {}

  get(id: number): Unit {
    const unit = this.byId.get(id);
    if (!unit) throw new RangeError(`there is no unit ${id}`);
    return unit;
  }

  add(options: SpawnOptions): Unit {
    const { x, y } = checkPoint("spawn", options);
    const { owner = "", movementClass } = options;
    const radius = checkNumber("radius", options.radius ?? DEFAULT_RADIUS, LEAST_RADIUS, LARGEST_RADIUS);
    const gait = checkGait(options, DEFAULT_GAIT);
    if (typeof owner !== "string") throw new TypeError("owner must be a string");
    if (this.byId.size >= this.maxUnits)
      throw new RangeError(`this world holds at most ${this.maxUnits} units`);
    const { bodies, footings, neighbours, units } = this.scene;
    const footing = footings.get(radius, movementClass);
    this.mapWatch.track(footing);
    const spot = this.spots.nearest(footing, radius, { x, y });
    if (!spot) throw new RangeError(`the map has no clear spot for a unit of radius ${radius}`);

    const slot = bodies.claim();
    const handle = this.freeHandles.pop() ?? units.length;
    const unit = new Unit(bodies, ++this.lastId, handle, slot, owner, radius, movementClass, footing);
    units[handle] = unit;
    this.byId.set(unit.id, unit);
    bodies.id[slot] = unit.id;
    bodies.handle[slot] = handle;
    bodies.footing[slot] = footing.index;
    bodies.x[slot] = spot.x;
    bodies.y[slot] = spot.y;
    bodies.radius[slot] = radius;
    bodies.headingX[slot] = 1;
    neighbours.add(slot);
    this.scene.refreshGround(slot);
    this.scene.observer?.spawned(unit.id, handle);
    this.steering.setGait(unit, gait);
    return unit;
  }

  remove({ id, handle, slot }: Unit): void {
    this.byId.delete(id);
    this.scene.vacate(slot);
    this.scene.units[handle] = undefined;
    this.freeHandles.push(handle);
    this.scene.neighbours.remove(slot);
    this.scene.bodies.release(slot);
    this.spots.forget();
    this.scene.observer?.despawned(id, handle);
  }
}
