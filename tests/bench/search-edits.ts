import { Grid } from "../../dist/server/grid/grid.js";
import { generateMap } from "../../dist/server/maps/generate.js";
import { Pathfinder } from "../../dist/server/search/pathfinder.js";
import { seededRandom } from "../../dist/shared/random.js";
import { hasData } from "../support/data.js";
import { type DynamicScenario, readDynamicScenario } from "../support/dynamic-scenario.js";
import {
  type Course,
  cpuMicros,
  largeCourse,
  meanMicros,
  preparedSearch,
  randomTrips,
  section,
  type Trip,
  times,
  warmMicros,
} from "./search-kit.js";
import { PATHFINDING_JS_FINDERS, pathFindingJs } from "./search-peers.js";

/** Without the public data: an open grid on which blocks are built and cleared, every 20 queries. */
function generatedScenario(): DynamicScenario {
  const grid = new Grid(280, 210);
  const random = seededRandom(2);
  const commands: DynamicScenario["commands"] = [];
  for (let round = 0; round < 400; round++) {
    const [left, top, blocked] = [Math.floor(random() * 270), Math.floor(random() * 200), random() < 0.8];
    const cells = Array.from({ length: 49 }, (_, cell) => ({
      x: left + (cell % 7),
      y: top + Math.floor(cell / 7),
      blocked,
    }));
    for (const cell of cells) grid.edit(cell);
    commands.push({ cells });
    if (round % 4 === 3)
      commands.push(...randomTrips(grid, 20, round).map((trip) => ({ ...trip, length: 0 })));
  }
  return { width: grid.width, height: grid.height, commands };
}

function dynamicTable() {
  const { width, height, commands } = hasData ? readDynamicScenario() : generatedScenario();
  const queries = commands.filter((command) => "start" in command).length;
  const peers = PATHFINDING_JS_FINDERS.map((kind) => {
    const { board, micros } = pathFindingJs(new Grid(width, height), kind);
    let total = 0;
    for (const command of commands) {
      if ("start" in command) total += micros(command);
      else for (const { x, y, blocked } of command.cells) board.setWalkableAt(x, y, !blocked);
    }
    return total / queries;
  });
  const grid = new Grid(width, height);
  const finder = new Pathfinder(grid);
  const total = cpuMicros(() => {
    for (const command of commands) {
      if ("start" in command) finder.find(command.start, command.goal);
      else for (const cell of command.cells) grid.edit(cell);
    }
  });
  return section(
    "A changing map",
    `${queries} queries between edits, unprepared, table work included. Target: 20× PathFinding.js's faster finder.`,
    ["map", "µs", "faster by"],
    [[hasData ? "dao_arena2" : "generated", total / queries, times(Math.min(...peers) / (total / queries))]],
  );
}

/** Each case runs the same trips on its own copy of the map, prepared before any edit. */
function conditionsRow({ name, grid, trips }: Course) {
  const [warmUp, timed] = [trips.slice(0, 200), trips.slice(200, 1200)];
  const random = seededRandom(9);
  const spot = () => trips[Math.floor(random() * trips.length)].start;
  const afterPainting = (count: number, side: number) => {
    const painted = grid.clone();
    const search = preparedSearch(painted);
    for (let patch = 0; patch < count; patch++)
      painted.edit({ ...spot(), width: side, height: side, penalty: 40 });
    return warmMicros(search, warmUp, timed);
  };
  const edited = grid.clone();
  const searchEdited = preparedSearch(edited);
  let queries = 0;
  const editAndSearch = (trip: Trip) => {
    if (queries++ % 20 === 0) edited.edit({ ...spot(), width: 3, blocked: random() < 0.5 });
    searchEdited(trip);
  };
  const unprepared = new Pathfinder(grid.clone());
  const searchUnprepared = ({ start, goal }: Trip) => unprepared.find(start, goal);
  return [
    name,
    afterPainting(0, 0),
    afterPainting(1, 1),
    afterPainting(10, 12),
    warmMicros(editAndSearch, warmUp, timed),
    meanMicros(searchUnprepared, timed),
    meanMicros(searchUnprepared, trips.slice(1200)),
  ];
}

export async function run() {
  const { grid } = generateMap();
  const courses = [await largeCourse(), { name: "default", grid, trips: randomTrips(grid, 2000) }];
  const conditions = section(
    "Paint, edits and no preparation",
    "Table work is included.",
    ["µs", "prepared", "one painted cell", "ten patches", "edited", "unprepared, first 1,000", "later"],
    courses.map(conditionsRow),
  );
  return [conditions, dynamicTable()].join("\n");
}
