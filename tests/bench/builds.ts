// Plays one scene in this build and in the earlier one, turn about, so that a busy moment falls on both alike.
import * as today from "../../dist/server/index.js";
import { loadMap } from "../../dist/server/maps/load-map.js";
import { seededRandom } from "../../shared/random.js";
import { dataPath, hasData } from "../support/data.js";
import { centre } from "../support/watched-world.js";
import { cpuMicros, earlier, earlierGrid, generatedCourse, randomTrips } from "./search-kit.js";

export type Library = typeof today;
export type Grid = today.Grid;
export type World = today.World;

/** `ONLY=this` plays no earlier build, which keeps a profile clean. */
const LIBRARIES = process.env.ONLY === "this" ? [today] : [today, earlier as Library];

export const publicOr = async (name: string, side: number) =>
  hasData ? { name, grid: (await loadMap(dataPath(`movingai/${name}.map`))).grid } : generatedCourse(side);

/** Gives seeded points that are all connected. */
export function pointsOn(grid: Grid, seed = 1) {
  const [{ start }] = randomTrips(grid, 1, seed);
  const field = new today.Pathfinder(grid.clone()).distanceField(start);
  const random = seededRandom(seed);
  return () => {
    for (;;) {
      const cell = { x: Math.floor(random() * grid.width), y: Math.floor(random() * grid.height) };
      if (field.costAt(cell.x, cell.y) < Infinity) return centre(cell);
    }
  };
}

/** Sets a scene up in each build, on a copy of the grid. */
export const inEachBuild = <Scene>(grid: Grid, setUp: (library: Library, grid: Grid) => Scene): Scene[] =>
  LIBRARIES.map((library) => setUp(library, library === today ? grid.clone() : earlierGrid(grid)));

/** Each scene's mean CPU time for a tick, in ms. `tick` does what is not timed, and returns what is. */
export function meanTicks(scenes: { tick(): () => unknown }[], untimed: number, timed: number) {
  const micros = scenes.map(() => 0);
  for (let tick = -untimed; tick < timed; tick += TURN) {
    for (const [index, scene] of scenes.entries()) {
      for (let each = 0; each < TURN; each++) {
        const spent = cpuMicros(scene.tick());
        if (tick >= 0) micros[index] += spent;
      }
    }
  }
  return micros.map((total) => total / timed / 1000);
}

/** Ticks in a row, so that a scene does not always find the caches cold. */
const TURN = 10;

/** Searches on the world's own thread when it is told to, and counts them. */
export function countingPool({ Pathfinder }: Library, grid: Grid) {
  const finder = new Pathfinder(grid);
  finder.prepare();
  const jobs = new Set();
  const pool = {
    searches: 0,
    openSession: () => ({
      submit: (job) => void jobs.add(job),
      cancel: (job) => jobs.delete(job),
      close() {},
    }),
    answerAll() {
      pool.searches += jobs.size;
      for (const job of jobs) job.answer({ routes: finder.routes(job.query), gridVersion: grid.version });
      jobs.clear();
    },
  };
  return pool;
}
