import { Command } from "commander";
import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { loadScenario, matchesLength, type ScenarioQuery } from "../maps/scenario.js";
import { Pathfinder } from "../search/pathfinder.js";
import { addMapOptions, type MapFlags, openMap } from "./map-options.js";

interface Mismatch {
  line: number;
  start: Point;
  goal: Point;
  published: number;
  cost: number;
}

interface Report {
  total: number;
  matched: number;
  mismatched: number;
  skipped: number;
  /** The lines whose start or goal is blocked. */
  skippedLines: number[];
  mismatches: Mismatch[];
  prepareMs: number;
  meanSearchMs: number;
  meanExpanded: number;
}

const MISMATCH = 1;
const MAX_LISTED_ROWS = 10;

export const scenCommand = addMapOptions(
  new Command("scen")
    .description("check a Moving AI scenario file's published lengths; the exit status is 1 on a mismatch")
    .argument("<map>", "a map file")
    .argument("<scenario>", "a .scen file made for that map")
    .option("--json", "print the report as JSON"),
).action(async (mapFile: string, scenarioFile: string, flags: MapFlags & { json?: boolean }) => {
  const { grid } = await openMap(mapFile, flags);
  const queries = await loadScenario(scenarioFile);
  const stranger = queries.find(
    ({ mapSize }) => mapSize.width !== grid.width || mapSize.height !== grid.height,
  );
  if (stranger) {
    const { line, mapSize } = stranger;
    const sizes = `a map of ${mapSize.width}×${mapSize.height}, but ${mapFile} is ${grid.width}×${grid.height}`;
    const cause = grid.cellsPerTile > 1 ? ` with --cells-per-tile ${grid.cellsPerTile}` : "";
    throw new Error(`${scenarioFile}: line ${line}: the row is for ${sizes}${cause}`);
  }
  const report = runScenario(grid, queries);
  if (report.skipped === report.total) {
    throw new Error(`${scenarioFile}: every row starts or ends on a blocked cell of ${mapFile}`);
  }
  console.log(flags.json ? JSON.stringify(report) : describe(report));
  if (report.mismatched > 0) process.exitCode = MISMATCH;
});

function runScenario(grid: Grid, queries: ScenarioQuery[]): Report {
  const isSkipped = ({ start, goal }: ScenarioQuery): boolean =>
    [start, goal].some(({ x, y }) => grid.cellAt(x, y) < 0 || grid.isBlocked(x, y));
  const skippedLines = queries.filter(isSkipped).map(({ line }) => line);
  const runnable = queries.filter((query) => !isSkipped(query));
  const finder = new Pathfinder(grid);
  const startedAt = performance.now();
  finder.prepare();
  const preparedAt = performance.now();
  const mismatches: Mismatch[] = [];
  let allExpanded = 0;
  for (const { line, start, goal, length } of runnable) {
    const { cost, expanded } = finder.find(start, goal);
    allExpanded += expanded;
    if (!matchesLength(cost, length)) mismatches.push({ line, start, goal, published: length, cost });
  }
  const rounded = (value: number): number => Number(value.toPrecision(4));
  return {
    total: queries.length,
    matched: runnable.length - mismatches.length,
    mismatched: mismatches.length,
    skipped: skippedLines.length,
    skippedLines,
    mismatches,
    prepareMs: rounded(preparedAt - startedAt),
    meanSearchMs: rounded((performance.now() - preparedAt) / runnable.length),
    meanExpanded: rounded(allExpanded / runnable.length),
  };
}

function describe(report: Report): string {
  const { skipped, skippedLines, mismatched } = report;
  const more = (count: number): string[] =>
    count > MAX_LISTED_ROWS ? [`and ${count - MAX_LISTED_ROWS} more`] : [];
  const lines = [...skippedLines.slice(0, MAX_LISTED_ROWS), ...more(skipped)].join(", ");
  const mismatches = [
    ...report.mismatches.slice(0, MAX_LISTED_ROWS).map(describeMismatch),
    ...more(mismatched),
  ];
  return [
    `rows        ${report.total}`,
    `matched     ${report.matched}`,
    `skipped     ${skipped}${skipped > 0 ? ` that start or end on a blocked cell (lines ${lines})` : ""}`,
    `mismatched  ${mismatched}`,
    ...mismatches.map((mismatch) => `  ${mismatch}`),
    `prepare     ${report.prepareMs} ms`,
    `search      ${report.meanSearchMs} ms and ${report.meanExpanded} cells expanded, on average`,
  ].join("\n");
}

function describeMismatch({ line, start, goal, published, cost }: Mismatch): string {
  const found = Number.isFinite(cost) ? cost.toFixed(3) : "no path";
  return `line ${line}: ${start.x},${start.y} to ${goal.x},${goal.y}: published ${published}, found ${found}`;
}
