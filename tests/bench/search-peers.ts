// Other JavaScript pathfinders, each set up in its fastest honest way. Setting up is never timed.
import { createRequire } from "node:module";
import type { Grid } from "../../dist/server/grid/grid.js";
import { cpuMicros, type Search, type Trip } from "./search-kit.js";

const require = createRequire(import.meta.url);
const PF = require("pathfinding");

const rowsOf = (grid: Grid, valueAt: (x: number, y: number) => number) =>
  Array.from({ length: grid.height }, (_, y) => Array.from({ length: grid.width }, (_, x) => valueAt(x, y)));

/** PathFinding.js asks for a clone of its grid for each search. We reset its nodes instead, off the clock. */
export function pathFindingJs(grid: Grid, kind: "AStarFinder" | "JumpPointFinder") {
  const board = new PF.Grid(rowsOf(grid, (x, y) => Number(grid.isBlocked(x, y))));
  const nodes = board.nodes.flat();
  const finder = new PF[kind]({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const micros = ({ start, goal }: Trip) => {
    for (const node of nodes) {
      node.g = node.h = node.f = 0;
      node.opened = node.closed = false;
      node.parent = null;
    }
    return cpuMicros(() => finder.findPath(start.x, start.y, goal.x, goal.y, board));
  };
  const meanMicros = (warmUp: Trip[], trips: Trip[]) => {
    warmUp.forEach(micros);
    return trips.reduce((sum, trip) => sum + micros(trip), 0) / trips.length;
  };
  return { board, micros, meanMicros };
}

export const PATHFINDING_JS_FINDERS = ["AStarFinder", "JumpPointFinder"] as const;

/** It walks in four directions only, and cannot be edited. */
export function l1PathFinder(grid: Grid): Search {
  const planner = require("l1-path-finder")(
    require("ndarray")(grid.blocked.slice(), [grid.height, grid.width]),
  );
  return ({ start, goal }) => planner.search(start.y, start.x, goal.y, goal.x, []);
}

export function easystar(grid: Grid): Search {
  const finder = new (require("easystarjs").js)();
  const tiles = rowsOf(grid, (x, y) => (grid.isBlocked(x, y) ? -1 : grid.penaltyAt(x, y)));
  const penalties = [...new Set(grid.penalty)];
  finder.setGrid(tiles);
  finder.setAcceptableTiles(penalties);
  for (const penalty of penalties) finder.setTileCost(penalty, 1 + penalty / 10);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  return ({ start, goal }) => {
    finder.findPath(start.x, start.y, goal.x, goal.y, () => {});
    finder.calculate();
  };
}

/** It cuts corners, which cannot be turned off. */
export function javascriptAstar(grid: Grid): Search {
  const { astar, Graph } = require("javascript-astar");
  const weights = rowsOf(grid, (x, y) => (grid.isBlocked(x, y) ? 0 : 1 + grid.penaltyAt(x, y) / 10));
  const graph = new Graph(weights, { diagonal: true });
  const options = { heuristic: astar.heuristics.diagonal };
  return ({ start, goal }) =>
    astar.search(graph, graph.grid[start.y][start.x], graph.grid[goal.y][goal.x], options);
}
