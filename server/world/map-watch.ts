import type { Rect } from "../../shared/space.js";
import { CLOSED, DEARER, OPENED } from "../grid/change-log.js";
import { regionsOf } from "../grid/regions.js";
import type { Footing } from "./footing.js";
import type { Gatherings } from "./gathering.js";
import { lengthOf, pointTowards } from "./geometry.js";
import type { OrderBook } from "./order-book.js";
import type { Relocation } from "./relocation.js";
import type { Scene } from "./scene.js";
import { Sight } from "./sight.js";
import type { Trail } from "./trail.js";
import type { Unit } from "./unit.js";
import { fitsAt } from "./walls.js";

/** How many cells of trails are checked in a tick, however many edits there were. Walls hold meanwhile. */
const CHECKED_STEPS_PER_TICK = 150_000;
/** A leg that stops this near to an edit was stopped by it. */
const BLAME_DISTANCE = 2;

/** What has happened to one footing's grid. */
interface History {
  version: number;
  /** The latest version that closed a cell or made one dearer. */
  harmedAt: number;
  /** For each cell, the latest version that may have made it dearer. */
  dearerAt?: Uint32Array;
}

/** Carries the grid's edits to the units that they affect, and to no others. */
export class MapWatch {
  private readonly records: History[] = [];
  private readonly sight = new Sight();
  /** Units walled in with nowhere to stand, which wait for a cell to open. */
  private readonly buried = new Set<Unit>();
  private nextHandle = 0;
  private unitsToCheck = 0;

  constructor(
    private readonly scene: Scene,
    private readonly orders: OrderBook,
    private readonly gatherings: Gatherings,
    private readonly relocation: Relocation,
  ) {}

  /** Starts watching a footing, from the present version of its grid. */
  track(footing: Footing): void {
    this.records[footing.index] ??= { version: footing.searchGrid.version, harmedAt: 0 };
  }

  catchUp(): void {
    this.scene.footings.catchUp();
    let effects = 0;
    for (const footing of this.scene.footings.all) effects |= this.readChanges(footing);
    if (effects & (CLOSED | DEARER)) this.recheckTrails();
    if (!(effects & OPENED)) return;
    for (const unit of this.buried) {
      if (!this.scene.isAlive(unit) || this.setClear(unit)) this.buried.delete(unit);
    }
    this.orders.reportMapOpened();
  }

  recheckTrails(): void {
    this.unitsToCheck = this.scene.units.length;
  }

  checkTrails(): void {
    const { units } = this.scene;
    for (let budget = CHECKED_STEPS_PER_TICK; this.unitsToCheck > 0 && budget > 0; this.unitsToCheck--) {
      this.nextHandle = (this.nextHandle + 1) % units.length;
      const unit = units[this.nextHandle];
      if (!unit?.trail || unit.trailVersion >= this.records[unit.footing.index].harmedAt) continue;
      budget -= unit.trail.steps - unit.trail.step + 1;
      const harmed = this.legIsHarmed(unit) || this.trailIsHarmed(unit, unit.trail);
      unit.trailVersion = unit.footing.searchGrid.version;
      // A search that is under way will be checked when it returns.
      if (harmed && !unit.task?.ticket) unit.task?.routeSpoiled();
    }
  }

  private readChanges(footing: Footing): number {
    this.track(footing);
    const grid = footing.searchGrid;
    const record = this.records[footing.index];
    let effects = 0;
    for (const change of grid.changesSince(record.version)) {
      effects |= change.effects;
      if (change.effects & (CLOSED | OPENED)) this.updateUnitsNear(footing, change);
      if (change.effects & CLOSED) this.gatherings.cellsClosed(footing, change);
      if (!(change.effects & DEARER)) continue;
      footing.hasPenalties = true;
      record.dearerAt ??= new Uint32Array(grid.width * grid.height);
      for (let y = change.y; y < change.y + change.height; y++) {
        record.dearerAt.fill(
          grid.version,
          y * grid.width + change.x,
          y * grid.width + change.x + change.width,
        );
      }
    }
    record.version = grid.version;
    if (effects & (CLOSED | DEARER)) record.harmedAt = grid.version;
    return effects;
  }

  private updateUnitsNear(footing: Footing, { x, y, width, height }: Rect): void {
    const reach = lengthOf(width, height) / 2 + 2 * footing.size;
    for (const slot of this.scene.neighbours.list(x + width / 2, y + height / 2, reach)) {
      const unit = this.scene.unitIn(slot);
      if (unit.footing !== footing) continue;
      this.scene.refreshGround(slot);
      if (!this.buried.has(unit) && !this.setClear(unit)) this.buried.add(unit);
    }
  }

  private setClear(unit: Unit): boolean {
    const { footing, radius, position } = unit;
    if (fitsAt(footing, radius, position)) return true;
    return regionsOf(footing.grid).count > 0 && this.relocation.evict(unit);
  }

  private legIsHarmed(unit: Unit): boolean {
    const { aimX, aimY, ceiling } = this.scene.bodies;
    const { footing, slot, position } = unit;
    const aim = { x: aimX[slot], y: aimY[slot] };
    if (this.sight.isClear(footing, unit.radius, position, aim, ceiling[slot])) return false;
    // The crowd may have pushed the unit behind an old wall, which steering sees to.
    const { x, y } = pointTowards(position, aim, this.sight.reached);
    const margin = BLAME_DISTANCE + footing.inset;
    const isNear = (change: Rect): boolean =>
      Math.abs(change.x + change.width / 2 - x) < change.width / 2 + margin &&
      Math.abs(change.y + change.height / 2 - y) < change.height / 2 + margin;
    return footing.searchGrid
      .changesSince(unit.trailVersion)
      .some((change) => change.effects & (CLOSED | DEARER) && isNear(change));
  }

  private trailIsHarmed(unit: Unit, trail: Trail): boolean {
    const { steps } = unit.footing.grid;
    const { dearerAt } = this.records[unit.footing.index];
    const { step } = trail;
    let harmed = !fitsAt(unit.footing, unit.radius, trail.end);
    while (!harmed && trail.step < trail.steps) {
      const from = trail.cell;
      trail.forward();
      harmed =
        !(steps[from] & trail.stepBit) ||
        (dearerAt !== undefined && dearerAt[trail.cell] > unit.trailVersion);
    }
    trail.moveTo(step);
    return harmed;
  }
}
