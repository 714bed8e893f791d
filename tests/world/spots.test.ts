import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { LatePool } from "../support/late-pool.js";
import { all, openWorld } from "../support/scene.js";
import { rectOf, TURNS, turnedScene } from "./variations.js";

describe("approach", () => {
  const CORNER = "u..... / .c#... / .#B... / ...... / ......";

  test.each([{}, { directions: 4 as const }, { tileLocked: true }])(
    "walks round a sealed corner, with %o",
    (options) => {
      for (const turn of TURNS) {
        const pool = turn % 3 ? new LatePool(turn) : undefined;
        const { watched, world, grid, ids, at } = turnedScene(turn, CORNER, { u: {} }, { ...options, pool });
        world.place(rectOf(at.B));
        world.approach(ids.u, rectOf(at.B), { range: turn % 2 ? 0.25 : 0.6 });
        expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
        const { x, y } = world.unit(ids.u[0]);
        expect(grid.cellAt(x, y)).not.toBe(grid.cellAt(at.c[0].x, at.c[0].y));
      }
    },
  );

  test("with a range that reaches over walls, stops at a sealed corner", () => {
    const { watched, world, ids, at } = turnedScene(0, "u.# / ..# / ##B", { u: {} });
    world.approach(ids.u, rectOf(at.B), { range: 1.2 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test.each([
    { radius: 0.4, range: 0.25 },
    { radius: 0.4, range: 0 },
    { radius: 0.2, range: 2 },
    { radius: 0.9, range: 0.25 },
    { radius: 0.4, range: 0.25, tileLocked: true },
  ])("leaves an unbuilt site free to be built on, with %o", ({ radius, range, tileLocked }) => {
    const site = { x: 12, y: 8, width: 3, height: 3 };
    for (let variant = 0; variant < 8; variant++) {
      const pool = variant & 1 ? new LatePool(variant) : undefined;
      const { watched, world } = openWorld(24, 20, { tileLocked, pool });
      const ids = watched.spawnMany(4, { x: variant & 2 ? 13.5 : 4, y: 9.5, radius });
      for (const some of variant & 4 ? [ids] : ids.map((id) => [id])) world.approach(some, site, { range });
      expect(watched.runUntilOutcomes(4, 8), `variant ${variant}`).toEqual(all(4, "arrived"));
      watched.run(20);
      expect(world.place(site).reason, `variant ${variant}`).toBeUndefined();
    }
  });
});

describe("a spawn in a wall", () => {
  const POCKET = "####...... / #pp#...... / #ppS...... / #pp#...... / ####......";
  const pocketed = (turn: number, tileLocked: boolean) => {
    const stage = turnedScene(turn, POCKET, {}, { tileLocked });
    stage.grid.edit({ ...rectOf(stage.at.S), blocked: true });
    const isInPocket = (id: number) => {
      const { x, y } = stage.world.unit(id);
      return stage.at.p.some((cell) => Math.abs(cell.x - x) <= 0.5 && Math.abs(cell.y - y) <= 0.5);
    };
    return { ...stage, isInPocket };
  };

  test.each([false, true])("takes open ground before a pocket that is as near: tiles %s", (tileLocked) => {
    for (const turn of TURNS) {
      const { world, at, isInPocket } = pocketed(turn, tileLocked);
      expect(Array.from({ length: 12 }, () => world.spawn(at.S[0])).filter(isInPocket)).toEqual([]);
    }
  });

  test("takes the pocket once the open ground is full", () => {
    const { world, at, isInPocket } = pocketed(0, true);
    expect(Array.from({ length: 36 }, () => world.spawn(at.S[0])).filter(isInPocket)).toHaveLength(6);
  });

  test("takes a closed room that is plainly nearer", () => {
    const world = new World(Grid.from(30, 9, (x) => x >= 3 && x < 9));
    expect(world.unit(world.spawn({ x: 3.5, y: 4.5 })).x).toBeLessThan(3);
  });
});
