// What building and removing walls does to the latency of orders.
import { figure } from "../../server/loadtest/report/tables.js";
import { AFTERSHOCK, ARMY, measure, PRESENT, remarks, table, times } from "./load-kit.js";
import { baseline } from "./release.js";

const RUNS = 5;
const FLAGS = "--rate 2000 --warm-up 2 --duration 6";

export async function run(): Promise<string> {
  const rows = [];
  for (const server of [baseline(), PRESENT]) {
    const runs = [];
    while (runs.length < RUNS) {
      const calm = await measure(server, ARMY, FLAGS);
      const edited = await measure(server, ARMY, `${FLAGS} --edit-rate 20`);
      runs.push({ without: calm.latencyMs.p99, among: edited.latencyMs.p99, faults: remarks(edited) });
    }
    rows.push([
      server.name,
      runs.map(({ without }) => figure(without)).join(", "),
      runs.map(({ among }) => figure(among)).join(", "),
      runs.map(({ without, among }) => times(among, without)).join(", "),
      [...new Set(runs.map(({ faults }) => faults))].join("; "),
    ]);
  }
  return `\`--clients 20 --units 500 ${FLAGS}\` on ${AFTERSHOCK.name}, without and with \`--edit-rate 20\`. \
The target is a ratio of at most 1.5 in each of ${RUNS} runs.

${table(["Server", "Latency p99, ms", "With edits", "Ratio", "Faults with edits"], rows)}`;
}
