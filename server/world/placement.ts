import type { Point, Rect } from "../../shared/space.js";
import { clipRect } from "../grid/rect.js";
import { regionsOf } from "../grid/regions.js";
import type { Footing } from "./footing.js";
import type { Scene } from "./scene.js";

/** Whether blocking `area` would bury any of the points or units, or part two that are now connected. */
export function wouldSeparate(scene: Scene, area: Rect, points: Point[]): boolean {
  // The points must stay connected on the plain grid even while no unit is alive.
  const plain = scene.footings.get(0.5);
  const unitCells = scene.footings.all.map((): number[] => []);
  for (const unit of scene.units) if (unit) unitCells[unit.footing.index].push(unit.cell);

  return scene.footings.all.some((footing) => {
    if (footing !== plain && unitCells[footing.index].length === 0) return false;
    const cells = [...points.flatMap((point) => cellCovering(footing, point)), ...unitCells[footing.index]];
    const regions = regionsOf(footing.grid);
    const margin = footing.size - 1;
    const lost = {
      x: area.x - margin,
      y: area.y - margin,
      width: area.width + margin,
      height: area.height + margin,
    };
    const labelsAfter = regions.labelsIfBlocked(clipRect(lost, footing.grid), cells);
    const becomes = new Map<number, number>();
    return cells.some((cell, index) => {
      const before = regions.labelAt(cell);
      const after = labelsAfter[index];
      if (!becomes.has(before)) becomes.set(before, after);
      return before !== 0 && (after === 0 || after !== becomes.get(before));
    });
  });
}

/** A cell from which a unit of this footing would cover the point, if there is one. */
function cellCovering({ grid, size }: Footing, point: Point): number[] {
  for (let up = 0; up < size; up++) {
    for (let left = 0; left < size; left++) {
      const cell = grid.cellAt(point.x - left, point.y - up);
      if (cell >= 0 && !grid.blocked[cell]) return [cell];
    }
  }
  return [];
}
