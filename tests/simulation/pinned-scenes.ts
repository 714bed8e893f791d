// Seeded scenes whose hashes are recorded in pinned-hashes.json. This file also runs in a browser.
import { Grid, World, type WorldOptions } from "../../server/browser.js";
import { hashOf } from "../../server/world/base/hash.js";
import { seededRandom } from "../../shared/random.js";
import { Game } from "../saves/game.js";
import { playOnPool } from "../saves/pool-scene.js";

const SIDE = 48;
const TICKS = 300;

/** `course` covers what a game sees on every tick from now on, and `state` all that a save would hold at the end. */
function watch(world: World) {
  const step = world.step.bind(world);
  let course = "";
  world.step = () => {
    const outcomes = step();
    const places = world.unitIds().flatMap((id) => [id, world.unit(id).x, world.unit(id).y]);
    const moves = hashOf(new Uint8Array(Float64Array.from(places).buffer));
    course = hashOf(new TextEncoder().encode(JSON.stringify([course, moves, world.started, outcomes])));
    return outcomes;
  };
  return () => ({ course, state: world.hash() });
}

function stage(seed: number, options?: WorldOptions, side = SIDE) {
  const random = seededRandom(seed);
  const point = () => ({ x: random() * side, y: random() * side });
  const grid = Grid.from(
    side,
    side,
    (x, y) => random() < 0.08 || { terrain: (x + y) % 16 < 3 ? "mud" : "ground" },
  );
  const world = new World(grid, options);
  const army = (count: number, unit = {}, at = point()) =>
    Array.from({ length: count }, () => world.spawn({ ...at, ...unit }));
  const play = (onTick = (_tick: number) => {}, ticks = TICKS) => {
    const hashes = watch(world);
    for (let tick = 0; tick < ticks; tick++) {
      onTick(tick);
      world.step();
    }
    return hashes();
  };
  return { random, point, grid, world, army, play };
}

export function playGame(seed: number, hides = false) {
  const game = new Game(seed, undefined, hides);
  const hashes = watch(game.world);
  for (let tick = 0; tick < TICKS; tick++) {
    game.tell();
    game.world.step();
  }
  return hashes();
}

/** Packs after a runner and after each other, with more followers than there is room for. */
export function playChase(seed: number, options?: WorldOptions) {
  const { point, world, army, play } = stage(seed, options);
  const runners = [3, 5].flatMap((speed) => army(1, { speed }));
  const [first, second] = army(2);
  world.follow(army(30), runners[0], { range: 2 });
  world.follow(army(6), runners[1]);
  world.follow([first], second);
  world.follow([second], first);
  world.hold(army(10));
  return play((tick) => {
    for (const id of tick % 100 === 0 ? runners : []) world.move([id], point());
  });
}

/** Two armies, in which each unit picks the nearest enemy now and then, and some fall. */
export function playBattle(seed: number, count: number, options?: WorldOptions, ticks = TICKS) {
  const side = Math.max(SIDE, 4 * Math.ceil(Math.sqrt(count)));
  const { random, world, army, play } = stage(seed, options, side);
  army(count, { team: "red" }, { x: side / 4, y: side / 2 });
  army(count, { team: "blue" }, { x: (3 * side) / 4, y: side / 2 });
  return play((tick) => {
    for (const id of world.unitIds().filter((id) => (id + tick) % 20 === 0)) {
      const [enemy] = world.unitsWithin(world.unit(id), side / 2, { enemiesOf: id });
      if (random() < 0.02) world.despawn(id);
      else if (enemy) world.follow([id], enemy, id % 4 === 0 ? { range: 4, lineOfSight: true } : {});
    }
  }, ticks);
}

const scenes = {
  onPool() {
    let hashes;
    playOnPool((world) => {
      hashes = watch(world);
    });
    return hashes();
  },
  everything: () => playGame(1),
  fourDirections: () => playGame(8),
  tileLocked: () => playGame(7),
  fog: () => playGame(2, true),
  fogOnTiles: () => playGame(11, true),
  canSee: () => playGame(14, true),
  chase: () => playChase(3),
  chaseOnTiles: () => playChase(3, { tileLocked: true }),
  battle: () => playBattle(6, 60),
  // From 1,000 units on, bodies are kept in map order and followers skip updates.
  largeBattle: () => playBattle(7, 650, {}, 120),
  formations() {
    const { point, world, army, play } = stage(8);
    for (const formation of ["keep", "box", "line", "column"] as const)
      world.move(army(20), point(), { formation });
    world.approach(army(20), { ...point(), width: 3, height: 2 });
    world.move(army(20), point(), { range: 3 });
    return play();
  },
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
