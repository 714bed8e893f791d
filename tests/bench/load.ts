// One room of 10,000 units under the kinds of load that the other benchmarks leave out.
import { figure } from "../../server/loadtest/report/tables.js";
import {
  AFTERSHOCK,
  ARMY,
  kilobytes,
  measure,
  PRESENT,
  remarks,
  spread,
  table,
  withoutPath,
} from "./load-kit.js";
import { baseline } from "./release.js";

const LOADS = [
  "--rate 2000 --duration 6 --view-share 0.1",
  "--burst 10000 --duration 3",
  "--rate 2000 --duration 6 --group-size 50",
];

export async function run(): Promise<string> {
  const rows = [];
  for (const flags of LOADS) {
    for (const server of [baseline(), PRESENT]) {
      const report = await measure(server, ARMY, flags);
      const { latencyMs, tickMs, orders } = report;
      const missing = `${figure(withoutPath(orders))} of ${figure(orders.sent)}`;
      rows.push([
        `\`${flags}\``,
        server.name,
        spread(latencyMs),
        spread(tickMs),
        kilobytes(report),
        missing,
        remarks(report),
      ]);
    }
  }
  const head = [
    "Flags",
    "Server",
    "Latency p50 / p99 / max, ms",
    "Tick p50 / p99 / max, ms",
    "kB/s a client",
  ];
  return `\`gridmarch loadtest --clients 20 --units 500\` on ${AFTERSHOCK.name}, with these flags.

${table([...head, "Without a path", "Faults"], rows)}`;
}
