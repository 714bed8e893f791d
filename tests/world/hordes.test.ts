import { expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { battle, spawnArmies } from "../support/battle.js";
import { ManualPool } from "../support/manual-pool.js";
import { between, openWorld } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";

/** Long walls with a gap at alternate ends, so that a chaser seldom sees its target. */
const slalom = () => Grid.from(120, 60, (x, y) => x % 20 === 10 && (x % 40 === 10 ? y > 8 : y < 52));

test("chasers that are ordered one by one share their searches, and catch their target", () => {
  const pool = new ManualPool();
  const watched = new WatchedWorld(slalom(), { pool });
  const { world } = watched;
  const runner = watched.spawn({ x: 60, y: 30, speed: 3 });
  world.move([runner], { x: 117, y: 30 });
  const ids: number[] = [];
  for (let tick = 0; tick < 2400; tick++) {
    if (tick < 100) ids.push(watched.spawn({ x: 2 + (tick % 7), y: 2 + ((tick * 13) % 56) }));
    if (tick < 100) world.follow([ids[tick]], runner);
    pool.deliverAll();
    watched.step();
    if (tick === 110) expect(ids.filter((id) => world.route(id).points.length === 0)).toEqual([]);
    if (tick === 400) expect(pool.submitted).toBeLessThan(80);
  }
  expect(Math.max(...ids.map((id) => between(watched, id, runner)))).toBeLessThan(15);
});

test("units with orders of their own to one goal search once when a wall cuts their way, but not with another owner's", () => {
  const pool = new ManualPool();
  const world = new World(new Grid(60, 30), { pool });
  for (const [index, start] of block(2, 10, 4, 10).entries())
    world.move([world.spawn({ ...start, owner: `player ${index % 2}` })], { x: 55, y: 15 });
  pool.deliverAll();
  world.step();
  world.grid.edit({ x: 30, y: 2, height: 28, blocked: true });
  world.step();
  expect(pool.waiting.map(({ job }) => [job.player, job.query.starts.length]).sort()).toEqual([
    ["player 0", 20],
    ["player 1", 20],
  ]);
});

test("deep armies queue behind their fronts without a crush, and close up as those fall", () => {
  const { watched, world } = openWorld(90, 24);
  const ids = spawnArmies(watched, [block(8, 0, 28, 19, 1.25), block(48, 0, 28, 19, 1.25)]);
  const { nearestEnemy, retarget } = battle(watched, ids, 1.5);
  const play = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++, watched.step()) if (tick % 10 === 0) retarget();
  };
  const fighters = () => ids.filter((id) => between(watched, id, nearestEnemy(id)) <= 1.5);
  play(300);
  const overlaps = ids.map((id) => 0.8 - between(watched, id, world.unitsWithin(world.unit(id), 9)[1]));
  expect(overlaps.reduce((sum, overlap) => sum + Math.max(0, overlap), 0) / ids.length).toBeLessThan(0.08);
  expect(fighters().length).toBeGreaterThan(50);
  for (const id of fighters()) world.despawn(ids.splice(ids.indexOf(id), 1)[0]);
  play(60);
  expect(fighters().length).toBeGreaterThan(40);
});

/** Two armies that have met in a pass, and a squad at the back of the first that is after one of the second. */
function fightInPass(bystanders = 0) {
  const isWall = (x: number, y: number) => y === 40 || (x > 15 && x < 75 && y < 40 && (y < 14 || y > 25));
  const watched = new WatchedWorld(Grid.from(100, 120, isWall));
  const { world } = watched;
  const ids = spawnArmies(watched, [block(32, 14, 14, 12), block(54, 14, 14, 12)]);
  for (const start of block(2, 43, 40, bystanders / 40, 2))
    world.follow([world.spawn({ ...start, collides: false })], world.spawn({ ...start, collides: false }));
  const boss = world.spawn({ x: 50.5, y: 20, team: "team 1" });
  const squad = block(30, 14, 2, 12).map((start) => world.spawn({ ...start, team: "team 0" }));
  world.hold([boss]);
  world.follow(squad, boss, { range: 1.5 });
  const { retarget } = battle(watched, ids, 1.5);
  for (let tick = 0; tick < 100; tick++, world.step()) if (tick % 10 === 0) retarget();
  return { world, boss, squad };
}

test.each([0, 1000])("a queue turns round with its target, among %i other followers", (bystanders) => {
  const { world, boss, squad } = fightInPass(bystanders);
  const before = squad.map((id) => world.unit(id).x);
  world.teleport(boss, { x: 5, y: 20 });
  for (let tick = 0; tick < 80; tick++) world.step();
  expect(squad.filter((id, index) => world.unit(id).x > before[index] - 2)).toEqual([]);
});

test("a move gets through its own army's queue", () => {
  const { world } = fightInPass();
  const hero = world.spawn({ x: 25, y: 20, team: "team 0" });
  world.move([hero], { x: 46, y: 20 });
  const outcomes = Array.from({ length: 900 }, () => world.step()).flat();
  expect(outcomes.filter(({ unit }) => unit === hero).at(-1)?.outcome).toBe("arrived");
});

test("followers with no room on their side of a wall take posts beyond it", () => {
  const watched = new WatchedWorld(Grid.from(30, 20, (x, y) => (x === 15 && y < 12) || (x > 17 && y < 6)));
  const target = watched.spawn({ x: 16.5, y: 0.5 });
  watched.world.hold([target]);
  const ids = block(16, 1, 2, 5).map((start) => watched.spawn(start));
  watched.world.follow(ids, target, { range: 2.9 });
  for (let tick = 0; tick < 600; tick++) watched.step();
  expect(ids.filter((id) => watched.world.unit(id).x < 15).length).toBeGreaterThan(1);
});

test.each([
  ["in the open", () => false],
  ["among walls", (x: number, y: number) => x % 9 === 4 && y % 7 < 5],
])("a spawn inside a crowd takes the same spot whether or not others came in that tick, %s", (_, isWall) => {
  const middle = { x: 30.2, y: 30.7 };
  const spots = [false, true].map((restores) => {
    let world = new World(Grid.from(60, 60, isWall));
    return Array.from({ length: 400 }, (_, count) => {
      if (count % 50 === 49) world.despawn(count - 30);
      if (restores && count % 25 === 0) world = World.restore(world.save());
      const { x, y } = world.unit(world.spawn(middle));
      return { x, y };
    });
  });
  expect(spots[1]).toEqual(spots[0]);
});

test("a spawn inside a crowd finds a hole in it before its edge", () => {
  const world = new World(new Grid(80, 80));
  const hole = { x: 52.5, y: 31.5 };
  for (const start of block(10, 10, 60, 60)) if (apart(start, hole) > 0) world.spawn(start);
  expect(world.unit(world.spawn({ x: 40.5, y: 40.5 }))).toMatchObject(hole);
});

test("an owner's units are listed oldest first through gifts, deaths and a save", () => {
  const world = new World(new Grid(9, 9));
  const [a, b, c, d] = ["ann", "bo", "ann", "ann"].map((owner) => world.spawn({ x: 4, y: 4, owner }));
  world.despawn(a);
  world.setUnit(b, { owner: "ann" });
  for (const each of [world, World.restore(world.save())])
    expect([each.unitIds("ann"), each.unitIds("bo")]).toEqual([[b, c, d], []]);
});
