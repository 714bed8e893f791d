import { expect, test } from "vitest";
import { Ground } from "../../client/steering/ground.js";
import { Grid } from "../../server/grid/grid.js";
import { AgentProfile } from "../../server/world/terrain/profile.js";
import { seededRandom } from "../../shared/random.js";
import { useServer } from "../room/harness.js";
import { randomFence } from "../search/reference.js";
import { distance, drivenGame, longestStep, slowGame } from "./driven-game.js";

useServer();

const at = (x: number, y: number) => ({ x, y });

test("the client works out the very steps that the server has, for every size", () => {
  const random = seededRandom(1);
  const grid = Grid.from(20, 20, () => random() < 0.02);
  for (let count = 0; count < 25; count++) randomFence(grid, (limit) => Math.floor(random() * limit));
  const map = { grid, structures: [], rules: { classes: {}, directions: 8 } };
  for (const size of [1, 2, 3, 4]) {
    const ground = new Ground(map as never, { radius: size / 2 } as never, []);
    const profile = new AgentProfile("", grid, size, false, undefined);
    // A cell that no step leaves or enters holds nobody who could tell.
    const cells = [...grid.steps.keys()].filter((cell) => profile.grid.stepsEitherWay[cell]);
    expect(cells.map((cell) => ground.stepsAt(cell % 20, Math.floor(cell / 20)))).toEqual(
      cells.map((cell) => profile.stepsIn(cell)),
    );
  }
});

test.each(["schema", "stream"])(
  "with the %s, fences come with the grid and follow its edits, in pixels",
  async (sync) => {
    const { nav, world, playUntil } = await drivenGame({ sync }, { client: { scale: 16 } });
    expect(nav.fences).toEqual([]);
    world.grid.fence(at(2, 1), at(1, 1), { oneWay: true });
    world.grid.fence(at(3, 3), at(3, 4), { transparent: true });
    await playUntil(() => nav.grid.version === world.grid.version);
    const rail = { from: at(48, 48), to: at(48, 64), oneWay: false, transparent: true };
    expect(nav.fences).toEqual([
      { from: at(32, 16), to: at(16, 16), oneWay: true, transparent: false },
      rail,
    ]);
    world.grid.unfence(at(1, 1), at(2, 1));
    await playUntil(() => nav.grid.version === world.grid.version);
    expect(nav.fences).toEqual([rail]);
  },
);

test.each([0.4, 0.8])(
  "a hero of radius %f is drawn over a one-way fence, and stopped at the next, with no correction",
  async (radius) => {
    const map = new Grid(16, 8);
    for (let y = 0; y < 8; y++) {
      map.fence(at(4, y), at(5, y), { oneWay: true });
      map.fence(at(9, y), at(10, y));
    }
    const { nav, world, play, spawn } = await slowGame({ map });
    const { id, unit, frames } = await spawn({ x: 2, y: 3.3, radius });
    for (const [x, end] of [
      [1, 10 - radius],
      [-1, 5 + radius],
    ]) {
      const first = frames.length;
      nav.steer(id, at(x, 0));
      await play(2400);
      expect(
        frames.slice(first).every((frame, index) => (frame.x - frames[first + index - 1].x) * x > -0.02),
      ).toBe(true);
      expect(unit.x).toBeCloseTo(end, 3);
    }
    expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
    expect(longestStep(frames)).toBeLessThan(0.15);
  },
);

test("a hero is drawn through an ally's gate at once, and maxCost counts in pixels", async () => {
  const { nav, world, play, playUntil, spawn } = await slowGame(
    { map: new Grid(12, 1) },
    { client: { scale: 10 } },
  );
  world.place(at(3, 0), { team: "red", gate: true });
  world.ally("red", "blue");
  const { id, unit } = await spawn({ x: 2.5, y: 0.5, team: "blue" });
  await playUntil(() => nav.alliances.length > 0 && nav.structures.length > 0);
  nav.steer(id, at(1, 0));
  await play(100);
  expect([unit.x > 28, world.unit(id).x]).toEqual([true, 2.5]);
  const outcomes = [];
  for (const maxCost of [30, 100]) {
    const count = outcomes.length;
    nav.move([id], at(115, 5), { maxCost }).then(([{ outcome }]) => outcomes.push(outcome));
    await playUntil(() => outcomes.length > count);
  }
  expect(outcomes).toEqual(["unreachable", "arrived"]);
});
