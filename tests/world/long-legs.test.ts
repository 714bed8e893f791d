import { expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";

test.each([1, 2, 3, 4, 5, 6])(
  "a long leg over open country heeds a wall built after it was seen, seed %i",
  async (seed) => {
    const random = seededRandom(seed);
    const grid = new Grid(200, 200);
    const world = new World(grid);
    const [start, goal] = [5, 190].map((x) => ({ x: x + 0.5, y: 5.5 + Math.floor(190 * random()) }));
    const id = world.spawn({ ...start, radius: seed % 2 ? 0.4 : 1.2 });
    const open = await world.preview(id, goal);
    expect(open.distance).toBeCloseTo(Math.hypot(goal.x - start.x, goal.y - start.y));

    const share = 0.2 + 0.6 * random();
    const [x, y] = ["x", "y"].map((axis) => Math.floor(start[axis] + share * (goal[axis] - start[axis])));
    grid.edit({ x, y, blocked: true });
    const walled = await world.preview(id, goal);
    expect(walled.points.length).toBeGreaterThan(open.points.length);
  },
);
