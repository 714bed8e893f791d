import fc from "fast-check";
import { expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { steerStep } from "../../shared/steer.js";
import { draw } from "../support/draw.js";
import { wallGap } from "./wall-gap.js";

const STRIDE = 0.25;
const EAST = { x: 1, y: 0 };
const STAND = { x: 0, y: 0 };
const DOOR = `
  ...#...
  ...#...
  .......
  ...#...
  ...#...`;

function groundOf({ steps, width }, rules = {}) {
  return { inset: 0, directions: 8, tileLocked: false, stepsAt: (x, y) => steps[y * width + x], ...rules };
}

/** Holds each direction for its number of ticks, and gives the place after each tick. */
function play(picture, start, moves, rules = {}) {
  const ground = groundOf(draw(picture).grid, rules);
  const body = { radius: 0.4, headingX: 1, headingY: 0, ...start };
  return moves.flatMap(([direction, ticks]) =>
    Array.from({ length: ticks }, () => {
      steerStep(ground, body, direction, STRIDE);
      return { x: body.x, y: body.y };
    }),
  );
}

const near = (x, y) => ({ x: expect.closeTo(x, 6), y: expect.closeTo(y, 6) });

test("the vector's length sets the speed, up to 1", () => {
  const after = (direction) => play(DOOR, { x: 0.5, y: 0.5 }, [[direction, 4]]).at(-1);
  expect(after({ x: 0.5, y: 0 })).toEqual(near(1, 0.5));
  expect(after({ x: 30, y: 40 })).toEqual(near(1.1, 1.3));
  expect(after(STAND)).toEqual({ x: 0.5, y: 0.5 });
});

test("a unit slides along a wall that it meets at a slant", () => {
  const path = play("..#/..#/..#/..#", { x: 1.5, y: 0.5 }, [[{ x: 0.8, y: 0.6 }, 10]]);
  expect(path.at(-1)).toEqual(near(1.6, 2));
});

test.each([1.65, 1.9, 2, 2.1, 2.5, 2.9, 3, 3.35])(
  "a unit at y = %s slips round the corner of a door",
  (y) => {
    for (const directions of [4, 8])
      expect(play(DOOR, { x: 2.5, y }, [[EAST, 12]], { directions }).at(-1).x).toBeGreaterThan(4.4);
  },
);

test("a unit that faces the middle of a wall stays there", () => {
  expect(play(DOOR, { x: 2.5, y: 1.5 }, [[EAST, 12]]).at(-1)).toEqual(near(2.6, 1.5));
});

test("a unit that runs dead at a corner gets round it", () => {
  const { x, y } = play("..../..../..#./....", { x: 0.5, y: 0.5 }, [[{ x: 1, y: 1 }, 40]]).at(-1);
  expect({ x, y }).toEqual(near(3.6, 3.6));
});

test("with four directions a diagonal goes along one axis, and along the other at a wall", () => {
  const path = play(".../...", { x: 0.5, y: 0.5 }, [[{ x: 1, y: 1 }, 20]], { directions: 4 });
  for (const [tick, { x, y }] of path.slice(1).entries())
    expect(Math.min(Math.abs(x - path[tick].x), Math.abs(y - path[tick].y))).toBeCloseTo(0, 9);
  expect(path.at(-1)).toEqual(near(2.6, 1.6));
});

test("a tile-locked unit finishes its step before it stands or turns", () => {
  const rules = { tileLocked: true, directions: 4 };
  const after = (next) =>
    play(
      DOOR,
      { x: 0.5, y: 0.5 },
      [
        [EAST, 1],
        [next, 7],
      ],
      rules,
    );
  expect(after(STAND).at(-1)).toEqual({ x: 1.5, y: 0.5 });
  expect(after({ x: 0, y: 1 }).slice(3, 5)).toEqual([
    { x: 1.5, y: 0.5 },
    { x: 1.5, y: 0.75 },
  ]);
});

test("a tile-locked unit starts no step into a wall or a held cell", () => {
  const after = (rules) =>
    play(DOOR, { x: 0.5, y: 0.5 }, [[EAST, 20]], { tileLocked: true, ...rules }).at(-1);
  expect(after({})).toEqual({ x: 2.5, y: 0.5 });
  expect(after({ isTaken: (column) => column === 2 })).toEqual({ x: 1.5, y: 0.5 });
});

test("on any map a steered unit stays clear of walls, and never passes its stride", () => {
  const scenes = fc.record({
    seed: fc.integer(),
    radius: fc.constantFrom(0.1, 0.4, 0.5),
    stride: fc.constantFrom(0.05, 0.25, 1.3),
    directions: fc.constantFrom(4, 8),
    tileLocked: fc.boolean(),
  });
  const property = fc.property(scenes, ({ seed, radius, stride, ...rules }) => {
    const random = seededRandom(seed);
    const grid = new Grid(9, 9);
    for (let wall = 0; wall < 20; wall++)
      grid.edit({ x: (random() * 9) | 0, y: (random() * 9) | 0, blocked: true });
    grid.edit({ x: 4, y: 4, blocked: false });
    const ground = groundOf(grid, rules);
    const body = { x: 4.5, y: 4.5, radius, headingX: 1, headingY: 0 };
    let direction = STAND;
    let [longest, closest] = [0, 1];
    for (let tick = 0; tick < 200; tick++) {
      if (tick % 7 === 0)
        direction = { x: Math.round(4 * random() - 2) / 2, y: Math.round(4 * random() - 2) / 2 };
      const { x, y } = body;
      steerStep(ground, body, direction, stride);
      longest = Math.max(longest, Math.hypot(body.x - x, body.y - y));
      closest = Math.min(closest, wallGap(grid, body));
    }
    expect(longest).toBeLessThan(stride * 1.001);
    expect(closest).toBeGreaterThan(radius - 1e-6);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
