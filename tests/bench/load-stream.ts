// The tick and the traffic of 10,000 walking units that every client sees.
import { AFTERSHOCK, ARMY, kilobytes, measure, PRESENT, remarks, spread, table, times } from "./load-kit.js";
import { baseline } from "./release.js";

const FLAGS = "--rate 2000 --duration 12";

export async function run(): Promise<string> {
  const release = baseline();
  const base = await measure(release, ARMY, FLAGS);
  const runs = [
    [release, base],
    [PRESENT, await measure(PRESENT, ARMY, `${FLAGS} --sync stream`)],
    [PRESENT, await measure(PRESENT, ARMY, `${FLAGS} --sync schema`)],
  ] as const;
  const rows = runs.map(([server, report]) => [
    `${server.name}, ${report.settings.sync}`,
    spread(report.tickMs),
    times(report.tickMs.p50, base.tickMs.p50),
    kilobytes(report),
    times(report.bytesPerClientPerSecond, base.bytesPerClientPerSecond),
    spread(report.latencyMs),
    remarks(report),
  ]);
  const head = ["Server", "Tick p50 / p99 / max, ms", "Median, relative", "kB/s a client", "Relative"];
  return `\`--clients 20 --units 500 ${FLAGS}\` on ${AFTERSHOCK.name}. The stream's target is no more than \
the release's median tick and bytes.

${table([...head, "Latency p50 / p99 / max, ms", "Faults"], rows)}`;
}
