import type { Point } from "../shared/space.js";
import type { Requests } from "./connection/requests.js";
import type { Scale } from "./scale.js";
import type { Preview, Reachable } from "./types.js";

export async function preview(requests: Requests, scale: Scale, unit: number, goal: Point): Promise<Preview> {
  const answer = await requests.ask<"nav:previewed">("nav:preview", { unit, ...scale.pointInCells(goal) });
  if ("reason" in answer) return { status: answer.outcome, points: [], distance: 0, reason: answer.reason };
  return {
    status: answer.status as Preview["status"],
    more: answer.more,
    points: rowsOf(answer.points, 2).map(([x, y]) => scale.pointInPixels({ x, y })),
    distance: scale.pixels(answer.distance),
  };
}

export async function reachable(
  requests: Requests,
  scale: Scale,
  unit: number,
  budget: number,
): Promise<Reachable> {
  const answer = await requests.ask<"nav:reached">("nav:reachable", { unit, budget: scale.cells(budget) });
  if ("reason" in answer) return Object.assign([], { reason: answer.reason });
  return rowsOf(answer.cells, 3).map(([x, y, cost]) => ({
    ...scale.pointInPixels({ x, y }),
    cost: scale.pixels(cost),
  }));
}

function rowsOf(numbers: number[], width: number): number[][] {
  return Array.from({ length: numbers.length / width }, (_, row) =>
    numbers.slice(row * width, (row + 1) * width),
  );
}
