import type { NavClient, NavUnit, Point, Rect } from "../index.js";
import { contains, distance, nearest } from "./geometry.js";

/** Which of the player's units take orders, and the numbered groups. */
export class Selection {
  readonly ids = new Set<number>();
  /** Goes up whenever `ids` changes. */
  revision = 0;
  private readonly groups = new Map<string, number[]>();

  constructor(private readonly nav: NavClient) {
    nav.on("remove", ({ id }) => {
      if (this.ids.delete(id)) this.revision++;
    });
  }

  get units(): NavUnit[] {
    return [...this.ids].flatMap((id) => this.nav.units.get(id) ?? []);
  }

  get ownUnits(): NavUnit[] {
    return [...this.nav.units.values()].filter((unit) => unit.owner === this.nav.owner);
  }

  /** Anyone's unit at a point, or within `slack` cells of its edge. */
  unitAt(point: Point, slack: number): NavUnit | undefined {
    const unit = nearest(this.nav.units.values(), point);
    return unit && distance(unit, point) <= unit.radius + slack ? unit : undefined;
  }

  select(units: Iterable<NavUnit>, adding = false): void {
    if (!adding) this.ids.clear();
    for (const unit of units) if (unit.owner === this.nav.owner) this.ids.add(unit.id);
    this.revision++;
  }

  selectWithin(area: Rect, adding: boolean): void {
    this.select(
      this.ownUnits.filter((unit) => contains(area, unit)),
      adding,
    );
  }

  toggle(unit: NavUnit): void {
    this.select(this.ids.delete(unit.id) ? [] : [unit], true);
  }

  /** Selects the unit after the first selected one, for those who play by keyboard. */
  selectNext(): void {
    const own = this.ownUnits;
    const index = own.findIndex((unit) => this.ids.has(unit.id));
    if (own.length > 0) this.select([own[(index + 1) % own.length]]);
  }

  saveGroup(name: string): void {
    this.groups.set(name, [...this.ids]);
  }

  /** False if there is no such group. */
  recallGroup(name: string): boolean {
    const units = this.groups.get(name)?.flatMap((id) => this.nav.units.get(id) ?? []) ?? [];
    if (units.length > 0) this.select(units);
    return units.length > 0;
  }
}
