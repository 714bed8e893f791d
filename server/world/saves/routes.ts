import type { Size } from "../../grid/rect.js";
import type { Coroutine } from "../../search/coroutine.js";
import type { Route } from "../../search/routes.js";
import { at, check, demand, integer, listOf, oneOf, optional, record } from "./checks.js";
import type { SavedRoute } from "./format.js";
import { mapInSlices } from "./slices.js";
import { Table } from "./table.js";

export class RouteTable extends Table<Route> {
  /** Tails first, and without recursion: a chain of them can be as long as a group is large. */
  override numberOf(route: Route): number {
    if (!route.tail) return super.numberOf(route);
    const chain: Route[] = [];
    for (let next: Route | undefined = route.tail.route; next && !this.has(next); next = next.tail?.route)
      chain.push(next);
    for (const tail of chain.reverse()) super.numberOf(tail);
    return super.numberOf(route);
  }

  rows(): Coroutine<SavedRoute[]> {
    return mapInSlices(this.items, ({ status, cells, links, tail, lastCell, straights, diagonals }) => ({
      status,
      cells,
      links: links?.length ? links.map(({ link, index }) => ({ link, index })) : undefined,
      tail: tail && { route: this.numberOf(tail.route), index: tail.index },
      lastCell,
      straights,
      diagonals,
    }));
  }
}

/** Whether two cells share a row, a column or a diagonal. A walk between any others would never end. */
export function areInLine(from: number, to: number, width: number): boolean {
  const across = Math.abs((from % width) - (to % width));
  const down = Math.abs(Math.floor(from / width) - Math.floor(to / width));
  return across === 0 || down === 0 || across === down;
}

export function readRoutes(rows: SavedRoute[], { width, height }: Size): Route[] {
  const cell = integer(0, width * height - 1);
  const row = record({
    status: oneOf("found", "partial", "unreachable"),
    cells: listOf(cell, Int32Array),
    links: optional(listOf(record({ link: integer(1), index: integer(0) }))),
    lastCell: integer(-1, width * height - 1),
    straights: integer(0),
    diagonals: integer(0),
  });
  check("routes", rows, listOf(row));
  const routes: Route[] = [];
  for (const { status, cells, links, tail: savedTail, lastCell, straights, diagonals } of rows) {
    const tail = savedTail ? { route: at(routes, savedTail.route), index: savedTail.index } : undefined;
    const corners = tail ? [...cells, at(tail.route.cells, tail.index)] : cells;
    const jumps = links && new Set(links.map(({ index }) => index));
    demand(!links?.some(({ index }) => index >= cells.length - 1), "a route has a link past its end");
    for (let index = 1; index < corners.length; index++)
      demand(
        jumps?.has(index - 1) || areInLine(corners[index - 1], corners[index], width),
        "a route is broken",
      );
    const end = tail ? tail.route.lastCell : cells.at(-1);
    demand(status === "unreachable" || (cells.length > 0 && lastCell === end), "a route has lost an end");
    routes.push({ status, cells, links, tail, lastCell, straights, diagonals });
  }
  return routes;
}
