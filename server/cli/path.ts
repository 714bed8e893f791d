import { Command, type ParseOptionsResult } from "commander";
import { MAX_COORDINATE, type Point } from "../../shared/space.js";
import { fittingGrid, MAX_SIZE } from "../grid/clearance.js";
import type { Grid } from "../grid/grid.js";
import { counted, quote } from "../maps/problems.js";
import { Pathfinder } from "../search/pathfinder.js";
import type { PathResult } from "../search/results.js";
import { anyNumber, wholeNumber } from "./flags.js";
import { addMapOptions, drawMap, type MapFlags, openMap, parsePngFile } from "./map-options.js";

interface Flags extends MapFlags {
  size: number;
  partial?: boolean;
  range?: number;
  json?: boolean;
  png?: string;
}

const UNREACHABLE = 1;

/** A point such as -1,4 would be taken for an option; with a space before it, it is not. */
class PointCommand extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    return super.parseOptions(args.map((text) => (/^-[\d.]+,/.test(text) ? ` ${text}` : text)));
  }
}

export const pathCommand = addMapOptions(
  new PointCommand("path")
    .description("find one path; the exit status is 1 if there is none")
    .argument("<map>", 'a map file, or "default" for the generated map')
    .argument("<start>", "a cell, as X,Y")
    .argument("<goal>", "a cell, as X,Y")
    .option(
      "--size <cells>",
      "the side of a square that must fit along the path",
      wholeNumber(1, MAX_SIZE),
      1,
    )
    .option("--partial", "if the goal cannot be reached, go as near as possible")
    .option("--range <cells>", "stop within this distance of the goal", anyNumber(0, MAX_COORDINATE))
    .option("--json", "print the result as JSON")
    .option("--png <file>", "draw the map and the route", parsePngFile),
).action(async (file: string, from: string, to: string, flags: Flags) => {
  const start = parsePoint("start", from);
  const goal = parsePoint("goal", to);
  const { size, partial, range } = flags;
  const map = await openMap(file, flags);

  const startedAt = performance.now();
  const result = new Pathfinder(map.grid).find(start, goal, { size, partial, range });
  const timeMs = Number((performance.now() - startedAt).toFixed(3));

  if (flags.png !== undefined) {
    await drawMap(file, flags.png, map, { start, goal, waypoints: result.waypoints });
  }
  if (flags.json) console.log(JSON.stringify({ ...result, timeMs }));
  else {
    const reason = result.status === "found" ? "" : `: ${whyNot(map.grid, start, goal, size)}`;
    console.log(`${result.status}${reason}\n${describe(result, timeMs)}`);
  }
  if (result.status === "unreachable") process.exitCode = UNREACHABLE;
});

function parsePoint(name: string, text: string): Point {
  const [x, y, ...rest] = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (rest.length === 0 && Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE) return { x, y };
  throw new Error(`the ${name} must be X,Y, two numbers within ±${MAX_COORDINATE}, not ${quote(text)}`);
}

function whyNot(grid: Grid, start: Point, goal: Point, size: number): string {
  for (const [name, { x, y }] of Object.entries({ start, goal })) {
    if (grid.cellAt(x, y) < 0) return `the ${name} is outside the ${grid.width}×${grid.height} map`;
    if (grid.isBlocked(x, y)) return `the ${name} is blocked`;
    if (fittingGrid(grid, size).isBlocked(x, y)) return `a square of ${size} does not fit at the ${name}`;
  }
  return size > 1
    ? `no way is wide enough for a square of ${size}`
    : "the start and the goal are in different regions";
}

function describe({ cost, waypoints, expanded }: PathResult, timeMs: number): string {
  const route = [
    `cost       ${cost.toFixed(3)}`,
    `waypoints  ${waypoints.map(({ x, y }) => `${x},${y}`).join(" ")}`,
  ];
  const effort = `search     ${timeMs.toFixed(2)} ms from cold, ${counted(expanded, "cell")} expanded`;
  return [...(waypoints.length > 0 ? route : []), effort].join("\n");
}
