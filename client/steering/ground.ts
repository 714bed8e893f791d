import { areFriends } from "../../shared/alliances.js";
import { BARS_BOTH, maskAmongFences, sideOf } from "../../shared/fences.js";
import { isDrivenInto } from "../../shared/links.js";
import type { RoomRules, SyncedUnit } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import { STEP_BITS, type SteerGround } from "../../shared/steer.js";
import { slide } from "../../shared/walls.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { Disc } from "./solids.js";

/**
 * The map as one unit finds it, by its size, class and team. The server keeps whole grids for that; here only the
 * few cells round the unit are worked out, and remembered. So make a new one after any change.
 */
export class Ground implements SteerGround {
  readonly inset: number;
  readonly directions: 4 | 8;
  readonly tileLocked: boolean;
  /** That of the map. */
  readonly version: number;
  private readonly topSpeed: number;
  private readonly size: number;
  private readonly fenced: Uint8Array | undefined;
  private readonly terrainRules: RoomRules["classes"][string] | undefined;
  private readonly masks = new Map<number, number>();

  /** `solids` are the units near it that it cannot pass. */
  constructor(
    private readonly map: GridSync,
    readonly unit: SyncedUnit,
    readonly solids: Disc[],
  ) {
    const { classes, directions, tileLocked } = map.rules;
    this.version = map.grid.version;
    this.topSpeed = unit.topSpeed;
    this.size = Math.ceil(2 * unit.radius);
    this.inset = (this.size - 1) / 2;
    this.directions = unit.flies ? 8 : directions;
    this.tileLocked = tileLocked;
    this.fenced = unit.flies ? undefined : map.grid.fenced;
    this.terrainRules = !unit.flies && unit.movementClass ? classes[unit.movementClass] : undefined;
  }

  stepsAt(column: number, row: number): number {
    const cell = row * this.map.grid.width + column;
    const mask = this.masks.get(cell) ?? this.maskOf(column, row);
    this.masks.set(cell, mask);
    return mask;
  }

  isTaken(column: number, row: number): boolean {
    return this.solids.some(
      ({ x, y }) => Math.max(Math.abs(x - column - 0.5), Math.abs(y - row - 0.5)) < 0.9,
    );
  }

  cellOf({ x, y }: Point): Point {
    return { x: Math.floor(x - this.inset), y: Math.floor(y - this.inset) };
  }

  centreOf({ x, y }: Point): Point {
    return { x: x + 0.5 + this.inset, y: y + 0.5 + this.inset };
  }

  /** Where the unit gets to from a point if it makes straight for another, and slides along walls. */
  slid(from: Point, to: Point, share = 1): Point {
    const point = { x: from.x, y: from.y };
    slide(this, this.unit.radius, point, (to.x - from.x) * share, (to.y - from.y) * share);
    return point;
  }

  /** Cells a second. */
  speedIn({ x, y }: Point): number {
    const rule = this.ruleAt(x, y);
    return this.topSpeed * ((rule !== "forbidden" && rule?.speed) || 1);
  }

  /** What a search pays for a cell on top of a step, in straight steps. */
  tollIn({ x, y }: Point): number {
    const rule = this.ruleAt(x, y);
    return this.unit.flies
      ? 0
      : (this.map.grid.penaltyAt(x, y) + ((rule !== "forbidden" && rule?.cost) || 0)) / 10;
  }

  /** Whether the unit takes a link if it is steered in a direction in this cell. */
  hasLinkFrom(cell: Point, direction: Point, entering: boolean): boolean {
    const { flies, movementClass = "" } = this.unit;
    const leads = (from: Point, to: Point): boolean =>
      from.x === cell.x &&
      from.y === cell.y &&
      this.fits(to.x, to.y) &&
      isDrivenInto(from, to, direction, entering);
    return (
      !flies &&
      this.map.links.some(
        ({ from, to, oneWay, classes }) =>
          (leads(from, to) || (!oneWay && leads(to, from))) && classes?.includes(movementClass) !== false,
      )
    );
  }

  /** A step is legal if the unit fits in all four cells of the box that it spans, and no fence bars any of its cells. */
  private maskOf(column: number, row: number): number {
    const fits = STEP_BITS.map((_, index) =>
      this.fits(column + (index % 3) - 1, row + Math.floor(index / 3) - 1),
    );
    const open = STEP_BITS.reduce((mask, bit, index) => {
      const across = index % 3;
      return fits[4] && fits[3 + across] && fits[index - across + 1] && fits[index] ? mask | bit : mask;
    }, 0);
    const { width } = this.map.grid;
    return open && this.fenced
      ? maskAmongFences(open, this.fenced, width, row * width + column, this.size)
      : open;
  }

  /** Whether the unit's square is on open ground with its top left in this cell. */
  private fits(column: number, row: number): boolean {
    for (let y = row; y < row + this.size; y++) {
      for (let x = column; x < column + this.size; x++) {
        const isSplit =
          (x > column && this.isWalled(x - 1, y, false)) || (y > row && this.isWalled(x, y - 1, true));
        if (isSplit || !this.isOpen(x, y)) return false;
      }
    }
    return true;
  }

  /** Whether a cell's east or south side has a fence that bars both ways. */
  private isWalled(x: number, y: number, isSouth: boolean): boolean {
    return (
      !!this.fenced && (sideOf(this.fenced, y * this.map.grid.width + x, isSouth) & BARS_BOTH) === BARS_BOTH
    );
  }

  private isOpen(x: number, y: number): boolean {
    const { grid, structures, alliances } = this.map;
    if (this.unit.flies) return x >= 0 && y >= 0 && x < grid.width && y < grid.height;
    if (this.ruleAt(x, y) === "forbidden") return false;
    return (
      !grid.isBlocked(x, y) ||
      structures.some(
        (it) =>
          it.gate &&
          areFriends(alliances, it.team, this.unit.team) &&
          x >= it.x &&
          y >= it.y &&
          x < it.x + it.width &&
          y < it.y + it.height,
      )
    );
  }

  private ruleAt(x: number, y: number): RoomRules["classes"][string][string] | undefined {
    if (!this.terrainRules) return undefined;
    const kind = this.map.grid.terrainAt(x, y);
    return this.terrainRules[Object.hasOwn(this.terrainRules, kind) ? kind : "*"];
  }
}
