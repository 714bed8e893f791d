// The highest rate of orders on the default map, whose terrain makes searching the main cost.
import { figure } from "../../server/loadtest/report/tables.js";
import { measure, PRESENT, RAMP, SKIRMISH, table, times } from "./load-kit.js";
import { baseline } from "./release.js";

export async function run(): Promise<string> {
  const rows = [];
  let base: number | undefined;
  for (const server of [baseline(), PRESENT]) {
    const { ramp, pathMs, finding } = await measure(server, SKIRMISH, RAMP);
    const { highestRate, limitedBy } = ramp!;
    base ??= highestRate;
    rows.push([
      server.name,
      figure(highestRate),
      times(highestRate, base),
      figure(pathMs.searching.p50),
      `${limitedBy} (${finding.limitedBy})`,
    ]);
  }
  return `\`--clients 10 --units 200 ${RAMP}\` on the default map, with one worker: the highest rate with a latency \
p99 within 150 ms. The target is no less than the release's.

${table(["Server", "Orders a second", "Relative", "Search p50, ms", "Above that"], rows)}`;
}
