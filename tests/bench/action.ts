// What casts, overlaps and history cost among 10,000 units.
import { Grid, type Point, World } from "../../dist/server/index.js";
import { seededRandom } from "../../shared/random.js";
import { cpuMicros, figure, largeCourse, section, times } from "./search-kit.js";
import { median } from "./sync-kit.js";

const UNITS = 10_000;
const QUERIES = 5000;
const ROUNDS = 9;
const HISTORY = { historyMs: 500 };

/** Units all over the map, in squads of 50 that `march` sends across it. */
function populate(world: World) {
  const random = seededRandom(7);
  const { width, height } = world.grid;
  const anywhere = () => ({ x: width * random(), y: height * random() });
  const squads = Array.from({ length: UNITS / 50 }, () => {
    const { x, y } = anywhere();
    return Array.from({ length: 50 }, () => world.spawn({ x: x + 16 * random(), y: y + 16 * random() }));
  });
  const march = () => {
    for (const squad of squads) world.move(squad, anywhere());
    for (let tick = 0; tick < 60; tick++) world.step();
  };
  return { world, march };
}

function queryRow(name: string, grid: Grid) {
  const { world, march } = populate(new World(grid, HISTORY));
  march();
  const random = seededRandom(3);
  const shots = world
    .unitIds()
    .slice(0, QUERIES)
    .map((id) => {
      const { x, y } = world.unit(id);
      const heading = 2 * Math.PI * random();
      return {
        id,
        from: { x, y },
        heading,
        to: { x: x + 10 * Math.cos(heading), y: y + 10 * Math.sin(heading) },
      };
    });
  const at = world.tick - 7.5;
  const timed = (ask: (shot: (typeof shots)[0]) => unknown) => () =>
    cpuMicros(() => shots.forEach(ask)) / QUERIES;
  const cone = (from: Point, heading: number) => ({ ...from, radius: 8, heading, arc: 1 });
  const queries = [
    timed(({ from }) => world.unitsWithin(from, 8)),
    timed(({ id, from, to }) => world.cast(from, to, { radius: 0.2, except: [id] })),
    timed(({ id, from, to }) => world.cast(from, to, { radius: 0.2, except: [id], at })),
    timed(({ from, to }) => world.cast(from, to, { radius: 0.2, team: "nobody", at })),
    timed(({ from, heading }) => world.overlap(cone(from, heading), { at })),
  ];
  const rounds = Array.from({ length: ROUNDS }, () => queries.map((query) => query()));
  const [within, ...others] = queries.map((_, index) => median(rounds.map((round) => round[index])));
  return [name, figure(within), ...others.map((micros) => `${figure(micros)} (${times(micros / within)})`)];
}

function historyRow(name: string, grid: Grid) {
  const games = [{}, HISTORY].map((options) => populate(new World(grid, options)));
  const cost = () => {
    // Whichever steps second finds the caches cold, so they take turns.
    const ticks = Array.from({ length: 400 }, (_, tick) => {
      const ms = [0, 0];
      for (const index of tick % 2 ? [0, 1] : [1, 0]) {
        const start = performance.now();
        games[index].world.step();
        ms[index] = performance.now() - start;
      }
      return ms;
    });
    const [plain, added] = [ticks.map(([off]) => off), ticks.map(([off, on]) => on - off)].map(median);
    return [figure(plain), `${((100 * Math.max(0, added)) / plain).toFixed(1)}%`];
  };
  const idle = cost();
  for (const { march } of games) march();
  return [name, ...cost(), ...idle];
}

export async function run() {
  const random = seededRandom(5);
  const large = await largeCourse();
  const maps: [string, Grid][] = [
    ["256², a twentieth walls", Grid.from(256, 256, () => random() < 0.05)],
    [large.name, large.grid],
  ];
  return [
    section(
      "Asking the world",
      "Microseconds a call among 10,000 marching units, from the places of units. `unitsWithin` and the cone have a radius of 8. A cast is 10 cells long, and `at` looks back 375 ms. Target: a cast within 5 times `unitsWithin`.",
      ["Map", "`unitsWithin`", "`cast`", "With `at`", "Hitting no unit", "Cone, with `at`"],
      maps.map(([name, grid]) => queryRow(name, grid)),
    ),
    section(
      "History",
      "The median tick of 10,000 units in milliseconds, and what `historyMs: 500` adds to it. Target: 5%.",
      ["Map", "Marching", "Added", "Idle", "Added"],
      maps.map(([name, grid]) => historyRow(name, grid)),
    ),
  ].join("\n");
}
