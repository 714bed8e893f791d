import { expect, test } from "vitest";
import { generateMap } from "../../server/maps/generate.js";
import { surveyMap } from "../../server/maps/survey.js";
import { cellsOf, walls } from "./support.js";

test("a seed always gives the same map, and another seed another", () => {
  const small = (seed: number) => walls(generateMap({ seed, width: 64, height: 64 }));
  expect(small(7)).toBe(small(7));
  expect(small(7)).not.toBe(small(8));
});

test.each([undefined, 0, 1, 3, 4])(
  "seed %s has every terrain, and 8 spawn points with room for 500 units",
  (seed) => {
    const map = generateMap({ seed });
    const { width, height, regions, terrain, spawns } = surveyMap(map);
    expect([width, height, regions, spawns.length]).toEqual([300, 300, 1, 8]);
    expect(Object.keys(terrain).sort()).toEqual([
      "forest",
      "grass",
      "road",
      "rock",
      "swamp",
      "wall",
      "water",
    ]);
    for (const spawn of spawns) {
      const isRoom = (x: number, y: number) =>
        Math.hypot(x - spawn.x, y - spawn.y) < 15 && !map.grid.isBlocked(x, y);
      expect(cellsOf(map.grid, isRoom).flat().filter(Boolean).length).toBeGreaterThan(690);
      const distances = spawns
        .filter((other) => other !== spawn)
        .map(({ x, y }) => Math.hypot(x - spawn.x, y - spawn.y));
      expect(Math.min(...distances)).toBeGreaterThan(70);
    }
  },
);

test.each([
  [32, 32],
  [33, 500],
  [400, 40],
  [100, 70],
  [160, 160],
])("every spawn point is reachable on %i×%i", (width, height) => {
  for (let seed = 0; seed < 8; seed++) {
    const { regions, spawns } = surveyMap(generateMap({ seed, width, height }));
    expect([regions, spawns.length >= 8, spawns.filter((spawn) => spawn.cutOff)]).toEqual([1, true, []]);
  }
});

test("roads are cheaper than grass, and grass than swamp, unless the shaping is overridden", () => {
  const meanPenalties = ({ grid } = generateMap()) =>
    ["road", "grass", "swamp"].map((kind) => {
      const penalties = cellsOf(grid, (x, y) =>
        grid.terrainAt(x, y) === kind ? [grid.penaltyAt(x, y)] : [],
      ).flat(2);
      return penalties.reduce((sum, penalty) => sum + penalty) / penalties.length;
    });
  const [road, grass, swamp] = meanPenalties();
  expect([road < grass, grass < swamp]).toEqual([true, true]);
  const shaping = { blur: 0, wallPenalty: 0, terrainPenalties: { swamp: 99 } };
  expect(meanPenalties(generateMap({ shaping }))).toEqual([0, 4, 99]);
});

test("a terrain penalty overrides the usual one in any letter case, and an unknown kind gives a warning", () => {
  const shaped = (terrainPenalties: Record<string, number>) =>
    generateMap({ width: 40, height: 40, shaping: { terrainPenalties } });
  const { grid, warnings } = shaped({ Grass: 90, lava: 5 });
  expect(grid.penalty).toEqual(shaped({ grass: 90 }).grid.penalty);
  expect(grid.penalty).not.toEqual(shaped({}).grid.penalty);
  expect(warnings).toEqual([expect.stringContaining('no cell has the terrain "lava"')]);
});
