// The games' rules, stepped without a clock or a socket.
import { join } from "node:path";
import { loadMap, World } from "gridmarch";
import { expect, test } from "vitest";
import { Army } from "../../examples/skirmish/army.js";
import { TROOPS } from "../../examples/skirmish/rules.js";
import { State } from "../../examples/skirmish/state.js";
import { Town } from "../../examples/skirmish/town.js";
import { PROJECT_ROOT } from "../support/server.js";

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
