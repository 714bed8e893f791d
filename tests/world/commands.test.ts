import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { PHASE_NAMES, PhaseTimer } from "../../server/world/step/phases.js";
import { Game, seeds } from "../saves/game.js";

describe("an army's order that is given over several ticks", () => {
  const fill = (world: World, unit = {}) =>
    Array.from({ length: 5200 }, (_, index) =>
      world.spawn({ x: index % 80, y: Math.floor(index / 80), ...unit }),
    );

  function army() {
    const world = new World(new Grid(128, 128));
    const ids = fill(world);
    const tape = world.record();
    const order = world.move(ids, { x: 100, y: 100 }, { overTicks: true });
    const moving = () => ids.filter((id) => world.has(id) && world.unit(id).activity === "move").length;
    return { world, ids, tape, order, moving };
  }

  test("keeps one number, tells a unit that goes meanwhile, and replays exactly", () => {
    const { world, ids, tape, order, moving } = army();
    world.despawn(ids.at(-1));
    const steps = [0, 1, 2].map(() => ({ outcomes: world.step(), started: world.started, moving: moving() }));
    expect(steps.map(({ moving }) => moving)).toEqual([1734, 3468, 5199]);
    expect(new Set(steps.flatMap(({ started }) => started.map(({ order }) => order)))).toEqual(
      new Set([order]),
    );
    expect(steps.flatMap(({ outcomes }) => outcomes)).toEqual([
      { unit: ids.at(-1), order, outcome: "cancelled" },
    ]);

    world.hold(ids, { overTicks: true });
    world.save();
    world.step();
    const replay = World.replay(tape.stop());
    while (replay.step());
    expect([replay.matches, replay.world.hash()]).toEqual([true, world.hash()]);
  });

  test("that is a chase under fog goes on when those that had it first are stopped", () => {
    const world = new World(new Grid(128, 128), { visibility: { fog: true, walls: false, asksHost: false } });
    const ids = fill(world, { owner: "ann" });
    const prey = world.spawn({ x: 40, y: 68 });
    while (world.tick < 19) world.step();
    world.follow(ids, prey, { onBehalfOf: { owner: "ann", team: undefined }, overTicks: true });
    world.stop(ids.slice(0, 1734));
    expect([0, 1, 2, 3].flatMap(() => world.step())).toHaveLength(1734);
  });

  test("counts in the hash while it waits", () => {
    const hashes = [1, 2].map((leftOut) => {
      const world = new World(new Grid(128, 128));
      const ids = fill(world);
      world.hold(ids.toSpliced(-leftOut, 1), { overTicks: true });
      return world.hash();
    });
    expect(hashes[0]).not.toBe(hashes[1]);
  });
});

test.each(seeds(4))(
  "events come only between steps, and name every unit that came, went or moved, seed %i",
  (seed) => {
    const game = new Game(seed);
    const { world } = game;
    const places = new Map();
    const idOf = new Map();
    let [phases, reads] = [0, 0];
    world.phaseTimer = new PhaseTimer(() => phases++);
    world.listen({
      isTickLate: () => false,
      read({ spawned, despawned }, { count, handle, motion }) {
        reads++;
        expect(phases % (2 * PHASE_NAMES.length)).toBe(0);
        for (const { id, handle } of spawned) {
          idOf.set(handle, id);
          places.set(id, [world.unit(id).x, world.unit(id).y]);
        }
        for (let index = 0; index < count; index++)
          places.set(idOf.get(handle[index]), [motion[4 * index], motion[4 * index + 1]]);
        for (const id of despawned) places.delete(id);
      },
    });
    for (let tick = 0; tick < 150; tick++) {
      game.tell();
      world.step();
      expect(places).toEqual(
        new Map(world.unitIds().map((id) => [id, [world.unit(id).x, world.unit(id).y]])),
      );
    }
    expect(reads).toBeGreaterThan(150);
    expect(world.phaseTimer.take()).toEqual(Object.fromEntries(PHASE_NAMES.map((phase) => [phase, 150])));
  },
);
