import { describe, expect, test } from "vitest";
import { fittingGrid } from "../../server/grid/clearance.js";
import { Grid } from "../../server/grid/grid.js";
import { regionsOf } from "../../server/grid/regions.js";
import { PENALTY_COST, STEP_X, STEP_Y } from "../../server/grid/steps.js";
import { generateMap } from "../../server/maps/generate.js";
import { abandon, finish } from "../../server/search/coroutine.js";
import { stepCost, UNREACHED } from "../../server/search/costs.js";
import { Heap } from "../../server/search/heap.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { pathQuery } from "../../server/search/queries.js";
import { readAnswer } from "../../server/search/results.js";
import { tablesOf } from "../../server/search/tables.js";
import { seededRandom } from "../../shared/random.js";
import { expectCost, fits, GROUNDS, randomScene } from "./reference.js";

const cellsOf = (grid: Grid) => [...grid.steps.keys()];

/** Labels renumbered in order of appearance, so that two labellings of the same regions are equal. */
function normalised(labels: number[]) {
  const numbers = new Map([[0, 0]]);
  return labels.map((label) => numbers.get(label) ?? numbers.set(label, numbers.size).size - 1);
}

function floodLabels(grid: Grid) {
  const labels = cellsOf(grid).map(() => 0);
  for (const first of cellsOf(grid)) {
    for (const open = [[first % grid.width, Math.floor(first / grid.width)]]; open.length > 0; ) {
      const [x, y] = open.pop() as number[];
      if (grid.isBlocked(x, y) || labels[y * grid.width + x] !== 0) continue;
      labels[y * grid.width + x] = first + 1;
      open.push([x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]);
    }
  }
  return normalised(labels);
}

function countUndercuts(grid: Grid, costs: Int32Array) {
  let count = 0;
  for (let cell = 0; cell < costs.length; cell++) {
    for (let direction = 0; direction < 8; direction++) {
      const next = cell + STEP_Y[direction] * grid.width + STEP_X[direction];
      const cost = costs[cell] + stepCost(direction) + grid.penalty[next] * PENALTY_COST;
      if (grid.steps[cell] & (1 << direction) && cost < costs[next]) count++;
    }
  }
  return count;
}

function forEachEdit(check: (scene: ReturnType<typeof randomScene>) => void) {
  for (let seed = 0; seed < 24; seed++) {
    const scene = randomScene(seed, GROUNDS[seed % 3], 90);
    for (let round = 0; round < 8; round++) {
      check(scene);
      for (let edits = 1 + scene.below(3); edits > 0; edits--) scene.edit();
    }
  }
}

describe("after random edits", () => {
  test("repaired regions match a flood fill", () => {
    forEachEdit(({ grid }) => {
      const regions = regionsOf(grid);
      const expected = floodLabels(grid);
      expect(normalised(cellsOf(grid).map((cell) => regions.labelAt(cell)))).toEqual(expected);
      expect(regions.count).toBe(Math.max(...expected));
    });
  });

  test("whileBlocked foretells an edit and changes nothing", () => {
    forEachEdit(({ grid, point, below }) => {
      const rect = { ...point(), width: 1 + below(2), height: 1 + below(60) };
      const built = grid.clone();
      built.edit({ ...rect, blocked: true });
      const labels = () => cellsOf(grid).map((cell) => regionsOf(grid).labelAt(cell));
      const before = labels();
      expect(normalised(regionsOf(grid).whileBlocked(rect, labels))).toEqual(floodLabels(built));
      expect(labels()).toEqual(before);
    });
  });

  test("a repaired fitting grid is open exactly where the square fits", () => {
    forEachEdit(({ grid, below }) => {
      const size = [2, 5][below(2)];
      const { blocked, penalty } = fittingGrid(grid, size);
      const misfits = cellsOf(grid).map(
        (cell) => +!fits(grid, cell % grid.width, Math.floor(cell / grid.width), size),
      );
      expect([blocked.join(), penalty.join()]).toEqual([misfits.join(), grid.penalty.join()]);
    });
  });

  test("repaired jump points equal fresh ones", () => {
    const summary = (grid: Grid) => {
      while (!tablesOf(grid).catchUp());
      const { marks, stopBits, count, unevenCount, openCount, aboundsInTies } = tablesOf(grid).points;
      return [marks.join(), stopBits.join(), count, unevenCount, openCount, aboundsInTies];
    };
    forEachEdit(({ grid }) => expect(summary(grid)).toEqual(summary(grid.clone())));
  });

  test("no step undercuts a landmark in use, even one edited while it was being built", () => {
    let checked = 0;
    forEachEdit(({ grid, below }) => {
      const tables = tablesOf(grid);
      while (!tables.catchUp());
      for (let slices = below(60); slices > 0; slices--) {
        if (tables.landmarks.advance(1 + below(900)) === 0) tables.landmarks.beginNext("renewal");
      }
      for (const costs of tables.landmarks.usable.filter((costs) => costs !== undefined)) {
        expect(countUndercuts(grid, costs)).toBe(0);
        if (costs.some((cost) => cost > 0 && cost < UNREACHED)) checked++;
      }
    });
    expect(checked).toBeGreaterThan(300);
  });
});

/** Long walls with a gap at alternate ends, which mislead a search that has no landmarks. */
function switchbacks(side: number, penaltyAt = (_x: number, _y: number) => 0) {
  const random = seededRandom(1);
  const isWall = (x: number, y: number) => y % 50 === 49 && (y % 100 === 49 ? x > 5 : x < side - 6);
  const grid = Grid.from(side, side, (x, y) => ({
    blocked: isWall(x, y) || random() < 0.04,
    penalty: penaltyAt(x, y),
  }));
  const [start, goal] = [20, side - 20].map((place) => ({ x: place, y: place }));
  for (const end of [start, goal]) grid.edit({ ...end, blocked: false });
  return { grid, start, goal };
}

describe.each([
  ["even", () => switchbacks(340)],
  ["uneven", () => switchbacks(240, (x, y) => (x * 7 + y * y) % 23)],
])("on a large map of %s ground", (_ground, makeScene) => {
  test("searches get as fast without prepare() as with it, and give the same path throughout", () => {
    const { grid, start, goal } = makeScene();
    const prepared = new Pathfinder(grid.clone());
    prepared.prepare();
    const best = prepared.find(start, goal);
    const finder = new Pathfinder(grid);
    const paths = Array.from({ length: 80 }, () => finder.find(start, goal));
    expect(paths[0].expanded).toBeGreaterThan(2 * best.expanded);
    expect(paths[79].expanded).toBeLessThan(1.2 * best.expanded);
    for (const { waypoints } of paths) expect(waypoints).toEqual(best.waypoints);
  });

  test("a wall that is built and erased costs the next search nothing", () => {
    const { grid, start, goal } = makeScene();
    const finder = new Pathfinder(grid);
    finder.prepare();
    const before = finder.find(start, goal);
    for (const blocked of [true, false]) grid.edit({ ...start, blocked });
    expect(finder.find(start, goal)).toEqual(before);
  });

  test("a fork starts fast, and neither finder sees the other's edits", () => {
    const { grid, start, goal } = makeScene();
    const finder = new Pathfinder(grid);
    finder.prepare();
    const before = finder.find(start, goal);
    const fork = finder.fork();
    expect(fork.find(start, goal)).toEqual(before);
    fork.grid.edit({ x: 100, y: 0, width: 3, height: grid.height, blocked: false });
    while (fork.improve());
    expect(fork.find(start, goal).waypoints).toEqual(
      new Pathfinder(fork.grid.clone()).find(start, goal).waypoints,
    );
    expect(finder.find(start, goal)).toEqual(before);
  });

  test("paused searches take turns unharmed, and one that an edit interrupts sees it", () => {
    const { grid, start, goal } = makeScene();
    const finder = new Pathfinder(grid);
    while (!tablesOf(grid).catchUp());
    const queries = [pathQuery(start, goal), pathQuery(goal, start), pathQuery(start, goal, { range: 5 })];
    const tasks = queries.map((query) => finder.begin(query));
    expect(tasks.map((task) => task.next().done)).toEqual([false, false, false]);
    finder.prepare();
    const { cost } = finder.find(start, goal);
    expectCost(readAnswer(queries[0], finish(tasks[0]), grid).cost, cost);
    abandon(tasks[2]);
    grid.edit({ x: 0, y: 60, width: grid.width, blocked: true });
    expect(readAnswer(queries[1], finish(tasks[1]), grid).status).toBe("unreachable");
  });
});

/** Every wall is made twice as wide. Among lone pillars a unit's own search skips ties, which a group's cannot. */
const withoutPillars = (grid: Grid) =>
  Grid.from(grid.width, grid.height, (x, y) => grid.isBlocked(x, y) || grid.isBlocked(x ^ 1, y));

test.each([8, 4] as const)("with %i directions, a search among pillars skips most ties", (directions) => {
  const random = seededRandom(2);
  const grid = Grid.from(200, 200, (x, y) => x % 190 > 5 && random() < 0.03 && y % 190 > 5, { directions });
  const finder = new Pathfinder(grid);
  while (finder.improve());
  const [start, goal] = [grid.cellAt(2, 60), { x: 192, y: 192 }];
  const expandedFor = (...starts: number[]) => {
    const query = { starts: Int32Array.from(starts), goal, size: 1, range: 0, partial: false };
    return finish(finder.begin({ kind: "routes", ...query }))[0];
  };
  expect(expandedFor(start)).toBeLessThan(expandedFor(start, start) / 4);
});

test.each([
  ["even ground", () => withoutPillars(switchbacks(340).grid)],
  ["the default map", () => generateMap().grid],
])(
  "on %s, a dozen units that stand together expand under a quarter of what their own searches would",
  (_ground, makeGrid) => {
    const grid = makeGrid();
    const finder = new Pathfinder(grid);
    while (finder.improve());
    const random = seededRandom(4);
    const point = () => ({ x: Math.floor(random() * grid.width), y: Math.floor(random() * grid.height) });
    let [together, apart] = [0, 0];
    for (let order = 0; order < 20; order++) {
      const [places, goal] = [finder.reachable(point(), 15).slice(0, 12), point()];
      const starts = Int32Array.from(places, ({ x, y }) => grid.cellAt(x, y));
      together += finish(finder.begin({ kind: "routes", starts, goal, size: 1, range: 0, partial: true }))[0];
      for (const place of places) apart += finder.find(place, goal, { partial: true }).expanded;
    }
    expect(together).toBeLessThan(apart / 4);
  },
);

test("a patch of swamp leaves an open map to the jump search", () => {
  const grid = new Grid(300, 300);
  grid.edit({ x: 20, y: 250, width: 12, height: 12, penalty: 30 });
  const { status, expanded } = new Pathfinder(grid).find({ x: 0, y: 0 }, { x: 299, y: 140 });
  expect(status).toBe("found");
  expect(expanded).toBeLessThan(5);
});

test("the heap pops by total and then by estimate, through decreases", () => {
  const random = seededRandom(3);
  const entries = Array.from({ length: 900 }, (_, item) => ({
    item,
    total: 1e9 + Math.floor(random() * 40),
    estimate: item,
  }));
  const heap = new Heap();
  heap.reserve(entries.length);
  for (const { item, total, estimate } of entries.toReversed()) heap.push(item, total, estimate);
  for (const entry of entries.filter(() => random() < 0.3)) {
    entry.total -= Math.floor(random() * 30);
    heap.decrease(entry.item, entry.total, entry.estimate);
  }
  entries.sort((first, second) => first.total - second.total || first.estimate - second.estimate);
  expect(entries.map(() => heap.pop())).toEqual(entries.map(({ item }) => item));
});
