import { expect, test } from "vitest";
import { loadScenario, matchesLength } from "../../server/maps/scenario.js";
import { save } from "./support.js";

const ROW = "3\tmaps/a.map\t8\t4\t0\t1\t2\t3\t2.83";
const read = (text: string) => loadScenario(save({ "a.scen": text }));

test.each([
  `version 1\n${ROW}\n\n`,
  `\ufeffVersion 1.0\r\n${ROW.replaceAll("\t", " ")}`,
  `My queries\n${ROW.replaceAll("\t", ",")}`,
  `2024 results\n${ROW.replaceAll("\t", ";").replace("2.83", "2,83")}`,
  `version 1\n${ROW.replace("maps/", "my maps, old, new/")}`,
])("reads %j", async (text) => {
  expect(await read(text)).toEqual([
    {
      line: 2,
      bucket: 3,
      mapSize: { width: 8, height: 4 },
      start: { x: 0, y: 1 },
      goal: { x: 2, y: 3 },
      length: 2.83,
    },
  ]);
});

test.each([
  [`version 1\n${ROW.slice(0, -5)}`, "a.scen: line 2: the row has 8 of its 9 columns"],
  [
    `version 1\n${ROW}\n${ROW.replace("2.83", "far")}`,
    'a.scen: line 3: the length must be a number from 0 up, not "far"',
  ],
  [`version 1\n${ROW.replace("3", "x")}\n${ROW}`, "a.scen: line 2: the bucket must be a whole number"],
  ["version 1\n", "a.scen: no scenario rows"],
])("refuses %j", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("lengths match within their rounding, and no further", () => {
  expect([2.828, 2.82, Infinity].map((cost) => matchesLength(cost, 2.83))).toEqual([true, false, false]);
});
