import { expect } from "vitest";
import { loadMap } from "../../server/index.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { mixedMarch } from "./marches.js";

const SEEDS = Number(process.env.GRIDMARCH_SEEDS ?? 100);

testNeedingData()(
  "mixed marches over den312d with links all end, and arrive where they can",
  async () => {
    const { grid } = await loadMap(dataPath("movingai/den312d.map"));
    const faults: string[] = [];
    for (let seed = 1; seed <= SEEDS; seed++) faults.push(...(await mixedMarch(grid, seed)));
    expect(faults).toEqual([]);
  },
  600 * SEEDS,
);
