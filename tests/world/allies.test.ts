import { describe, expect, test } from "vitest";
import { World } from "../../server/index.js";
import { scene } from "../support/scene.js";

const kinds = { r: { team: "red" }, b: { team: "blue" }, g: { team: "green" } };

test("allies are no enemies; that is mutual, not transitive, saved, and can end", () => {
  const { world, ids } = scene("r.b.g", kinds);
  const enemies = (of: World) =>
    ["r", "b", "g"].map((name) => of.unitsWithin({ x: 0, y: 0 }, 9, { enemiesOf: ids[name][0] }));
  world.ally("red", "blue");
  world.ally("green", "blue");
  for (const each of [world, World.restore(world.save())]) {
    expect(enemies(each)).toEqual([ids.g, [], ids.r]);
    expect(each.allies("blue")).toEqual(["red", "green"]);
  }
  world.ally("blue", "red", false);
  expect(enemies(world)).toEqual([[...ids.b, ...ids.g], ids.r, ids.r]);
  expect(() => world.ally("red", "red")).toThrow("its own ally");
  expect(() => world.ally("red", "")).toThrow("name of a team");
});

describe.each([false, true])("with tileLocked: %s", (tileLocked) => {
  test("an ally makes way in a corridor", () => {
    const { watched, world, ids, at } = scene("#####.## / r..b...G / ########", kinds, { tileLocked });
    world.move(ids.r, at.G[0]);
    watched.run(40);
    expect(world.unit(ids.r[0]).x).toBeLessThan(3);
    world.ally("red", "blue");
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test.each([false, true])(
    "a gate lets an ally by, and no ally's ally; it has one of its own: %s",
    (hasGate) => {
      const { watched, world, ids, at } = scene("b..#... / ...d..G / g..#... / ..o#...", kinds, {
        tileLocked,
      });
      world.place(at.d[0], { team: "red", gate: true });
      if (hasGate) world.place(at.o[0], { team: "blue", gate: true });
      world.ally("green", "blue");
      world.move([...ids.b, ...ids.g], at.G[0], { partial: true });
      watched.step();
      world.ally("red", "blue");
      watched.runUntilOutcomes(2);
      expect([ids.b, ids.g].map(([id]) => world.unit(id).x > 4)).toEqual([true, false]);

      world.move(ids.b, at.d[0]);
      expect(watched.runUntilOutcomes(3)[2]).toBe("arrived");
      world.ally("red", "blue", false);
      watched.excused.add(ids.b[0]);
      watched.step();
      expect(Math.floor(world.unit(ids.b[0]).x)).not.toBe(3);
    },
  );
});

test("a gate that is built later is open to allies", () => {
  const { watched, world, ids, at } = scene("b.d.G", kinds);
  world.ally("red", "blue");
  const { id } = world.place(at.d[0], { team: "red", gate: true });
  world.move(ids.b, at.G[0]);
  expect([id, ...watched.runUntilOutcomes(1)]).toEqual([1, "arrived"]);
});
