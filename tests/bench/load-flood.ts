// What one client that floods a room costs the others.
import { figure } from "../../server/loadtest/report/tables.js";
import { AFTERSHOCK, ARMY, measure, PRESENT, remarks, table, times } from "./load-kit.js";
import { baseline } from "./release.js";

const FLAGS = "--scenario flood --rate 1000 --warm-up 2 --duration 16";

export async function run(): Promise<string> {
  const rows = [];
  for (const server of [baseline(), PRESENT]) {
    const report = await measure(server, ARMY, FLAGS);
    const [calm, flooded] = report.phases.map(({ latencyMs }) => latencyMs.p99);
    rows.push([server.name, figure(calm), figure(flooded), times(flooded, calm), remarks(report)]);
  }
  return `\`--clients 20 --units 500 ${FLAGS}\` on ${AFTERSHOCK.name}: one more client sends 20,000 orders a second. \
The target is a ratio of at most 2.

${table(["Server", "The others' latency p99, ms", "During the flood", "Ratio", "Faults"], rows)}`;
}
