// The games' rules, stepped without a clock or a socket.
import { join } from "node:path";
import { Grid, loadMap, World } from "gridmarch";
import { expect, test, vi } from "vitest";
import { Monster } from "../../examples/rpg/monster.js";
import { Army } from "../../examples/skirmish/army.js";
import { TROOPS } from "../../examples/skirmish/rules.js";
import { State } from "../../examples/skirmish/state.js";
import { Town } from "../../examples/skirmish/town.js";
import { seededRandom } from "../../shared/random.js";
import { PROJECT_ROOT } from "../support/server.js";

test("a monster wanders, chases, flees when hurt, and heals at home", async () => {
  vi.spyOn(Math, "random").mockImplementation(seededRandom(1));
  const world = new World(new Grid(30, 9));
  const home = { x: 15.5, y: 4.5 };
  const id = world.spawn({ ...home, team: "monsters", data: { kind: "slime", health: 8 } });
  const monster = new Monster(world, id, home);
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

test("workers mine and build, and an army breaks the gate, the guard and the hall", async () => {
  const legend = { T: { blocked: true }, R: { blocked: true } };
  const world = new World(
    (await loadMap(join(PROJECT_ROOT, "examples/skirmish/field.txt"), { legend })).grid,
  );
  const state = new State({ gold: 30, winner: "" });
  const town = new Town(world, state);
  const army = new Army(world, town);
  const enlist = (kind: keyof typeof TROOPS, team: string, x: number) =>
    world.spawn({ x, y: 13, team, owner: team, data: { kind, health: TROOPS[kind].health } });
  expect(world.structures()).toHaveLength(5);
  const refusals: string[] = [];
  town.build(enlist("worker", "blue", 6), "gate", { x: 11, y: 10 }, (reason) => refusals.push(reason));
  town.build(enlist("worker", "blue", 6), "barracks", { x: 7, y: 17 }, (reason) => refusals.push(reason));
  town.build(enlist("worker", "blue", 6), "gate", { x: 31, y: 17 }, (reason) => refusals.push(reason));
  enlist("soldier", "red", 32);
  const fighters = Array.from({ length: 8 }, (_, index) =>
    enlist(index < 5 ? "soldier" : "archer", "blue", 7),
  );

  while (town.sitesOf("hall", "red").length > 0 && world.tick < 2000) {
    if (world.tick === 100) army.attackMove(fighters, { x: 33, y: 11 }, "box");
    for (const outcome of world.step()) town.onOutcome(outcome);
    army.fight();
  }
  expect([town.sitesOf("hall", "red"), world.unitIds("red")]).toEqual([[], []]);
  expect([town.sitesOf("gate", "blue").length, refusals]).toEqual([
    1,
    ["there is not enough gold", "there is no way there"],
  ]);
  expect(state.gold).toBeGreaterThan(50);
});
