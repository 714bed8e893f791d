import { Grid } from "../../dist/server/grid/grid.js";
import { generateMap } from "../../dist/server/maps/generate.js";
import { Pathfinder } from "../../dist/server/search/pathfinder.js";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import {
  type Course,
  cpuMicros,
  largeCourse,
  meanMicros,
  randomTrips,
  rollingTerrain,
  section,
  type Trip,
  warmMicros,
} from "./search-kit.js";
import { PATHFINDING_JS_FINDERS, pathFindingJs } from "./search-peers.js";

function megabytesInUse() {
  // Array buffers are freed only by the collection after the one that finds them dead.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

function measurePreparation({ name, grid, trips }: Course) {
  const before = megabytesInUse();
  const finder = new Pathfinder(grid.clone());
  const micros = cpuMicros(() => finder.prepare());
  const queryMicros = meanMicros(({ start, goal }) => finder.find(start, goal), trips);
  const inUse = megabytesInUse() - before;
  // The finder is read last, so that it is not collected before the measurement.
  return { name, side: finder.grid.width, micros, rest: [inUse, queryMicros] };
}

function preparationTable({ grid, trips }: Course) {
  const tiled = Grid.from(
    4096,
    4096,
    (x, y) => grid.isBlocked(x % grid.width, y % grid.height) && x % 1024 > 8 && y % 1024 > 8,
  );
  const farTrips = randomTrips(tiled, 10);
  const measured = [
    { name: "even", grid, trips: trips.slice(0, 200) },
    { name: "terrain", grid: rollingTerrain(grid), trips: trips.slice(0, 200) },
    { name: "even", grid: tiled, trips: farTrips },
    { name: "terrain", grid: rollingTerrain(tiled), trips: farTrips },
  ].map(measurePreparation);
  // The peer goes last: its grid can outlive a collection, and freeing it later would be credited to us.
  const peerMicros = Math.min(
    ...PATHFINDING_JS_FINDERS.map((kind) =>
      pathFindingJs(grid, kind).meanMicros(trips.slice(0, 2), trips.slice(2, 32)),
    ),
  );
  const rows = measured.map(({ name, side, micros, rest }) => [
    `${name}, ${side}²`,
    micros / 1000,
    side === grid.width ? micros / peerMicros : "",
    ...rest,
  ]);
  return section(
    "Preparation and memory",
    "Memory is the grid and its tables, after searches. Target at 1024²: 256 MB.",
    ["map", "prepare, ms", "in PathFinding.js queries", "MB", "query, µs"],
    rows,
  );
}

function unreachableTable({ name, grid, trips }: Course) {
  const walled = grid.clone();
  const { goal: cellar } = trips[0];
  walled.edit({ x: cellar.x - 1, y: cellar.y - 1, width: 3, height: 3, blocked: true });
  walled.edit({ ...cellar, blocked: false });
  const finder = new Pathfinder(walled);
  finder.prepare();
  const searches = [
    ({ start, goal }: Trip) => finder.find(start, goal),
    ({ start }: Trip) => finder.find(start, cellar),
    ({ start }: Trip) => finder.find(start, cellar, { partial: true }),
  ];
  return section(
    "An unreachable goal",
    "Target: no slower than a reachable one.",
    ["µs", "reachable", "unreachable", "`partial`"],
    [[name, ...searches.map((search) => warmMicros(search, trips.slice(1, 200), trips.slice(200, 1200)))]],
  );
}

function groupRow({ name, grid, trips }: Course) {
  const finder = new Pathfinder(grid);
  finder.prepare();
  const timeGroups = (units: number) => {
    const orders = trips.slice(0, 60).map(({ start, goal }) => {
      const places = finder.reachable(start, 4 * Math.sqrt(units)).slice(0, units);
      const starts = Int32Array.from(places, ({ x, y }) => grid.cellAt(x, y));
      return () => finder.routes({ starts, goal, size: 1, range: 0, partial: true });
    });
    for (const order of orders.slice(0, 20)) order();
    return orders.slice(20).reduce((sum, order) => sum + cpuMicros(order), 0) / 40;
  };
  const flood = warmMicros(({ goal }) => finder.distanceField(goal), trips.slice(0, 3), trips.slice(3, 13));
  const [one, dozen, thousand] = [1, 12, 1000].map(timeGroups);
  return [name, one, dozen, thousand, flood];
}

export async function run() {
  const large = await largeCourse();
  const { grid } = generateMap();
  const groups = section(
    "A group with one goal",
    "The search for all routes, beside one `distanceField`.",
    ["µs", "1 unit", "12", "1,000", "field"],
    [{ name: "default", grid, trips: randomTrips(grid, 60) }, large].map(groupRow),
  );
  return [unreachableTable(large), groups, preparationTable(large)].join("\n");
}
