import { checkCoordinate, checkPoint } from "../../shared/checks.js";
import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { type LinkArc, openArcs } from "../grid/region-graph.js";
import { PENALTY_COST, STRAIGHT_COST, stepMask } from "../grid/steps.js";
import { floatFrom, halvesOf } from "./arrays.js";
import { dijkstras } from "./cells/dijkstra.js";
import { Wavefront } from "./cells/wavefront.js";
import { CELLS_PER_SLICE, type Coroutine } from "./coroutine.js";
import { UNREACHED } from "./costs.js";
import { NO_PATH, type PathResult, pathResult } from "./paths.js";
import { type Ground, Tracer } from "./trace.js";

/** The cheapest way to one goal from every cell, on the grid as it was. Later edits do not change it. */
export interface DistanceField {
  /** How many cells the search looked at. */
  readonly expanded: number;
  /** The cost from a cell to the goal, or Infinity if there is no way. */
  costAt(x: number, y: number): number;
  /** A cheapest path to the goal, found without a search. */
  pathFrom(start: Point): PathResult;
}

const HEADER_LENGTH = 1;
/** A link to take: its entry, its exit, its id, and the two halves of its cost. */
const LINK_LENGTH = 5;

/** A field lives in one array, so that it crosses threads whole: the cells expanded, costs, ground, then links. */
function fieldParts(
  data: Int32Array,
  cellCount: number,
): { costs: Int32Array; steps: Uint8Array; penalty: Uint8Array; links: Int32Array } {
  const costs = data.subarray(HEADER_LENGTH, HEADER_LENGTH + cellCount);
  const bytes = new Uint8Array(data.buffer, costs.byteOffset + costs.byteLength, 2 * cellCount);
  const links = data.subarray(linksOffset(cellCount));
  return { costs, steps: bytes.subarray(0, cellCount), penalty: bytes.subarray(cellCount), links };
}

const linksOffset = (cellCount: number): number => HEADER_LENGTH + cellCount + Math.ceil(cellCount / 2);

export function* solveField(grid: Grid, goal: Point): Coroutine<Int32Array> {
  const arcs = openArcs(grid);
  const data = new Int32Array(linksOffset(grid.steps.length) + arcs.length * LINK_LENGTH);
  const { costs, steps, penalty, links } = fieldParts(data, grid.steps.length);
  steps.set(grid.steps);
  penalty.set(grid.penalty);
  costs.fill(UNREACHED);
  links.fill(-1);
  const cell = grid.cellAt(goal.x, goal.y);
  if (cell < 0 || grid.blocked[cell]) return data;
  data[0] = yield* arcs.length > 0 ? fillOverLinks(grid, arcs, cell, costs, links) : fill(grid, cell, costs);
  return data;
}

function* fill(grid: Grid, goal: number, costs: Int32Array): Coroutine<number> {
  const wavefront = new Wavefront(grid, costs, "stepsBack");
  wavefront.seed(goal, grid.penalty[goal] * PENALTY_COST);
  while (!wavefront.advance(2 * CELLS_PER_SLICE)) yield;
  return wavefront.expanded;
}

function* fillOverLinks(
  grid: Grid,
  arcs: LinkArc[],
  goal: number,
  costs: Int32Array,
  links: Int32Array,
): Coroutine<number> {
  const search = dijkstras.take();
  try {
    search.begin(grid, arcs, [goal], "backwards");
    yield* search.spreadTo(UNREACHED);
    for (const cell of search.settledCells()) costs[cell] = search.costAt(cell);
    links.set(
      [...search.onward.values()].flatMap(({ entry, exit, link }) => [
        entry,
        exit,
        link.id,
        ...halvesOf(link.cost),
      ]),
    );
    return search.expanded;
  } finally {
    dijkstras.give(search);
  }
}

export function readField(data: Int32Array, { width, height, directions }: Grid): DistanceField {
  const { costs, steps, penalty, links } = fieldParts(data, width * height);
  const onward: Ground["onward"] = new Map();
  for (let next = 0; next < links.length && links[next] >= 0; next += LINK_LENGTH) {
    const [entry, exit, id, low, high] = links.subarray(next, next + LINK_LENGTH);
    onward.set(entry, { exit, link: { id, cost: floatFrom(low, high) } });
  }
  const reachedCell = (x: number, y: number): number => {
    const cell = Math.floor(y) * width + Math.floor(x);
    return x >= 0 && y >= 0 && x < width && y < height && costs[cell] !== UNREACHED ? cell : -1;
  };
  const tracer = new Tracer(
    { width, steps, penalty, mask: stepMask(directions), onward },
    (cell) => costs[cell],
  );
  const wholeCost = (cell: number): number => costs[cell] - penalty[cell] * PENALTY_COST;
  return {
    expanded: data[0],
    costAt(x, y) {
      const cell = reachedCell(checkCoordinate("x", x), checkCoordinate("y", y));
      return cell < 0 ? Infinity : wholeCost(cell) / STRAIGHT_COST;
    },
    pathFrom(start) {
      const { x, y } = checkPoint("start", start);
      const cell = reachedCell(x, y);
      if (cell < 0) return pathResult(NO_PATH, width, 0);
      return pathResult({ status: "found", cost: wholeCost(cell), ...tracer.traceFrom(cell) }, width, 0);
    },
  };
}
