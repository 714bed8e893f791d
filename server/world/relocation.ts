import type { Point } from "../../shared/space.js";
import type { Scene } from "./scene.js";
import type { Spots } from "./spots.js";
import type { Steering } from "./steering.js";
import type { Unit } from "./unit.js";
import { standingSpot } from "./walls.js";

/** Moves units other than by walking. */
export class Relocation {
  constructor(
    private readonly scene: Scene,
    private readonly steering: Steering,
    private readonly spots: Spots,
  ) {}

  /** Sets a unit on the clear spot nearest to a point. Returns false if the map has none. */
  teleport(unit: Unit, wanted: Point): boolean {
    return this.jump(unit, this.spots.nearest(unit.footing, unit.radius, wanted, unit.slot));
  }

  /** Gets a unit out of a wall that was built on it. One that is only grazed steps aside and carries on. */
  evict(unit: Unit): boolean {
    const { footing, radius, cell, position } = unit;
    if (footing.grid.blocked[cell]) {
      // On a full map, standing on another unit is better than standing in a wall.
      return (
        this.teleport(unit, position) || this.jump(unit, this.spots.nearestFloor(footing, radius, position))
      );
    }
    this.setDown(unit, standingSpot(footing, radius, cell, position));
    return true;
  }

  private jump(unit: Unit, spot: Point | undefined): boolean {
    if (!spot) return false;
    unit.teleports++;
    this.scene.vacate(unit.slot);
    this.spots.forget();
    this.steering.halt(unit);
    this.setDown(unit, spot);
    unit.task?.routeSpoiled();
    return true;
  }

  private setDown(unit: Unit, spot: Point): void {
    const { bodies, neighbours } = this.scene;
    neighbours.place(unit.slot, spot.x, spot.y);
    this.scene.refreshGround(unit.slot);
    bodies.vx[unit.slot] = bodies.vy[unit.slot] = 0;
    this.scene.refreshMode(unit);
    this.scene.reportMotion(unit.slot);
  }
}
