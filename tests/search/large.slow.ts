// Maps large enough for every table, used as a game uses them: edited while tables are half built, in rooms that
// share a map, with classes, sizes and links, on this thread and on a worker.
import { expect, test } from "vitest";
import { ClassGrid } from "../../server/grid/class-grid.js";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { seededRandom } from "../../shared/random.js";
import { openPool } from "../pool/support.js";
import { expectBestPath } from "./reference.js";

const SEEDS = Number(process.env.GRIDMARCH_SEEDS ?? 8);

function scene(seed: number) {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const penaltyAt = [
    (x, y) => (((x >> 3) * 7 + (y >> 2) * 3) % 3) * 5,
    () => 0,
    (x, y) => Math.round(11 + 11 * Math.sin(x / 7) * Math.cos(y / 9)),
    () => below(256),
  ][seed % 4];
  const clutter = [0, 0.01, 0.04, 0.15][below(4)];
  const hasRooms = below(2) === 0;
  const cellAt = (x, y) => ({
    blocked: random() < (hasRooms && (x % 19 === 9 || y % 23 === 5) ? 0.75 : clutter),
    penalty: penaltyAt(x, y),
    terrain: (x >> 4) % 3 === 1 && (y >> 4) % 2 === 1 ? "swamp" : "grass",
  });
  const map = Grid.from(90 + below(30), 90 + below(30), cellAt, { directions: seed % 8 < 4 ? 8 : 4 });
  const point = () => ({ x: below(map.width), y: below(map.height) });
  const change = (grid: Grid) => {
    const [from, to] = [point(), point()];
    const edit = [{ blocked: true }, { blocked: false }, { penalty: below(20) }][below(4)];
    if (edit) grid.edit({ ...from, width: 1 + below(9), height: 1 + below(3), ...edit });
    else if (from.x !== to.x) grid.link(from, to, { cost: below(30), oneWay: below(2) === 0 });
  };
  return { map, below, point, change };
}

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  "scene %i has Dijkstra's costs, and the same waypoints whichever tables and thread",
  async (seed) => {
    const { map, below, point, change } = scene(seed);
    const pool = openPool();
    await pool.prepare(map);
    const room = map.clone();
    const wader = new ClassGrid(room, {
      ruleFor: (kind) => ({ cost: kind === "swamp" ? 9 : 0, forbidden: false }),
    });
    const finders = [room, wader.grid].map((grid) => new Pathfinder(grid));
    for (let round = 0; round < 10; round++) {
      const finder = finders[below(2)];
      const { grid } = finder;
      const options = { size: below(4) === 0 ? 2 : 1, partial: below(2) === 0 };
      for (let slices = [0, below(60), Infinity][below(3)]; slices > 0 && finder.improve(options.size); )
        slices--;
      if (round > 1 && below(2) === 0) change(room);
      wader.catchUp();
      for (let query = 0; query < 4; query++) {
        const [start, goal] = [point(), point()];
        const path = finder.find(start, goal, options);
        const same = { waypoints: path.waypoints, cost: path.cost };
        if (query === 0) expectBestPath(grid, start, goal, options, path);
        expect(new Pathfinder(grid.clone()).find(start, goal, options), `round ${round}`).toMatchObject(same);
        expect(await pool.find(grid, start, goal, options), `round ${round}`).toMatchObject(same);
      }
    }
  },
);
