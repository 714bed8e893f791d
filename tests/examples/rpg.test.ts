import { Grid, World } from "gridmarch";
import { expect, test, vi } from "vitest";
import { Monster } from "../../examples/rpg/monster.js";
import { seededRandom } from "../../shared/random.js";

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
