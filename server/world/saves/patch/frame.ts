import type { Point } from "../../../../shared/space.js";
import type { Size } from "../../../grid/rect.js";
import { Misfit } from "../file.js";
import type { SavedOrder, SavedUnit, SavedWorld } from "../format.js";

/** Things keep their places in the editor, so they move against the map file's origin. */
export function shiftBetween(from: Point | undefined, to: Point | undefined): Point {
  // `| 0` because rounding may give -0.
  return from && to ? { x: Math.round(from.x - to.x) | 0, y: Math.round(from.y - to.y) | 0 } : { x: 0, y: 0 };
}

/** Where the places of a saved world lie on a new level. */
export class Frame {
  constructor(
    readonly shift: Point,
    private readonly level: Size,
  ) {}

  move<Place extends Point>(place: Place): Place {
    return { ...place, x: place.x + this.shift.x, y: place.y + this.shift.y };
  }

  /** Whether a point or a rectangle lies on the level, once it is moved. */
  holds(place: Point & Partial<Size>): boolean {
    const { x, y, width = 1, height = 1 } = this.move(place);
    const { level } = this;
    return x >= 0 && y >= 0 && Math.floor(x) + width <= level.width && Math.floor(y) + height <= level.height;
  }

  /** Moves one that must lie on the level. */
  keep<Place extends Point & Partial<Size>>(what: string, place: Place): Place {
    if (this.holds(place)) return this.move(place);
    const { level } = this;
    const where = `${Math.floor(place.x)},${Math.floor(place.y)}`;
    throw new Misfit(
      `the level, of ${level.width}×${level.height} cells, is too small for ${what} at ${where}`,
    );
  }

  /** A goal may lie off the level, as it may when it is given. */
  moveContents({
    structures,
    units,
    orders,
  }: SavedWorld): Pick<SavedWorld, "structures" | "units" | "orders"> {
    return {
      structures: structures.map((structure) => this.keep(`structure ${structure.id}`, structure)),
      units: units.map((unit) => this.moveUnit(unit)),
      orders: orders.map((order) => this.moveOrder(order)),
    };
  }

  private moveUnit(unit: SavedUnit): SavedUnit {
    const { id, radius, patrol, landing } = unit;
    // A unit of several cells is filed under its top left one.
    const inset = (Math.ceil(2 * radius) - 1) / 2;
    this.keep(`unit ${id}`, unit);
    this.keep(`unit ${id}`, { x: unit.x - inset, y: unit.y - inset });
    return {
      ...this.move(unit),
      landing: landing && this.move(landing),
      patrol: patrol && { ...patrol, post: patrol.post && this.move(patrol.post) },
    };
  }

  private moveOrder(order: SavedOrder): SavedOrder {
    if (order.lastSeen) return { ...order, lastSeen: this.move(order.lastSeen) };
    if ("goal" in order) return { ...order, goal: this.move(order.goal) } as SavedOrder;
    return "points" in order ? { ...order, points: order.points.map((point) => this.move(point)) } : order;
  }
}
