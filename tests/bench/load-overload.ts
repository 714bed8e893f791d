// Far more searches than one worker can do, with every client inside its own limits.
import { figure } from "../../server/loadtest/report/tables.js";
import { type Load, measure, PRESENT, table } from "./load-kit.js";
import { baseline } from "./release.js";

/** So many units that none gets a second order during the overload, which would take its first off the queue. */
const LOAD: Load = { serve: ["--map-size=1024"], clients: 20, units: 1000 };
const FLAGS = "--rate 50 --overload-rate 4000 --warm-up 3 --duration 12 --auditors 1";

export async function run(): Promise<string> {
  const rows = [];
  const reasons = [];
  for (const server of [baseline(), PRESENT]) {
    const { phases, refusals } = await measure(server, LOAD, FLAGS);
    for (const { name, rate, orders, latencyMs } of phases) {
      const counts = [rate, orders.sent, orders.rejected, orders.superseded, orders.lost];
      rows.push([server.name, name, ...[...counts, latencyMs.p99, latencyMs.max].map(figure)]);
    }
    reasons.push(...Object.keys(refusals).map((reason) => `${server.name}, "${reason}"`));
  }
  const head = ["Server", "Phase", "Orders a second", "Sent", "Rejected", "Superseded", "Lost"];
  return `\`--clients 20 --units 1000 ${FLAGS}\` on a generated 1024×1024 map with terrain. \
Reasons given: ${reasons.join("; ") || "none."}

${table([...head, "Latency p99, ms", "Longest, ms"], rows)}`;
}
