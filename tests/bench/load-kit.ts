// What the load benchmarks share. Today's generator drives every build's server, so that only the server differs.
import type { Report } from "../../server/loadtest/report/report.js";
import { figure } from "../../server/loadtest/report/tables.js";
import { loadtestJson } from "../loadtest/support.js";
import { dataPath, hasData } from "../support/data.js";
import { BUILT_CLI, startServer } from "../support/server.js";
import type { Build } from "./release.js";

export type Server = Pick<Build, "name" | "cli">;

export interface Load {
  /** Flags for `serve`, which has one worker unless they say otherwise. */
  serve: string[];
  clients: number;
  units: number;
}

export const PRESENT: Server = { name: "this version", cli: BUILT_CLI };

/** A public map, or without the data a generated one of its size. */
export function publicMap(name: string, side: number) {
  return hasData
    ? { name, flags: ["--map", dataPath(`movingai/${name}.map`)] }
    : { name: `a generated ${side}×${side} map`, flags: ["--map-size", `${side}`] };
}

export const AFTERSHOCK = publicMap("Aftershock", 512);
export const ARMY: Load = { serve: AFTERSHOCK.flags, clients: 20, units: 500 };
/** Few enough units that walking them leaves the cores to searching. */
export const SKIRMISH: Load = { serve: [], clients: 10, units: 200 };

export const RAMP = "--scenario ramp --duration 1.5 --rooms 2 --auditors 1 --rate 2000";

/** Runs `gridmarch loadtest` with `flags` against a new server. */
export async function measure(
  { cli }: Server,
  { serve, clients, units }: Load,
  flags: string,
): Promise<Report> {
  const filtering = flags.includes("--view-share") ? ["--filter-by-viewport"] : [];
  const server = await startServer(
    [...serve, `--units=${units}`, "--max-units=100000", ...filtering],
    {},
    cli,
  );
  try {
    return (await loadtestJson(`--url ${server.url} --clients ${clients} --units ${units} ${flags}`)).report;
  } finally {
    await server.stop();
  }
}

export const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export const spread = ({ p50, p99, max }: Report["tickMs"]) => [p50, p99, max].map(figure).join(" / ");

export const times = (value: number | null, base: number | null) =>
  value === null || !base ? "-" : `${(value / base).toFixed(2)}×`;

export const kilobytes = (report: Report) => figure(report.bytesPerClientPerSecond / 1000);

export const withoutPath = ({ rejected, failed, superseded, lost }: Report["orders"]) =>
  rejected + failed + superseded + lost;

export function remarks({ problems, finding }: Report) {
  const limit = finding.keptUp || !finding.limitedBy ? [] : [`limited by ${finding.limitedBy}`];
  return [...problems.map((problem) => problem.replace(/ \(the first.*/, "")), ...limit].join("; ") || "none";
}
