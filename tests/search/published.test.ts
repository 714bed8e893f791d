import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { loadMap } from "../../server/maps/load-map.js";
import { loadScenario, matchesLength } from "../../server/maps/scenario.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { dataPath } from "../support/data.js";
import { readDynamicScenario } from "../support/dynamic-scenario.js";
import { testNeedingData } from "../support/needs.js";

const test = testNeedingData();

test("matches every published length of the Moving AI scenarios", async () => {
  const maps = readdirSync(dataPath("movingai")).filter((name) => name.endsWith(".map"));
  expect(maps).not.toHaveLength(0);
  for (const name of maps) {
    const { grid } = await loadMap(dataPath("movingai", name));
    const finder = new Pathfinder(grid);
    const wrong = (await loadScenario(dataPath("movingai", `${name}.scen`)))
      .filter(({ start, goal }) => !grid.isBlocked(start.x, start.y) && !grid.isBlocked(goal.x, goal.y))
      .filter(({ start, goal, length }) => !matchesLength(finder.find(start, goal).cost, length));
    expect(wrong, name).toEqual([]);
  }
});

test("matches every published length of the dynamic scenario", () => {
  const { width, height, commands } = readDynamicScenario();
  const grid = new Grid(width, height);
  const finder = new Pathfinder(grid);
  let matched = 0;
  for (const command of commands) {
    if ("cells" in command) for (const cell of command.cells) grid.edit(cell);
    else if (matchesLength(finder.find(command.start, command.goal).cost, command.length)) matched++;
  }
  expect(matched).toBe(2000);
});
