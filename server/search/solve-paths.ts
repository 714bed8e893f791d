// Paths are searched backwards, from all the cells where they may end. A range, a partial path, several goals
// and a group of starts are then one and the same search. Which method runs depends only on the grid and the
// query, or else both methods break ties alike: that is why every thread gives the same waypoints.
import { groupBy } from "../grid/region-graph.js";
import { PENALTY_COST, STRAIGHT_COST } from "../grid/steps.js";
import { CellSearch } from "./cells/cell-search.js";
import { dijkstras } from "./cells/dijkstra.js";
import { Convoys } from "./convoys.js";
import { CELLS_PER_SLICE, type Coroutine } from "./coroutine.js";
import { UNREACHED, wholeBudget } from "./costs.js";
import { endsFrom, groupStarts, type PathsQuery } from "./groups.js";
import { JumpSearch } from "./jumps/jump-search.js";
import { MAX_ARCS } from "./links/chains.js";
import { LinkSearch, type Walker } from "./links/link-search.js";
import { type CellPath, type FoundPaths, NO_PATH, type Trace } from "./paths.js";
import { Spares } from "./spares.js";
import type { Tables } from "./tables.js";
import { groundOf, Tracer } from "./trace.js";

/** A jump search tests every start at many of its steps, and keeps a node for every end. */
const MAX_JUMP_STARTS = 64;
const MAX_JUMP_ENDS = 4096;
/** Over links each start has searches of its own, so a larger group shares one Dijkstra search instead. */
const MAX_LINKED_STARTS = 32;
/** What even the shortest path costs to trace, counted in corners. */
const CORNERS_PER_PATH = 16;

/** Roughly what a search through the hierarchy costs. */
const WORK_PER_CORNER = 16;

const cellSearches = new Spares(() => new CellSearch());
const jumpSearches = new Spares(() => new JumpSearch());

export function* solvePaths(tables: Tables, query: PathsQuery): Coroutine<FoundPaths> {
  while (!tables.catchUp()) yield;
  const { regions } = tables;
  const found: FoundPaths = { paths: [], expanded: 0 };
  const groups = groupStarts(regions, query, found.paths);
  const limit =
    query.kind === "routes" && query.maxCost !== undefined ? wholeBudget(query.maxCost) : UNREACHED;
  for (const { label, starts, members } of groups) {
    if (groups.length > 1) yield;
    const { status, cells } = endsFrom(regions, label, query);
    if (cells.length === 0) continue;
    const mayShare = !tables.suitsJumps && starts.length > 1 && cells.length === 1 && limit === UNREACHED;
    const search = regions.hasLinksFrom(label) ? searchOverLinks : mayShare ? walkInConvoys : walk;
    const paths = yield* search(tables, starts, cells, found);
    for (let index = 0; index < paths.length; index++) {
      if (paths[index] === NO_PATH)
        throw new RangeError(
          `the path costs more than the limit of ${Math.floor(UNREACHED / STRAIGHT_COST)}`,
        );
      paths[index].status = paths[index].cost > limit ? "unreachable" : status;
      found.paths[members[index]] = paths[index];
    }
  }
  return found;
}

/** Over no link. */
function* walk(tables: Tables, starts: number[], ends: number[], found: FoundPaths): Coroutine<CellPath[]> {
  tables.mendLandmarks();
  const suitsHierarchy =
    !tables.suitsJumps &&
    starts.length === 1 &&
    ends.length === 1 &&
    tables.hierarchy.suits(starts[0], ends[0]);
  const path = suitsHierarchy ? tables.hierarchy.find(starts[0], ends[0], found) : undefined;
  if (path) {
    tables.earn(path.corners.length * WORK_PER_CORNER);
    return [path];
  }
  const search = beginWalk(tables, starts, ends);
  try {
    while (!search.advance()) yield;
    found.expanded += search.expanded;
    tables.earn(search.work);
    tables.landmarks.noteSearch(search.work, starts[0], ends, search.costOf(0));
    if (suitsHierarchy) tables.hierarchy.noteLoss(search.work);
    const pathAt = (index: number): CellPath =>
      pathOf(tables, starts[index], search.costOf(index), () => search.traceFrom(index));
    return starts.length === 1 ? [pathAt(0)] : yield* traceAll(starts.length, pathAt);
  } finally {
    if (search instanceof JumpSearch) jumpSearches.give(search);
    else cellSearches.give(search);
  }
}

function walkInConvoys(
  tables: Tables,
  starts: number[],
  [goal]: number[],
  found: FoundPaths,
): Coroutine<CellPath[]> {
  const convoys = new Convoys(tables.grid, (cells, end) => walk(tables, cells, [end], found));
  return convoys.routes(starts, goal, tables.points.openCount);
}

function beginWalk(tables: Tables, starts: number[], ends: number[]): JumpSearch | CellSearch {
  if (tables.suitsJumps && starts.length <= MAX_JUMP_STARTS && ends.length <= MAX_JUMP_ENDS) {
    const search = jumpSearches.take();
    search.begin(tables.jumpGraph(), ends, starts);
    return search;
  }
  const search = cellSearches.take();
  search.begin(tables.grid, ends, starts, tables.landmarks.usable);
  return search;
}

function* searchOverLinks(
  tables: Tables,
  starts: number[],
  ends: number[],
  found: FoundPaths,
): Coroutine<CellPath[]> {
  const { regions } = tables;
  if (starts.length > MAX_LINKED_STARTS || regions.graph.arcs.length > MAX_ARCS)
    return yield* dijkstraOverLinks(tables, starts, ends, found);
  const walker: Walker = {
    ports: () => tables.ports(),
    walk: (start, cells) => walkLeg(tables, start, cells, found),
  };
  const search = new LinkSearch(
    walker,
    groupBy(ends, (cell) => regions.labelAt(cell)),
  );
  const paths: CellPath[] = [];
  for (const start of starts) paths.push(yield* search.pathFrom(start));
  return paths;
}

function* walkLeg(tables: Tables, start: number, ends: number[], found: FoundPaths): Coroutine<CellPath> {
  const [path] = yield* walk(tables, [start], ends, found);
  // Landmarks save a search over links whole walks, so it does not leave them for later.
  while (!tables.landmarks.isComplete && tables.spend()) yield;
  return path === NO_PATH ? { ...path, cost: UNREACHED } : path;
}

function* dijkstraOverLinks(
  tables: Tables,
  starts: number[],
  ends: number[],
  found: FoundPaths,
): Coroutine<CellPath[]> {
  const search = dijkstras.take();
  try {
    search.begin(tables.grid, tables.regions.graph.arcs, ends, "backwards");
    yield* search.cover(starts);
    found.expanded += search.expanded;
    const tracer = new Tracer(groundOf(tables.grid, search.onward), (cell) => search.costAt(cell), true);
    return yield* traceAll(starts.length, (index) =>
      pathOf(tables, starts[index], search.costAt(starts[index]), () => tracer.traceFrom(starts[index])),
    );
  } finally {
    dijkstras.give(search);
  }
}

function* traceAll(count: number, pathAt: (index: number) => CellPath): Coroutine<CellPath[]> {
  const paths: CellPath[] = [];
  for (let work = 0; paths.length < count; ) {
    const path = pathAt(paths.length);
    paths.push(path);
    work += CORNERS_PER_PATH + path.corners.length;
    if (work < CELLS_PER_SLICE) continue;
    work = 0;
    yield;
  }
  return paths;
}

function pathOf({ grid }: Tables, start: number, costBack: number, trace: () => Trace): CellPath {
  if (costBack === UNREACHED) return NO_PATH;
  const { corners, links, tail } = trace();
  // The way back was charged for the start, which the way there does not enter.
  return { status: "found", cost: costBack - grid.penalty[start] * PENALTY_COST, corners, links, tail };
}
