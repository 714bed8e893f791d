import type { Grid } from "../../dist/server/index.js";
import { seededRandom } from "../../shared/random.js";

const MOST_STEPS = 2000;

/**
 * Textbook PIBT with four directions: all units step at once, and each has a whole table of distances to its goal. A
 * unit counts when it first gets there, and is then pushed about. Returns the steps of each trip that was finished.
 */
export function lockStep(grid: Grid, trips: { start: number; goal: number }[]): number[] {
  const { width } = grid;
  const random = seededRandom(1);
  const besides = (cell: number) =>
    [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]
      .filter(([x, y]) => !grid.isBlocked((cell % width) + x, Math.floor(cell / width) + y))
      .map(([x, y]) => cell + y * width + x);
  const units = trips.map(({ start, goal }) => {
    const distances = new Map([[goal, 0]]);
    for (const [cell, steps] of distances)
      for (const next of besides(cell)) if (!distances.has(next)) distances.set(next, steps + 1);
    return { cell: start, next: -1, goal, distances, priority: random(), steps: Infinity };
  });
  type Unit = (typeof units)[number];

  for (let step = 1; step <= MOST_STEPS && units.some(({ steps }) => steps === Infinity); step++) {
    const occupants = new Map(units.map((unit) => [unit.cell, unit]));
    const claimed = new Set<number>();
    const choose = (unit: Unit, pusher?: Unit): boolean => {
      const choices = [unit.cell, ...besides(unit.cell)]
        .map((cell) => ({ cell, cost: unit.distances.get(cell) + random() }))
        .sort((a, b) => a.cost - b.cost);
      for (const { cell } of choices) {
        if (claimed.has(cell) || cell === pusher?.cell) continue;
        const other = occupants.get(cell);
        if (other && other !== unit && other.next === unit.cell) continue;
        claimed.add(cell);
        unit.next = cell;
        if (!other || other.next >= 0 || choose(other, unit)) return true;
      }
      unit.next = unit.cell;
      claimed.add(unit.cell);
      return false;
    };
    for (const unit of units.toSorted((a, b) => b.priority - a.priority)) if (unit.next < 0) choose(unit);
    for (const unit of units) {
      [unit.cell, unit.next] = [unit.next, -1];
      if (unit.cell === unit.goal) unit.steps = Math.min(unit.steps, step);
      unit.priority = unit.steps === Infinity ? unit.priority + 1 : unit.priority % 1;
    }
  }
  return units.map(({ steps }) => steps).filter(Number.isFinite);
}
