import type { World } from "../../server/browser.js";
import { ManualPool } from "../support/manual-pool.js";
import { Game, misbehave } from "./game.js";

/** A game with every kind of order open when `midway` is called, which then goes on with an unreliable pool. */
export function playOnPool(midway = (_world: World) => {}) {
  const pool = new ManualPool();
  const game = new Game(2, pool as never, false);
  const { world } = game;
  const play = (ticks: number, before: () => unknown) => {
    for (let tick = 0; tick < ticks; tick++) {
      before();
      world.step();
    }
  };
  play(60, () => [game.tell(), pool.deliverAll()]);

  const ids = world.unitIds();
  world.grid.shape({ blur: 1 });
  world.grid.link(
    { x: 2, y: 2 },
    { x: 27, y: 21 },
    { cost: 3, oneWay: true, durationMs: 400, classes: ["wader"] },
  );
  for (const options of [{}, { team: "red", gate: true }])
    for (let x = 3; x < 28 && !world.place({ x, y: 12, width: 2, height: 1 }, options).id; x++);
  world.move(ids.slice(0, 4), { x: 25.5, y: 4.5 }, { formation: "line" });
  const beat = [4, 20].map((at) => ({ x: at, y: at }));
  world.patrol(ids.slice(0, 2), beat, { queue: true });
  world.approach([ids[4]], { x: 26, y: 20, width: 2, height: 2 }, { range: 1 });
  world.hold([ids[4]], { queue: true });
  world.follow([ids[5]], ids[0], { range: 3, lineOfSight: true });
  world.patrol([ids[6]], [{ x: 9, y: 9 }]);
  world.hold([ids[7]]);
  world.steer(ids[8], { x: 0.5, y: 0 });
  world.pause([ids[9]]);
  world.setUnit(ids[10], { data: { kind: 2, name: "Ünit" } });
  play(4, () => pool.deliverAll());
  world.move([999], { x: 1, y: 1 });

  midway(world);
  play(200, () => [game.tell(), misbehave(pool, game)]);
  return world.hash();
}
