import { sideBetween } from "../../../shared/fences.js";
import type { Point, Rect } from "../../../shared/space.js";
import { clipRect } from "../../grid/rect.js";
import { distance } from "../base/geometry.js";
import { Flood } from "./flood.js";
import type { AgentProfile } from "./profile.js";

/** An enclosure of fewer cells than this is a niche, into which no unit is put while there is a larger way out. */
const NICHE_CELLS = 16;

// What `marks` holds, apart from the cell of an exit plus 1.
const OLD = 0;
const NEW_WALL = -1;
const SEEN = -2;

/** The ways out from under new walls. One flood inwards from a wall's rim serves every unit beneath it. */
export class Exits {
  private readonly marks: Int32Array;

  constructor(
    private readonly profile: AgentProfile,
    built: readonly Rect[],
    oldWalls: Uint8Array,
  ) {
    const { blocked, width } = profile.grid;
    this.marks = new Int32Array(blocked.length);
    for (const rect of built) {
      const area = clipRect(rect, profile.grid, profile.size - 1);
      for (let y = area.y; y < area.y + area.height; y++) {
        for (let cell = y * width + area.x; cell < y * width + area.x + area.width; cell++)
          if (blocked[cell] && !oldWalls[cell]) this.marks[cell] = NEW_WALL;
      }
    }
  }

  /** The open cell by which a buried unit leaves without passing an old wall or a fence, or -1 if there is none. */
  from(position: Point): number {
    const { profile, marks } = this;
    const cell = profile.cellAt(position.x, position.y);
    if (marks[cell] === NEW_WALL) this.spreadExits(this.withoutNiches(this.rimAround(cell)));
    if (marks[cell] <= OLD) return -1;
    // The flood knows cells alone, so the unit's side of its own cell may favour a neighbour's exit.
    const away = (exit: number): number => distance(position, profile.centreOf(exit));
    let nearest = marks[cell] - 1;
    for (let side = 0; side < 4; side++) {
      const exit = marks[this.beside(cell, side)] - 1;
      if (exit >= 0 && exit !== nearest && away(exit) < away(nearest)) nearest = exit;
    }
    return nearest;
  }

  private rimAround(start: number): number[] {
    const { marks } = this;
    const { blocked } = this.profile.grid;
    const rim = new Set<number>();
    const queue = [start];
    marks[start] = SEEN;
    for (const cell of queue) {
      for (let side = 0; side < 4; side++) {
        const next = this.beside(cell, side);
        if (!blocked[next]) rim.add(next);
        if (marks[next] !== NEW_WALL) continue;
        marks[next] = SEEN;
        queue.push(next);
      }
    }
    return [...rim];
  }

  private withoutNiches(rim: number[]): number[] {
    let flood: Flood | undefined;
    const rooms = rim.map((cell) => {
      if (!flood?.has(cell)) flood = new Flood(this.profile.grid, cell);
      while (flood.size < NICHE_CELLS && flood.take() >= 0);
      return flood.size;
    });
    const largest = rooms.reduce((most, room) => Math.max(most, room), 0);
    return rim.filter((_, index) => rooms[index] === largest);
  }

  private spreadExits(queue: number[]): void {
    const { marks } = this;
    for (const exit of queue) marks[exit] = exit + 1;
    for (const cell of queue) {
      for (let side = 0; side < 4; side++) {
        const next = this.beside(cell, side);
        if (marks[next] !== SEEN) continue;
        marks[next] = marks[cell];
        queue.push(next);
      }
    }
  }

  /** West, east, north or south of a cell, or the cell itself at a fence or the grid's edge. */
  private beside(cell: number, side: number): number {
    const { fenced, width } = this.profile.grid;
    const next = this.neighbourOf(cell, side);
    return fenced && sideBetween(fenced, width, cell, next) ? cell : next;
  }

  private neighbourOf(cell: number, side: number): number {
    const { width } = this.profile.grid;
    if (side === 0) return cell % width > 0 ? cell - 1 : cell;
    if (side === 1) return cell % width < width - 1 ? cell + 1 : cell;
    const next = side === 2 ? cell - width : cell + width;
    return next >= 0 && next < this.marks.length ? next : cell;
  }
}
