// What saving and recording cost a world of 10,000 marching units, beside its ordinary tick.
import { performance } from "node:perf_hooks";
import { setImmediate } from "node:timers/promises";
import { type Grid, World } from "../../dist/server/index.js";
import { seededRandom } from "../../shared/random.js";
import { centre } from "../support/watched-world.js";
import { figure, largeCourse, randomTrips, section, times } from "./search-kit.js";
import { median } from "./sync-kit.js";

const UNITS = 10_000;
const SQUAD = 50;
const WARM_UP_TICKS = 60;
const SAVES = 9;
const RECORDED_TICKS = 400;

function millis(work: () => unknown) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Each order takes `perOrder` units from one place to another, anywhere on the map. */
function march(grid: Grid, perOrder: number) {
  const world = new World(grid.clone());
  for (const [index, { start, goal }] of randomTrips(grid, UNITS / perOrder).entries()) {
    const unit = { ...centre(start), owner: `player ${index % 20}`, data: { health: 100 } };
    const ids = Array.from({ length: perOrder }, () => world.spawn(unit));
    world.move(ids, centre(goal));
  }
  for (let tick = 0; tick < WARM_UP_TICKS; tick++) world.step();
  return world;
}

async function saving(world: World) {
  const [ticks, pauses, waits]: number[][] = [[], [], []];
  let bytes: Uint8Array = new Uint8Array();
  for (let round = 0; round < SAVES; round++) {
    for (let tick = 0; tick < 10; tick++) ticks.push(millis(() => world.step()));
    const start = performance.now();
    const saved = world.saveInBackground();
    pauses.push(performance.now() - start);
    bytes = await saved;
    waits.push(performance.now() - start);
  }
  const atOnce = (work: () => unknown) => median([0, 1, 2].map(() => millis(work)));
  return [
    median(ticks),
    median(pauses),
    times(median(pauses) / median(ticks)),
    median(waits),
    bytes.length / 1e6,
    atOnce(() => world.save()),
    atOnce(() => World.restore(bytes)),
  ];
}

/** Two copies take turns tick by tick, and change places half way, so that neither gains by where it lies in memory. */
async function recording(world: World) {
  const bytes = world.save();
  const copies = [World.restore(bytes), World.restore(bytes)];
  const random = seededRandom(5);
  const ids = world.unitIds();
  const ratios: number[] = [];
  let size = 0;
  for (const recorded of [0, 1]) {
    const tape = copies[recorded].record();
    const opening = copies[recorded].save().length;
    for (let tick = 0; tick < RECORDED_TICKS / 2; tick++) {
      const first = Math.floor(random() * (UNITS / SQUAD)) * SQUAD;
      const squad = ids.slice(first, first + 5);
      const { x, y } = copies[0].unit(squad[0]);
      const goal = { x: x + 40 * random() - 20, y: y + 40 * random() - 20 };
      const spent = [0, 0];
      for (const index of tick % 2 ? [0, 1] : [1, 0])
        spent[index] = millis(() => copies[index].move(squad, goal) && copies[index].step());
      ratios.push(spent[recorded] / spent[1 - recorded]);
      await setImmediate();
    }
    size += tape.stop().length - opening;
  }
  const halves = [ratios.slice(0, RECORDED_TICKS / 2), ratios.slice(RECORDED_TICKS / 2)].map(median);
  return [`${(100 * (Math.sqrt(halves[0] * halves[1]) - 1)).toFixed(1)}%`, size / RECORDED_TICKS];
}

export async function run() {
  const { name, grid } = await largeCourse();
  const [saves, recordings] = [[], []];
  for (const [label, perOrder] of [
    [`Squads of ${SQUAD}`, SQUAD],
    ["A goal for each unit", 1],
  ] as const) {
    const world = march(grid, perOrder);
    saves.push([label, ...(await saving(world))]);
    recordings.push([label, ...(await recording(world))]);
  }
  return [
    section(
      "Saving",
      `${figure(UNITS)} units on the march across ${name}. Medians of elapsed time. A tick is a bare \`step()\`, with no room round it. The pause is the call to \`saveInBackground()\`. The targets are a pause of at most 3 ticks, and under 2 MB.`,
      [
        "Orders",
        "Tick, ms",
        "Pause, ms",
        "In ticks",
        "Done after, ms",
        "MB",
        "`save()`, ms",
        "`restore()`, ms",
      ],
      saves,
    ),
    section(
      "Recording",
      `The same worlds over ${RECORDED_TICKS} ticks, with a new order in each: the median tick against that of a copy that is not recorded. The target is at most 5%.`,
      ["Orders", "Added to a tick", "Bytes a tick"],
      recordings,
    ),
  ].join("\n");
}
