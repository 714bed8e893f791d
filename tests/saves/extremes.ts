// Honest worlds that shrink to almost nothing.
import type * as Api from "../../server/browser.js";

const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Each gives a save or a recording. */
export function extremes({ Grid, World }: Pick<typeof Api, "Grid" | "World">, units: number) {
  const crowd = (count: number) => {
    const world = new World(new Grid(256, 256), { maxUnits: 1e6 });
    const ids = range(count).map((n) =>
      world.spawn({ x: (n % 256) + 0.5, y: ((n >> 8) % 256) + 0.5, collides: false }),
    );
    return { world, ids };
  };
  const recorded = (play: (world: Api.World) => void) => {
    const { world } = crowd(1);
    const recording = world.record();
    play(world);
    world.step();
    return recording.stop();
  };
  return {
    "identical units with full queues": () => {
      const { world, ids } = crowd(units);
      for (let order = 0; order <= 64; order++) world.hold(ids, { queue: true });
      return world.save();
    },
    "identical units with a move each": () => {
      const { world, ids } = crowd(units / 2);
      for (const id of ids) world.move([id], { x: 38.5, y: 2.5 });
      return world.save();
    },
    "a long patrol for each unit": () => {
      const { world, ids } = crowd(units / 10);
      const points = range(64).map(() => ({ x: 2.5, y: 2.5 }));
      for (const id of ids) world.patrol([id], points);
      return world.save();
    },
    "queued marches, most of whose members are gone": () => {
      const { world, ids } = crowd(units / 10);
      for (let order = 0; order < 64; order++)
        world.move(ids, { x: 9, y: 9 }, { formation: "keep", queue: true });
      for (const id of ids.slice(2)) world.despawn(id);
      for (let tick = 0; tick < units / 1500; tick++) world.step();
      return world.save();
    },
    "orders to nobody": () => {
      const { world } = crowd(0);
      for (const n of range(3 * units)) world.move([], { x: n, y: 0 });
      return world.save();
    },
    "outcomes that nobody has been told": () => {
      const { world } = crowd(0);
      world.hold(range(6 * units));
      return world.save();
    },
    "the most structures and links, on the largest grid": () => {
      const grid = new Grid(4096, 4096);
      const classes = range(64).map((n) => `class ${n}`);
      for (const n of range(16_384))
        grid.link({ x: n % 4096, y: 4000 + (n >> 12) }, { x: n % 4096, y: 4010 }, { classes });
      const world = new World(grid);
      for (const n of range(100_000))
        world.place({ x: n % 4000, y: Math.floor(n / 4000), width: 1, height: 1 });
      return world.save();
    },
    "many idle ticks": () => recorded((world) => range(units).forEach(() => void world.step())),
    "a call that names one unit very often": () =>
      recorded((world) => world.stop(Array(100 * units).fill(1))),
    "changes of data with many keys": () =>
      recorded((world) => {
        const data = Object.fromEntries(range(100).map((key) => [key, 0]));
        for (const _ of range(4096)) world.setUnit(1, { data });
      }),
    "placements that keep many points connected": () =>
      recorded((world) => {
        const keepConnected = range(units / 10).map(() => ({ x: 1.5, y: 1.5 }));
        for (const _ of range(70))
          world.demolish(world.place({ x: 5, y: 5 }, { keepConnected }).id as number);
      }),
  };
}
