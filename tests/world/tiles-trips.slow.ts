import { expect, test } from "vitest";
import { Grid, loadMap, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { dataPath, hasData } from "../support/data.js";

const SPEED = 4;
const SEEDS = 3;

test.skipIf(!hasData).each([
  ["mapf/random-32-32-10", 300, 29],
  ["mapf/room-32-32-4", 200, 44],
  ["mapf/maze-32-32-2", 100, 72],
  ["movingai/den312d", 400, 87],
])("on %s all of %i arrive, in 1.25 of the %i steps of lock-step PIBT", async (name, count, textbook) => {
  const map = (await loadMap(dataPath(`${name}.map`))).grid;
  const open = Array.from({ length: map.width * map.height }, (_, cell) => ({
    x: (cell % map.width) + 0.5,
    y: Math.floor(cell / map.width) + 0.5,
  })).filter(({ x, y }) => !map.isBlocked(x, y));
  let steps = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seededRandom(seed);
    const deal = (list) => list.splice(Math.floor(random() * list.length), 1)[0];
    const [starts, ends] = [[...open], [...open]];
    const grid = Grid.from(map.width, map.height, (x, y) => map.isBlocked(x, y), { directions: 4 });
    const world = new World(grid, { tileLocked: true });
    const goals = new Map(
      Array.from({ length: count }, () => [world.spawn({ ...deal(starts), speed: SPEED }), deal(ends)]),
    );
    for (const [id, goal] of goals) world.move([id], goal);
    while (goals.size > 0 && world.tick < 4000) {
      for (const { unit, outcome } of world.step()) {
        expect({ outcome, ...world.unit(unit) }).toMatchObject({ outcome: "arrived", ...goals.get(unit) });
        goals.delete(unit);
        steps += (world.tick * world.tickMs * SPEED) / 1000;
      }
    }
    expect(goals.size).toBe(0);
  }
  expect(steps / count / SEEDS).toBeLessThanOrEqual(1.25 * textbook);
});
