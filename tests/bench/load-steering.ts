// Players who each steer one unit.
import { figure } from "../../server/loadtest/report/tables.js";
import { kilobytes, measure, PRESENT, remarks, spread, table } from "./load-kit.js";

const FLAGS = "--scenario steer --duration 15";

export async function run(): Promise<string> {
  const rows = [];
  for (const sync of ["stream", "schema"]) {
    const report = await measure(PRESENT, { serve: [], clients: 200, units: 1 }, `${FLAGS} --sync ${sync}`);
    const { ticksPerSecond, tickMs, latencyMs, server } = report;
    rows.push([
      sync,
      figure(ticksPerSecond),
      spread(tickMs),
      `${server.busyPercent}%`,
      spread(latencyMs),
      kilobytes(report),
      remarks(report),
    ]);
  }
  const head = ["Sync", "Ticks a second", "Tick p50 / p99 / max, ms", "Main thread busy"];
  return `\`--clients 200 ${FLAGS}\` on the default map. The target is 20 ticks a second.

${table([...head, "Input to receipt p50 / p99 / max, ms", "kB/s a client", "Faults"], rows)}`;
}
