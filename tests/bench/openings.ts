// What it costs to look for walkers that an opening may serve.
import { Grid } from "../../dist/server/grid/grid.js";
import { LocalSession } from "../../dist/server/world/routing/local-session.js";
import { World } from "../../dist/server/world/world.js";
import { seededRandom } from "../../dist/shared/random.js";
import { cpuMicros, section } from "./search-kit.js";

const [WALKERS, TICKS] = [10_000, 200];
const WALLS = {
  "no edit": undefined,
  "a door far from every route": { x: 480, y: 450, width: 2, height: 2 },
  "a free-standing tower among them": { x: 200, y: 20, width: 2, height: 2 },
  "a short cut for all": { x: 150, y: 100, width: 1, height: 8 },
};

function measure(wall: (typeof WALLS)[keyof typeof WALLS]) {
  const grid = new Grid(512, 512);
  grid.edit({ x: 150, y: 0, height: 300, blocked: true });
  grid.edit({ x: 480, y: 400, width: 2, height: 112, blocked: true });
  if (wall) grid.edit({ ...wall, blocked: true });
  const session = new LocalSession();
  const submit = session.submit.bind(session);
  let searches = 0;
  session.submit = (job) => {
    searches++;
    return submit(job);
  };
  const world = new World(grid, { pool: { openSession: () => session } });
  const random = seededRandom(1);
  const point = (left: number) => ({ x: left + 130 * random(), y: 30 + 150 * random() });
  for (let count = 0; count < WALKERS; count++)
    world.move([world.spawn({ ...point(5), speed: 2 })], point(160));
  for (let tick = 0; tick < 60; tick++) world.step();
  searches = 0;
  const ticks = Array.from({ length: TICKS }, (_, tick) => {
    if (wall && tick === 0) grid.edit({ ...wall, blocked: false });
    return cpuMicros(() => world.step()) / 1000;
  });
  return [ticks.reduce((sum, ms) => sum + ms) / TICKS, ticks[0], searches];
}

export function run() {
  measure(WALLS["a short cut for all"]);
  return section(
    "A wall is removed",
    `${WALKERS.toLocaleString("en")} walkers go round a long wall, each with a goal of its own. CPU time in ms, with the searches on the same thread.`,
    ["Removed", `mean of ${TICKS} ticks`, "first tick", "searches"],
    Object.entries(WALLS).map(([name, wall]) => [name, ...measure(wall)]),
  );
}
