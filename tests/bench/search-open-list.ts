// One plain A*, run with two open lists: an array that is scanned for its best cell, and the library's heap.
import type { Grid } from "../../dist/server/grid/grid.js";
import { PENALTY_COST } from "../../dist/server/grid/steps.js";
import { generateMap } from "../../dist/server/maps/generate.js";
import { stepCost, stepOffsets, UNREACHED } from "../../dist/server/search/costs.js";
import { Box } from "../../dist/server/search/estimate.js";
import { Heap } from "../../dist/server/search/heap.js";
import { preparedSearch, randomTrips, section, type Trip, times, warmMicros } from "./search-kit.js";

type OpenList = Pick<Heap, "size" | "clear" | "push" | "decrease" | "pop">;

function scannedList(cellCount: number): OpenList {
  const [cells, totals, estimates] = [0, 1, 2].map(() => new Int32Array(cellCount));
  return {
    size: 0,
    clear() {
      this.size = 0;
    },
    push(cell, total, estimate) {
      cells[this.size++] = cell;
      totals[cell] = total;
      estimates[cell] = estimate;
    },
    decrease(cell, total) {
      totals[cell] = total;
    },
    pop() {
      let best = 0;
      for (let index = 1; index < this.size; index++) {
        const lead = totals[cells[best]] - totals[cells[index]];
        if (lead > 0 || (lead === 0 && estimates[cells[index]] < estimates[cells[best]])) best = index;
      }
      const cell = cells[best];
      cells[best] = cells[--this.size];
      return cell;
    },
  };
}

function plainAStar(grid: Grid, open: OpenList) {
  const { width, steps, penalty } = grid;
  const costs = new Int32Array(steps.length);
  const offsets = stepOffsets(width);
  return ({ start, goal }: Trip) => {
    const last = goal.y * width + goal.x;
    const box = new Box().enclose([last], grid);
    costs.fill(UNREACHED)[start.y * width + start.x] = 0;
    open.clear();
    for (let cell = start.y * width + start.x; cell !== last; cell = open.pop()) {
      for (let direction = 0; direction < 8; direction++) {
        if (!(steps[cell] & (1 << direction))) continue;
        const next = cell + offsets[direction];
        const cost = costs[cell] + stepCost(direction) + penalty[next] * PENALTY_COST;
        if (cost >= costs[next]) continue;
        const estimate = box.costFrom(next % width, (next / width) | 0);
        if (costs[next] === UNREACHED) open.push(next, cost + estimate, estimate);
        else open.decrease(next, cost + estimate, estimate);
        costs[next] = cost;
      }
    }
    return costs[last];
  };
}

export async function run() {
  const { grid } = generateMap();
  const trips = randomTrips(grid, 1000).filter(
    ({ start, goal }) => Math.hypot(start.x - goal.x, start.y - goal.y) > 200,
  );
  const binaryHeap = new Heap();
  binaryHeap.reserve(grid.steps.length);
  const searches = [plainAStar(grid, scannedList(grid.steps.length)), plainAStar(grid, binaryHeap)];
  if (searches[0](trips[0]) !== searches[1](trips[0])) throw new Error("the two open lists disagree");
  const [list, heap, tuned] = [...searches, preparedSearch(grid)].map(
    (search) => warmMicros(search, trips.slice(1, 30), trips.slice(30, 80)) / 1000,
  );
  return section(
    "Open list",
    "Plain A* on the default map, 50 long trips. The Unity tutorial reports 223–249 against 12–18 ms on its own machine and map.",
    ["scanned list, ms", "heap", "faster by", "`find`"],
    [[list, heap, times(list / heap), tuned]],
  );
}
