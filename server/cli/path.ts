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
    // `parseEnds` counts them. Set any earlier, this would be overwritten by the program's settings.
    this.allowExcessArguments();
    return super.parseOptions(args.map((text) => (/^-[\d.]+[, ]/.test(text) ? ` ${text}` : text)));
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
).action(async (file: string, _from, _to, flags: Flags, command: Command) => {
  const [start, goal] = parseEnds(command.args.slice(1));
  const { size, partial, range } = flags;
  const map = await openMap(file, flags);

  const startedAt = performance.now();
  const result = new Pathfinder(map.grid).find(start, goal, { size, partial, range });
  const timeMs = Number((performance.now() - startedAt).toFixed(3));

  if (flags.png !== undefined) {
    await drawMap(file, flags.png, map, { ...result, start, goal });
  }
  const links = result.links.length > 0 ? result.links : undefined;
  if (flags.json) console.log(JSON.stringify({ ...result, links, timeMs }));
  else {
    const reason = result.status === "found" ? "" : `: ${whyNot(map.grid, start, goal, size)}`;
    console.log(`${result.status}${reason}\n${describe(result, timeMs)}`);
  }
  if (result.status === "unreachable") process.exitCode = UNREACHABLE;
});

/** PowerShell passes 5,16 on as "5 16", or as two arguments. */
function parseEnds(words: string[]): Point[] {
  const ends = words.length === 4 ? [words.slice(0, 2).join(), words.slice(2).join()] : words;
  if (ends.length !== 2) throw new Error(`expected a start and a goal, not ${quote(words.join(" "))}`);
  return [parsePoint("start", ends[0]), parsePoint("goal", ends[1])];
}

function parsePoint(name: string, text: string): Point {
  const [x, y, ...rest] = text
    .trim()
    .split(/\s*,\s*|\s+/)
    .map((part) => (part === "" ? Number.NaN : Number(part)));
  if (rest.length === 0 && Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE) return { x, y };
  throw new Error(`the ${name} must be X,Y, two numbers within ±${MAX_COORDINATE}, not ${quote(text)}`);
}

function whyNot(grid: Grid, start: Point, goal: Point, size: number): string {
  for (const [name, { x, y }] of Object.entries({ start, goal })) {
    if (grid.cellAt(x, y) < 0) return `the ${name} is outside the ${grid.width}×${grid.height} map`;
    if (grid.isBlocked(x, y)) return `the ${name} is blocked`;
    if (fittingGrid(grid, size).isBlocked(x, y)) return `a square of ${size} does not fit at the ${name}`;
  }
  if (size > 1) return `no way is wide enough for a square of ${size}`;
  return new Pathfinder(grid).find(goal, start).status === "found"
    ? "the links or one-way fences between them lead only the other way"
    : "the start and the goal are in different regions";
}

function describe({ cost, waypoints, links, expanded }: PathResult, timeMs: number): string {
  const cells = waypoints.map(({ x, y }) => `${x},${y}`);
  const route = [
    `cost       ${cost.toFixed(3)}`,
    `waypoints  ${cells.join(" ")}`,
    ...links.map(({ index }) => `link       ${cells[index]} → ${cells[index + 1]}`),
  ];
  const effort = `search     ${timeMs.toFixed(2)} ms from cold, ${counted(expanded, "cell")} expanded`;
  return [...(waypoints.length > 0 ? route : []), effort].join("\n");
}
