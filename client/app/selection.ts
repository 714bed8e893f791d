import type { NavUnit, Point, Rect } from "../index.js";
import type { Board } from "./board.js";
import { contains, distance, nearest } from "./geometry.js";

export type Groups = Record<string, number[] | undefined>;

/** The units that are picked, out of those that `mayPick` allows, and the numbered groups. */
export class Selection {
  readonly ids = new Set<number>();
  /** Goes up whenever `ids` changes. */
  revision = 0;

  constructor(
    private readonly nav: Board,
    readonly mayPick: (unit: NavUnit) => boolean,
    private readonly groups: Groups = {},
  ) {
    nav.on("remove", ({ id }) => {
      if (this.ids.delete(id)) this.revision++;
    });
  }

  get units(): NavUnit[] {
    return this.unitsOf(this.ids);
  }

  /** Every unit that may be picked. */
  get all(): NavUnit[] {
    return [...this.nav.units.values()].filter(this.mayPick);
  }

  get unitsOrAll(): NavUnit[] {
    return this.ids.size > 0 ? this.units : this.all;
  }

  /** Anyone's unit at a point, or within `slack` cells of its edge. */
  unitAt(point: Point, slack: number): NavUnit | undefined {
    const unit = nearest(this.nav.units.values(), point);
    return unit && distance(unit, point) <= unit.radius + slack ? unit : undefined;
  }

  select(units: Iterable<NavUnit>, adding = false): void {
    if (!adding) this.ids.clear();
    for (const unit of units) if (this.mayPick(unit)) this.ids.add(unit.id);
    this.revision++;
  }

  /** False if there is nothing to pick there; the selection then stays as it was. */
  selectWithin(area: Rect, adding: boolean): boolean {
    const units = this.all.filter((unit) => contains(area, unit));
    if (units.length > 0) this.select(units, adding);
    return units.length > 0;
  }

  /** What a click does: picks the unit, or nothing; with `adding`, toggles it. */
  pick(unit: NavUnit | undefined, adding: boolean): void {
    const isDropped = unit && adding && this.ids.delete(unit.id);
    this.select(unit && !isDropped ? [unit] : [], adding);
  }

  /** Selects the unit after the first selected one, for those who play by keyboard. */
  selectNext(): void {
    const { all } = this;
    const index = all.findIndex((unit) => this.ids.has(unit.id));
    if (all.length > 0) this.select([all[(index + 1) % all.length]]);
  }

  /** False if nothing is selected; the group then stays as it was. */
  saveGroup(name: string): boolean {
    if (this.ids.size > 0) this.groups[name] = [...this.ids];
    return this.ids.size > 0;
  }

  hasGroup(name: string): boolean {
    return this.unitsOf(this.groups[name] ?? []).length > 0;
  }

  /** False if there is no such group. */
  recallGroup(name: string): boolean {
    const units = this.unitsOf(this.groups[name] ?? []);
    if (units.length > 0) this.select(units);
    return units.length > 0;
  }

  private unitsOf(ids: Iterable<number>): NavUnit[] {
    return [...ids].flatMap((id) => this.nav.units.get(id) ?? []);
  }
}
