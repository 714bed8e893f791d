// Seeded scenes whose hashes are recorded in pinned-hashes.json. This file also runs in a browser.
import { Grid, World, type WorldOptions } from "../../server/browser.js";
import { seededRandom } from "../../shared/random.js";
import { Game } from "../saves/game.js";
import { playOnPool } from "../saves/pool-scene.js";

const SIDE = 48;
const TICKS = 300;

function stage(seed: number, options?: WorldOptions) {
  const random = seededRandom(seed);
  const point = () => ({ x: random() * SIDE, y: random() * SIDE });
  const grid = Grid.from(
    SIDE,
    SIDE,
    (x, y) => random() < 0.08 || { terrain: (x + y) % 16 < 3 ? "mud" : "ground" },
  );
  const world = new World(grid, options);
  const army = (count: number, unit = {}, at = point()) =>
    Array.from({ length: count }, () => world.spawn({ ...at, ...unit }));
  const play = (onTick = (_tick: number) => {}) => {
    for (let tick = 0; tick < TICKS; tick++) {
      onTick(tick);
      world.step();
    }
    return world.hash();
  };
  return { random, point, grid, world, army, play };
}

function playGame(seed: number) {
  const game = new Game(seed, undefined, false);
  for (let tick = 0; tick < TICKS; tick++) {
    game.tell();
    game.world.step();
  }
  return game.world.hash();
}

const scenes = {
  onPool: () => playOnPool(),
  everything: () => playGame(1),
  fourDirections: () => playGame(8),
  tileLocked: () => playGame(7),
  crowds() {
    const { point, world, army, play } = stage(1);
    for (const id of army(150, { turnSpeed: 5, turnDistance: 2 })) world.move([id], point());
    return play();
  },
  groups() {
    const { point, world, army, play } = stage(2);
    for (const radius of [0.3, 0.4, 0.8]) {
      const ids = army(40, { radius });
      world.move(ids, point());
      world.patrol(ids, [point(), point()], { queue: true });
    }
    return play();
  },
  follows() {
    const { point, world, army, play } = stage(3);
    const [target] = army(1, { speed: 3 });
    world.follow(army(30), target, { range: 2 });
    world.hold(army(10));
    return play((tick) => void (tick % 100 === 0 && world.move([target], point())));
  },
  edits() {
    const { random, point, grid, world, army, play } = stage(4);
    world.patrol(army(60), [point(), point()]);
    return play((tick) => {
      if (tick % 5 === 0) grid.edit({ ...point(), width: 3, blocked: random() < 0.5, penalty: tick % 40 });
    });
  },
  classes() {
    const classes = { wader: { mud: { cost: 20, speed: 0.5 } }, cart: { mud: "forbidden" as const } };
    const { point, world, army, play } = stage(5, { classes });
    for (const movementClass of ["wader", "cart"]) world.move(army(40, { movementClass }), point());
    return play();
  },
};

export const playPinnedScenes = () =>
  Object.fromEntries(Object.entries(scenes).map(([name, play]) => [name, play()]));
