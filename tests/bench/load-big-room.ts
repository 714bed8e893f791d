// 50,000 units and 100 clients in one room.
import { figure } from "../../server/loadtest/report/tables.js";
import {
  AFTERSHOCK,
  ARMY,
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
  const release = baseline();
  const usualTick = (await measure(release, ARMY, "--rate 2000 --duration 12")).tickMs.p50;
  const rows = [];
  for (const server of [PRESENT, release]) {
    const report = await measure(server, { serve: MAP.flags, clients: 100, units: 500 }, FLAGS);
    const { clients, orders, tickMs, generator } = report;
    const asked = orders.sent + generator.unsent;
    rows.push([
      server.name,
      ...[clients.joined, orders.lost].map(figure),
      `${((100 * (orders.sent - withoutPath(orders))) / asked).toFixed(1)}%`,
      spread(tickMs),
      times(tickMs.p50, usualTick),
      kilobytes(report),
      `${generator.busyPercent}%`,
      remarks(report),
    ]);
  }
  const head = ["Server", "Joined", "Lost", "Got a path", "Tick p50 / p99 / max, ms", "Median, relative"];
  return `\`--clients 100 --units 500 ${FLAGS}\` on ${MAP.name}. The median tick is relative to the \
${release.name}'s with 10,000 units on ${AFTERSHOCK.name}, ${figure(usualTick)} ms in this run. The targets: all join, \
none is lost, 99% get a path, twice that tick, and 60 kB/s.

${table([...head, "kB/s a client", "Generator busy", "Faults"], rows)}`;
}
