// Whether a way is plainly free, worked out from the public grid alone and with none of the world's searches.
import type { Point, World } from "../../server/index.js";
import { isClearOfFences, passesFences } from "../search/reference.js";

export type Disc = Point & { radius: number };

/** A way is plain if it passes every unit by this much. */
const MARGIN = 0.3;

/** The centres of the cells that a unit can get to by rows, columns and links, without coming near any of the discs. */
export function plainlyReachable(world: World, id: number, discs: Disc[]): Point[] {
  const { grid } = world;
  const unit = world.unit(id);
  const size = Math.ceil(2 * unit.radius);
  const ownGates = world.structures().filter(({ gate, team }) => gate && team === unit.team);
  const isOpen = (x: number, y: number) => {
    if (x < 0 || y < 0 || x >= grid.width || y >= grid.height) return false;
    if (unit.flies) return true;
    if (unit.movementClass === "walker" && grid.terrainAt(x, y) === "water") return false;
    const isIn = (gate) => x >= gate.x && x < gate.x + gate.width && y >= gate.y && y < gate.y + gate.height;
    return !grid.isBlocked(x, y) || ownGates.some(isIn);
  };
  const centreOf = ({ x, y }: Point) => ({ x: x + size / 2, y: y + size / 2 });
  const isFree = (cell: Point) => {
    for (let index = 0; index < size * size; index++)
      if (!isOpen(cell.x + (index % size), cell.y + Math.floor(index / size))) return false;
    if (!unit.flies && !isClearOfFences(grid, cell.x, cell.y, size)) return false;
    const { x, y } = centreOf(cell);
    return discs.every((disc) => Math.hypot(disc.x - x, disc.y - y) > disc.radius + unit.radius + MARGIN);
  };
  const arcs = (unit.flies ? [] : grid.links())
    .filter(({ classes }) => !classes || classes.includes(unit.movementClass))
    .flatMap(({ from, to, oneWay }) =>
      oneWay
        ? [[from, to]]
        : [
            [from, to],
            [to, from],
          ],
    );

  const start = { x: Math.floor(unit.x - (size - 1) / 2), y: Math.floor(unit.y - (size - 1) / 2) };
  const seen = new Set([`${start.x},${start.y}`]);
  // A unit that is held up touches another, so the cell where it stands need not be free.
  const reached = [start];
  for (const { x, y } of reached) {
    const exits = arcs.filter(([from]) => from.x === x && from.y === y && isFree(from)).map(([, to]) => to);
    const steps = [
      { x: x + 1, y },
      { x: x - 1, y },
      { x, y: y + 1 },
      { x, y: y - 1 },
    ].filter((next) => unit.flies || passesFences(grid, x, y, next.x - x, next.y - y, size));
    for (const next of [...steps, ...exits]) {
      if (seen.has(`${next.x},${next.y}`)) continue;
      seen.add(`${next.x},${next.y}`);
      if (isFree(next)) reached.push(next);
    }
  }
  return reached.slice(1).map(centreOf);
}
