// A report in words and rows, which the terminal and the HTML page both show.
import { counted } from "../maps/problems.js";
import type { Percentiles } from "./distribution.js";
import type { OrderCounts } from "./orders.js";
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

const megabytes = (bytes: number | null): string => figure(bytes === null ? null : bytes / 1e6);

const listCounts = (counts: OrderCounts | Report["clients"]): string =>
  Object.entries(counts)
    .map(([name, count]) => `${figure(count)} ${name}`)
    .join(", ");

export function headline({ settings, server, seconds }: Report): string {
  const { scenario, clients, units, rooms } = settings;
  const workers = server.workers === null ? "" : `, ${counted(server.workers, "worker")}`;
  const players = `${counted(clients, "client")} × ${counted(units, "unit")} in ${counted(rooms, "room")}`;
  return `${scenario}: ${players}, ${figure(seconds)} s, ${server.mapWidth}×${server.mapHeight} map${workers}`;
}

function summary(report: Report): Table {
  const { ramp, flooder, memory, generator, settings } = report;
  const busiest = figure(report.bytesForBusiestClientPerSecond / 1000);
  const growth = memory.growthPercent === null ? "" : `, growth ${memory.growthPercent}%`;
  const rows = [
    ramp && ["Highest rate", `${figure(ramp.highestRate)} a second; above it ${ramp.limitedBy}`],
    ["Clients", listCounts(report.clients)],
    ["Orders", listCounts(report.orders)],
    flooder && ["Flooder's orders", listCounts(flooder)],
    ...Object.entries(report.refusals).map(([reason, count]) => ["Refused", `${figure(count)} × ${reason}`]),
    ["Paths", `${figure(report.pathsPerSecond)} a second`],
    report.edits > 0 && ["Edits", figure(report.edits)],
    [
      "Traffic",
      `${figure(report.bytesPerClientPerSecond / 1000)} kB/s for each client, ${busiest} for the busiest`,
    ],
    ["In walls", `${figure(report.wallViolations)} of ${figure(report.positionsChecked)} positions checked`],
    [
      "Disagreements",
      `${figure(report.disagreements)}, with up to ${counted(settings.auditors, "auditor")} in a room`,
    ],
    memory.peakBytes !== null && ["Server memory", `${megabytes(memory.peakBytes)} MB at most${growth}`],
    ["Generator", `${generator.busyPercent}% busy`],
  ];
  return { head: [], rows: rows.filter((row) => Array.isArray(row)), numeric: false };
}

function times({ latencyMs, pathMs, tickMs, generator }: Report): Table {
  const row = (name: string, { p50, p90, p99, max }: Percentiles): string[] => [
    name,
    ...[p50, p90, p99, max].map(figure),
  ];
  const rows = [
    row("Latency of an order", latencyMs),
    row("  sent late", generator.lagMs),
    row("  waiting for a worker", pathMs.waiting),
    row("  searching", pathMs.searching),
    row("  waiting for the tick", pathMs.waitingForTick),
    row("Length of a tick", tickMs),
  ];
  return { head: ["Milliseconds", "p50", "p90", "p99", "max"], rows, numeric: true };
}

function phases(report: Report): Table {
  const head = [
    "Phase",
    "Rate",
    "Sent",
    "Rejected",
    "Superseded",
    "Lost",
    "p50 ms",
    "p99 ms",
    "Tick p99",
    "MB",
  ];
  const rows = report.phases.map(({ name, rate, orders, latencyMs, tickMs, peakMemoryBytes }) => [
    name,
    ...[rate, orders.sent, orders.rejected, orders.superseded, orders.lost].map(figure),
    ...[latencyMs.p50, latencyMs.p99, tickMs.p99].map(figure),
    megabytes(peakMemoryBytes),
  ]);
  return { head, rows, numeric: true };
}

export function tables(report: Report): Table[] {
  return [summary(report), times(report), ...(report.phases.length > 1 ? [phases(report)] : [])];
}
