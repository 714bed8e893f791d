import { expect, test, vi } from "vitest";
import { Grid, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { block } from "../simulation/scenes.js";
import { battle } from "../support/battle.js";
import { LATE_TICKS } from "../support/late-pool.js";
import { between, openWorld, scene } from "../support/scene.js";
import { WatchedWorld } from "../support/watched-world.js";

test("a follower that leaves its post for a target round a corner sets off for that, not for the post", () => {
  const { watched, world, ids, at } = scene("A.u....... / #########. / B.........", { A: {}, B: {}, u: {} });
  world.follow(ids.u, ids.A[0]);
  watched.run(40);
  expect(world.plan(ids.u[0]).waiting).toBe("in range");
  world.follow(ids.u, ids.B[0]);
  world.step();
  expect(world.route(ids.u[0]).points.at(-1)).toEqual(at.B[0]);
});

test("followers of a unit that stands come to rest soon, from any side", () => {
  for (let seed = 90; seed <= 125; seed++) {
    const random = seededRandom(seed);
    const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
    const { watched, world } = openWorld(30, 30);
    const count = pick(4, 5, 6, 8, 12);
    const range = pick(undefined, undefined, 1.2, 1.5);
    const team = pick(undefined, "red", "blue");
    const target = watched.spawn({ x: 15.5, y: 15.5, team: team && "red" });
    world.follow(watched.spawnMany(count, { x: random() * 30, y: random() * 30, team }), target, { range });
    watched.run(220);
    expect(watched.lastMovedAt, `seed ${seed}`).toBeLessThan(190);
  }
});

/** Plays a fight to its end, and returns how often units turned about while nobody in it died. */
function fightAtDoor(width: number, y: number) {
  const watched = new WatchedWorld(Grid.from(40, 22, (x, y) => x === 20 && (y < 10 || y >= 10 + width)));
  const { world } = watched;
  const red = watched.spawnMany(14, { x: 27, y, team: "red" });
  const swords = watched.spawnMany(10, { x: 14, y, team: "blue" });
  const bows = watched.spawnMany(10, { x: 8, y, team: "blue" });
  const targets = new Map<number, number>();
  function fight(seconds: number, eachHalfSecond: () => unknown) {
    for (let round = 0; round < 2 * seconds; round++) {
      for (const id of world.unitIds()) {
        const [target] = world.unitsWithin(world.unit(id), 50, { enemiesOf: id });
        if (target && target !== targets.get(id))
          world.follow([id], target, bows.includes(id) ? { range: 5, lineOfSight: true } : { range: 1.2 });
        targets.set(id, target);
      }
      watched.run(10);
      eachHalfSecond();
    }
  }
  const deathElsewhere = () => world.despawn(world.spawn({ x: 38, y: 1, team: "red" }));
  fight(12, deathElsewhere);
  const reversals = watched.reversals();

  fight(20, () => {
    const victim = red.find(
      (id) => world.has(id) && swords.some((sword) => between(watched, sword, id) <= 1.2),
    );
    if (victim) world.despawn(victim);
  });
  expect(red.filter((id) => world.has(id))).toEqual([]);
  return reversals;
}

test.each([1, 2, 3])(
  "armies that meet in a door %i wide queue quietly, and close in as the front dies",
  (width) => {
    // One fight's count varies threefold with where its armies start.
    const counts = [10.5, 10.75, 11, 11.25].map((y) => fightAtDoor(width, y));
    expect(counts.reduce((sum, count) => sum + count) / counts.length).toBeLessThan(250);
  },
);

test("a follower takes a second door to a target round the corner of a held one", () => {
  const watched = new WatchedWorld(Grid.from(50, 30, (x, y) => x === 25 && y !== 10 && y !== 19));
  watched.spawn({ x: 25.5, y: 10.5, team: "red" });
  const target = watched.spawn({ x: 26.5, y: 8, team: "red" });
  const id = watched.spawn({ x: 15, y: 10, team: "blue" });
  watched.world.follow([id], target, { range: 1.2 });
  watched.run(200);
  expect(between(watched, id, target)).toBeLessThanOrEqual(1.2);
});

test("many followers take turns at their long lines of sight, and each notices when it is cut", () => {
  const world = new World(new Grid(520, 50));
  const target = world.spawn({ x: 515, y: 25 });
  const ids = Array.from({ length: 1000 }, (_, index) =>
    world.spawn({ x: 0.5 + (index % 20), y: 0.5 + Math.floor(index / 20) }),
  );
  // A line that is still clear changes nothing, so only the work shows that it was checked.
  const joins = vi.spyOn(Reflect.get(world, "parts").lineOfSight, "joins");
  world.follow(ids, target, { range: 1000, lineOfSight: true });
  for (let tick = 0; tick < 20; tick++) world.step();
  expect(joins.mock.calls.length).toBeGreaterThanOrEqual(ids.length);
  expect(joins.mock.calls.length / 20).toBeLessThan(500);
  joins.mockRestore();
  const walkers = () => ids.filter((id) => world.route(id).points.length > 0);
  expect(walkers()).toEqual([]);
  world.grid.edit({ x: 512, y: 20, height: 10, blocked: true });
  for (let tick = 0; tick < 30; tick++) world.step();
  expect(walkers()).toEqual(ids);
});

test("two packed armies fan out as they charge, so that most are soon in range", () => {
  const { watched, world } = openWorld(90, 90);
  const ids = [36, 54].flatMap((x) => watched.spawnMany(30, { x, y: 45, team: `team ${x}` }));
  const { nearestEnemy, retarget } = battle(watched, ids, 1.5);
  const inRange = () => ids.filter((id) => between(watched, id, nearestEnemy(id)) <= 1.5).length;
  for (let sinceContact = 0; sinceContact <= 60; watched.step()) {
    if (world.tick % 5 === 0) retarget();
    if (sinceContact > 0 || inRange() > 0) sinceContact++;
  }
  expect(inRange()).toBeGreaterThanOrEqual(48);
});

test.each([
  { ring: 3, range: undefined, count: 1 },
  { ring: 3, range: undefined, count: 6 },
  { ring: 6, range: 4, count: 6 },
  { ring: 3, range: undefined, count: 6, tileLocked: true },
])(
  "followers wait by the ring that keeps them from their target: %o",
  ({ ring, range, count, tileLocked }) => {
    const { watched, world } = openWorld(60, 40, { tileLocked });
    const target = watched.spawn({ x: 40.5, y: 20.5 });
    const angles = Array.from({ length: 7 * ring }, (_, index) => (2 * Math.PI * index) / (7 * ring));
    const guards = angles.map((angle) => ({
      x: 40.5 + ring * Math.cos(angle),
      y: 20.5 + ring * Math.sin(angle),
    }));
    world.hold([...guards, ...block(31, 18, 1, 5)].map((spot) => watched.spawn(spot)));
    const pack = watched.spawnMany(count, { x: 10.5, y: 20.5 });
    world.follow(pack, target, { range });
    watched.run(400);
    for (const id of pack) expect(between(watched, id, target)).toBeLessThan(ring + 3);
    expect(watched.lastMovedAt).toBeLessThan(340);
  },
);

test.each([8, 30, 70])(
  "a follower that waits at a held door soon sees one %i cells away come free",
  (away) => {
    const watched = new WatchedWorld(Grid.from(60, 90, (x, y) => x === 38 && y !== 5 && y !== 5 + away));
    const { world } = watched;
    const guards = [5.5, 5.5 + away].map((y) => watched.spawn({ x: 38.5, y }));
    world.hold(guards);
    const [id, target] = [20.5, 40.5].map((x) => watched.spawn({ x, y: 5.5 }));
    world.follow([id], target);
    watched.run(400);
    world.despawn(guards[1]);
    watched.run(40 + LATE_TICKS);
    expect(world.unit(id).y).toBeGreaterThan(7);
    watched.run(10 * away + 40);
    expect(world.plan(id).waiting).toBe("in range");
  },
);
