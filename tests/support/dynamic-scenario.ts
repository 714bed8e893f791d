import { readFileSync } from "node:fs";
import type { Point } from "../../shared/space.js";
import { dataPath } from "./data.js";

export type Command =
  { cells: (Point & { blocked: boolean })[] } | { start: Point; goal: Point; length: number };

export interface DynamicScenario {
  width: number;
  height: number;
  commands: Command[];
}

/** The Grid-based Path Planning Competition's scenario: pastes and queries on a grid that starts open. */
export function readDynamicScenario(): DynamicScenario {
  const read = (extension: string) => readFileSync(dataPath("dynamic", `dao_arena2.${extension}`), "utf8");
  const patches = [...read("patch").matchAll(/^map\s+([.@\sTGSOW]+)/gm)].map(([, rows]) =>
    rows.trim().split(/\s+/),
  );
  const scenario = read("scen");
  const commands = [...scenario.matchAll(/^([PQ]) \d+ (.*)/gm)].map(([, kind, rest]): Command => {
    const numbers = rest.trim().split(" ").map(Number);
    if (kind === "Q") {
      const [x, y, goalX, goalY, length] = numbers;
      return { start: { x, y }, goal: { x: goalX, y: goalY }, length: length < 0 ? Infinity : length };
    }
    const [patch, left, top] = numbers;
    return {
      cells: patches[patch].flatMap((row, y) =>
        [...row].map((symbol, x) => ({ x: left + x, y: top + y, blocked: !".GS".includes(symbol) })),
      ),
    };
  });
  const side = (name: string) => Number(scenario.match(`${name} (\\d+)`)?.[1]);
  return { width: side("width"), height: side("height"), commands };
}
