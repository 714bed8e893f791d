// The RPG's rules, stepped without a clock or a socket.
import { Grid, World } from "gridmarch";
import { expect, test, vi } from "vitest";
import { Monster } from "../../examples/rpg/monster.js";
import { Realm } from "../../examples/rpg/realm.js";
import { seededRandom } from "../../shared/random.js";

test("a monster wanders, chases, flees when hurt, and heals at home", async () => {
  vi.spyOn(Math, "random").mockImplementation(seededRandom(1));
  const world = new World(new Grid(30, 9));
  const home = { x: 15.5, y: 4.5 };
  const id = world.spawn({ ...home, team: "monsters", data: { kind: "slime", health: 8, home } });
  const monster = new Monster(world, id);
  const away = ({ x, y }: typeof home) => Math.hypot(world.unit(id).x - x, world.unit(id).y - y);
  const until = async (condition: () => boolean) => {
    for (const end = world.tick + 1000; !condition(); await new Promise(setImmediate)) {
      expect(world.tick).toBeLessThan(end);
      world.step();
      monster.think();
    }
  };
  await until(() => away(home) > 0.5);

  const hero = world.spawn({ x: world.unit(id).x - 3, y: 4.5, team: "heroes" });
  await until(() => world.unit(id).data.mood === "chase" && away(world.unit(hero)) < 1.1);
  world.setUnit(id, { data: { health: 2 } });
  await until(() => world.unit(id).data.mood === "flee" && away(world.unit(hero)) > 5);
  world.despawn(hero);
  await until(() => world.unit(id).data.health === 8);
  expect(away(home)).toBeLessThan(1.1);
});

const SPAWNS = [
  { name: "hero", x: 4.5, y: 1.5 },
  { name: "slime", x: 5.5, y: 1.5 },
];

function play(realm: Realm, world: World, ticks: number) {
  for (let tick = 0; tick < ticks; tick++) {
    world.step();
    realm.play();
  }
}

test("nobody strikes through a fence", () => {
  const grid = new Grid(6, 2);
  for (const y of [0, 1]) grid.fence({ x: 4, y }, { x: 5, y });
  const world = new World(grid);
  const realm = new Realm(world, SPAWNS);
  realm.enter("ada");
  world.pause(world.unitIds());
  play(realm, world, 30);
  expect(world.unitIds().map((id) => world.unit(id).data.health)).toEqual([8, 30]);
  grid.unfence({ x: 4, y: 1 }, { x: 5, y: 1 });
  play(realm, world, 10);
  expect(world.unit(world.unitIds("monsters")[0]).data.health).toBe(6);
});

test("a hero that has left and a monster that was slain both come back after a restart", () => {
  const world = new World(new Grid(12, 3));
  const realm = new Realm(world, SPAWNS);
  const [slime] = world.unitIds();
  world.setUnit(slime, { data: { health: 1 } });
  world.pause([slime]);
  realm.enter("ada");
  play(realm, world, 10);
  world.teleport(world.unitIds("ada")[0], { x: 10.5, y: 2.5 });
  realm.leave("ada");
  expect(world.unitIds()).toEqual([]);

  const restored = World.restore(world.save());
  const later = new Realm(restored, SPAWNS, JSON.parse(JSON.stringify(realm.offstage)));
  expect(restored.unitIds()).toEqual([]);
  play(later, restored, 400);
  later.enter("ada");
  later.enter("ada");
  expect(restored.unitIds().map((id) => restored.unit(id))).toMatchObject([
    { x: 5.5, data: { kind: "slime", health: 8 } },
    { x: 10.5, y: 2.5, owner: "ada", data: { health: 29 } },
  ]);
  expect(later.offstage).toEqual({ absent: [], slain: [] });
});
