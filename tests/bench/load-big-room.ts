// 50,000 units and 100 clients in one room.
import type { Report } from "../../server/loadtest/report/report.js";
import { figure } from "../../server/loadtest/report/tables.js";
import {
  kilobytes,
  measure,
  PRESENT,
  publicMap,
  remarks,
  spread,
  table,
  times,
  withoutPath,
} from "./load-kit.js";
import { baseline } from "./release.js";

const MAP = publicMap("TheFrozenSea", 1024);
const FLAGS = "--rate 3000 --duration 20 --view-share 0.02";

export async function run(): Promise<string> {
  const rows = [];
  let earlier: Report["tickMs"];
  for (const server of [baseline(), PRESENT]) {
    const report = await measure(server, { serve: MAP.flags, clients: 100, units: 500 }, FLAGS);
    earlier ??= report.tickMs;
    const { clients, orders, tickMs, generator } = report;
    const asked = orders.sent + generator.unsent;
    rows.push([
      server.name,
      ...[clients.joined, orders.lost].map(figure),
      `${((100 * (orders.sent - withoutPath(orders))) / asked).toFixed(1)}%`,
      spread(tickMs),
      `${times(tickMs.p50, earlier.p50)}, ${times(tickMs.p99, earlier.p99)}`,
      kilobytes(report),
      `${generator.busyPercent}%`,
      remarks(report),
    ]);
  }
  const head = [
    "Server",
    "Joined",
    "Lost",
    "Got a path",
    "Tick p50 / p99 / max, ms",
    "p50 and p99, relative",
  ];
  return `\`--clients 100 --units 500 ${FLAGS}\` on ${MAP.name}. The targets: all join, none is lost, 99% get a path, \
60 kB/s, and ticks of 0.65 and 0.5 times the release's.

${table([...head, "kB/s a client", "Generator busy", "Faults"], rows)}`;
}
