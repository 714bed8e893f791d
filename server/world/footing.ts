import type { Point } from "../../shared/space.js";
import { fittingGrid } from "../grid/clearance.js";
import type { Grid } from "../grid/grid.js";
import { regionsOf } from "../grid/regions.js";
import { ClassMap, type ClassRules, checkMovementClass } from "./class-map.js";
import type { MovementClass } from "./types.js";

/**
 * Where units of one class and size can stand. On the grid of places where its square fits, a unit of any
 * size is a disc of radius at most 0.5, `inset` up and left of its true centre. So search and movement share
 * one rule of passability, and a unit is never pushed into a gap from which no route leads.
 */
export class Footing {
  readonly inset: number;
  grid: Grid;
  /** Until there is a penalty somewhere, steering need not look for one. */
  hasPenalties: boolean;

  constructor(
    readonly index: number,
    /** What a search is given, with `size`. */
    readonly searchGrid: Grid,
    readonly size: number,
    readonly classMap: ClassMap | undefined,
  ) {
    this.inset = (size - 1) / 2;
    this.grid = fittingGrid(searchGrid, size);
    this.hasPenalties = searchGrid.penalty.some(Boolean);
  }

  /** The cell of a unit whose centre is at a point, or -1 outside the grid. */
  cellAt(x: number, y: number): number {
    return this.grid.cellAt(x - this.inset, y - this.inset);
  }

  /** Where a unit's centre is when it stands in the middle of a cell. */
  centreOf(cell: number): Point {
    const { width } = this.grid;
    return { x: (cell % width) + 0.5 + this.inset, y: Math.floor(cell / width) + 0.5 + this.inset };
  }
}

/** The footings in use in a world, each made when its first unit spawns. */
export class Footings {
  readonly all: Footing[] = [];
  private readonly rules = new Map<string, ClassRules>();
  private readonly classMaps = new Map<string, ClassMap>();
  private version: number;

  constructor(
    private readonly grid: Grid,
    classes: Record<string, MovementClass>,
  ) {
    for (const [name, rules] of Object.entries(classes))
      this.rules.set(name, checkMovementClass(name, rules));
    this.version = grid.version;
  }

  get(radius: number, movementClass?: string): Footing {
    this.catchUp();
    const size = Math.ceil(2 * radius);
    const classMap = movementClass === undefined ? undefined : this.classMap(movementClass);
    const known = this.all.find((footing) => footing.size === size && footing.classMap === classMap);
    if (known) return known;
    const footing = new Footing(this.all.length, classMap?.grid ?? this.grid, size, classMap);
    this.all.push(footing);
    // Labelling a large grid takes long enough to be felt if a tick is the first to need it.
    regionsOf(footing.grid);
    return footing;
  }

  catchUp(): void {
    if (this.version === this.grid.version) return;
    this.version = this.grid.version;
    for (const classMap of this.classMaps.values()) classMap.catchUp();
    for (const footing of this.all) footing.grid = fittingGrid(footing.searchGrid, footing.size);
  }

  private classMap(name: string): ClassMap {
    const rules = this.rules.get(name);
    if (!rules) {
      const known = [...this.rules.keys()].join(", ") || "none";
      throw new RangeError(
        `movementClass ${JSON.stringify(name)} is not one of this world's classes (${known})`,
      );
    }
    const classMap = this.classMaps.get(name) ?? new ClassMap(this.grid, rules);
    this.classMaps.set(name, classMap);
    return classMap;
  }
}
