// A report in words and rows, which the terminal and the HTML page both show.
import { counted } from "../../maps/problems.js";
import type { OrderCounts } from "../clients/orders.js";
import type { Percentiles } from "../measure/distribution.js";
import type { Report } from "./report.js";

export interface Table {
  head: string[];
  rows: string[][];
  /** Whether the columns after the first hold figures. */
  numeric: boolean;
}

const NO_FIGURE = "-";

export function figure(value: number | null): string {
  if (value === null) return NO_FIGURE;
  const precision = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString("en-US", precision);
}

export const percent = (share: number): string =>
  `${share < 0.01 ? figure(share * 100) : Math.round(share * 100)}%`;

const megabytes = (bytes: number | null): string => figure(bytes === null ? null : bytes / 1e6);

const listCounts = (counts: OrderCounts | Report["clients"]): string =>
  Object.entries(counts)
    .map(([name, count]) => `${figure(count)} ${name}`)
    .join(", ");

/** What was run, on what and when. */
export function description({ settings, server, seconds, startedAt }: Report): string {
  const { scenario, clients, units, rooms } = settings;
  const workers = server.workers === null ? "" : `, ${counted(server.workers, "worker")}`;
  const players = `${counted(clients, "client")} × ${counted(units, "unit")} in ${counted(rooms, "room")}`;
  const map = `${server.map ?? `the map of ${server.url}`} (${server.mapWidth}×${server.mapHeight})`;
  const date = `${startedAt.slice(0, 10)} ${startedAt.slice(11, 16)} UTC`;
  return `${scenario}: ${players} on ${map}${workers}, ${figure(seconds)} s from ${date}`;
}

/** What the exit status says, for a run in which no check or threshold failed. */
export function allClear({ finding }: Report): string {
  return finding.keptUp
    ? "Passed."
    : "The exit status is 0, as no check or threshold failed. To fail such a run, set --max-latency and --max-rejected.";
}

function summary(report: Report): Table {
  const { ramp, flooder, memory, generator, settings, server } = report;
  const busiest = figure(report.bytesForBusiestClientPerSecond / 1000);
  const growth = memory.growthPercent === null ? "" : `, growth ${memory.growthPercent}%`;
  const rows = [
    ramp && [
      "Highest rate",
      `${figure(ramp.highestRate)} a second; the ramp ended because ${ramp.limitedBy}`,
    ],
    ["Clients", listCounts(report.clients)],
    [settings.scenario === "steer" ? "Orders and inputs" : "Orders", listCounts(report.orders)],
    flooder && ["Flooder's orders", listCounts(flooder)],
    ...Object.entries(report.refusals).map(([reason, count]) => ["Refused", `${figure(count)} × ${reason}`]),
    ["Paths", `${figure(report.pathsPerSecond)} a second`],
    ["Ticks", `${figure(report.ticksPerSecond)} a second`],
    report.edits > 0 && ["Edits", figure(report.edits)],
    [
      "Traffic",
      `${figure(report.bytesPerClientPerSecond / 1000)} kB/s for each client, ${busiest} for the busiest, by the ${settings.sync}`,
    ],
    ["In walls", `${figure(report.wallViolations)} of ${figure(report.positionsChecked)} positions checked`],
    [
      "Disagreements",
      `${figure(report.disagreements)}, with up to ${counted(settings.auditors, "auditor")} in a room`,
    ],
    memory.peakBytes !== null && ["Server memory", `${megabytes(memory.peakBytes)} MB at most${growth}`],
    server.busyPercent !== null && ["Main thread", `${server.busyPercent}% busy`],
    ["Generator", `${generator.busyPercent}% busy`],
  ];
  return { head: [], rows: rows.filter((row) => Array.isArray(row)), numeric: false };
}

function times({ latencyMs, roundTripMs, pathMs, tickMs, generator }: Report): Table {
  const row = (name: string, { p50, p90, p99, max }: Percentiles): string[] => [
    name,
    ...[p50, p90, p99, max].map(figure),
  ];
  const rows = [
    row("Latency of an order", latencyMs),
    row("  sent late", generator.lagMs),
    row("  there and back", roundTripMs),
    row("  waiting for a worker", pathMs.waiting),
    row("  searching", pathMs.searching),
    row("  waiting for the tick", pathMs.waitingForTick),
    row("Length of a tick", tickMs),
  ];
  return { head: ["Milliseconds", "p50", "p90", "p99", "max"], rows, numeric: true };
}

function phases(report: Report): Table {
  const head = ["Phase", "Kept up", "Orders/s", "Sent", "Refused", "Superseded", "Lost"];
  const rows = report.phases.map(({ name, passed, rate, orders, latencyMs, tickMs, peakMemoryBytes }) => [
    name,
    passed === null ? NO_FIGURE : passed ? "yes" : "no",
    ...[rate, orders.sent, orders.rejected + orders.failed, orders.superseded, orders.lost].map(figure),
    ...[latencyMs.p50, latencyMs.p99, tickMs.p99].map(figure),
    megabytes(peakMemoryBytes),
  ]);
  return { head: [...head, "p50 ms", "p99 ms", "Tick p99 ms", "Server MB"], rows, numeric: true };
}

export function tables(report: Report): Table[] {
  return [summary(report), times(report), ...(report.phases.length > 1 ? [phases(report)] : [])];
}
