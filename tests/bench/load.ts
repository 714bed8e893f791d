// The whole server under `gridmarch loadtest`, with the generator on the same machine.
import { availableParallelism } from "node:os";
import type { Report } from "../../server/loadtest/report.js";
import { figure } from "../../server/loadtest/tables.js";
import { loadtestJson } from "../loadtest/support.js";
import { dataPath, hasData } from "../support/data.js";
import { findProgram } from "../support/needs.js";
import { freePort, type RunningProgram, startProgram, startServer } from "../support/server.js";

const ARMY = "--clients 20 --units 500";
/** Few enough units that walking them leaves the cores to searching. */
const SKIRMISH = "--clients 10 --units 200 --auditors 1";
const RAMP = "--scenario ramp --duration 1.5";

const BIG_MAP = hasData ? ["--map", dataPath("movingai/Aftershock.map")] : ["--map-size", "512"];
const BIG_MAP_NAME = hasData ? "Aftershock" : "a generated 512×512 map with terrain";

const measure = async (flags: string, ...more: string[]) => (await loadtestJson(flags, ...more)).report;

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const remarks = ({ problems, generator }: Report) =>
  [...problems, ...(generator.limited ? ["the generator was a limit"] : [])].join("; ") || "none";

async function bigRoom() {
  const runs = {
    "`--rate 2000 --duration 30`": "tick p99 25, latency p99 150, 700 kB/s",
    "`--rate 2000 --duration 20 --view-share 0.1`": "100 kB/s",
    "`--burst 10000 --duration 3`": "latency max 2,000, tick max 50",
    "`--rate 2000 --duration 8 --edit-rate 20`": "",
    "`--rate 2000 --duration 8 --group-size 50`": "",
  };
  const rows = [];
  for (const [flags, target] of Object.entries(runs)) {
    const report = await measure(`${ARMY} ${flags.replaceAll("`", "")}`, ...BIG_MAP);
    const { latencyMs, tickMs, orders } = report;
    rows.push([
      flags,
      ...[latencyMs, tickMs].map(({ p50, p99, max }) => [p50, p99, max].map(figure).join(" / ")),
      figure(report.bytesPerClientPerSecond / 1000),
      `${figure(orders.rejected + orders.failed)} of ${figure(orders.sent)}`,
      remarks(report),
      target,
    ]);
  }
  const head = [
    "Flags",
    "Latency p50 / p99 / max, ms",
    "Tick p50 / p99 / max, ms",
    "kB/s a client",
    "Refused",
  ];
  return `One room of 10,000 units on ${BIG_MAP_NAME}: \`gridmarch loadtest ${ARMY}\` with these flags.

${table([...head, "Faults", "Target, at most"], rows)}`;
}

function phaseRows(name: string, report: Report) {
  return report.phases.map(({ name: phase, rate, orders, latencyMs, tickMs, peakMemoryBytes }, index) => [
    `${name}: ${phase}`,
    ...[rate, orders.sent, orders.rejected + orders.superseded, latencyMs.p99, tickMs.p99].map(figure),
    figure(peakMemoryBytes && peakMemoryBytes / 1e6),
    index === 0 ? remarks(report) : "",
  ]);
}

const slowdown = ({ phases: [calm, flooded] }: Report) =>
  (flooded.latencyMs.p99! / calm.latencyMs.p99!).toFixed(2);

async function underStrain(sustainableRate: number) {
  const flood = await measure(`${ARMY} --scenario flood --rate 1000 --duration 16`, ...BIG_MAP);
  const smallFlood = await measure("--clients 10 --units 100 --scenario flood --duration 12", ...BIG_MAP);
  const overload = await measure(
    `${SKIRMISH} --workers 1 --rate ${sustainableRate / 2} --overload-rate ${10 * sustainableRate} --duration 24`,
  );
  const head = [
    "Phase",
    "Rate",
    "Sent",
    "Refused or superseded",
    "Latency p99, ms",
    "Tick p99, ms",
    "Server MB",
    "Faults",
  ];
  return `One more client sends ${figure(flood.settings.floodRate)} orders a second. The others' latency p99 changes \
by ${slowdown(smallFlood)}× among 1,000 units and by ${slowdown(flood)}× among 10,000; the target is at most 2×. \
The overload is ten times the highest rate with terrain and one worker, and the load around it is half that rate.

${table(head, [...phaseRows("1,000 units", smallFlood), ...phaseRows("10,000 units", flood), ...phaseRows("Overload", overload)])}`;
}

/** Ramps two rooms on two processes that share a Redis. */
async function rampOnTwoProcesses(redisServer: string, flags: string) {
  const running: RunningProgram[] = [];
  try {
    const redisPort = await freePort();
    const redis = [redisServer, "--bind", "127.0.0.1", "--port", `${redisPort}`, "--save", ""];
    running.push(await startProgram(redis, /Ready to accept connections/));
    let address = "";
    for (let count = 0; count < 2; count++) {
      const port = await freePort();
      address = `127.0.0.1:${port}`;
      const joining = [`--redis=redis://127.0.0.1:${redisPort}`, `--public-address=${address}`];
      running.push(await startServer([`--port=${port}`, "--units=200", ...joining]));
    }
    return await measure(`${flags} --url ${address}`);
  } finally {
    for (const program of running.reverse()) await program.stop();
  }
}

async function capacity() {
  const terrain = `${SKIRMISH} ${RAMP} --rooms 2 --rate 2000`;
  const redisServer = findProgram("redis-server");
  const ramps: [string, Report][] = [
    ["Default map with terrain, 2,000 units in 2 rooms, 1 worker", await measure(`${terrain} --workers 1`)],
    ["The same, 2 workers", await measure(`${terrain} --workers 2`)],
  ];
  if (redisServer)
    ramps.push(["The same, 2 processes of 1 worker", await rampOnTwoProcesses(redisServer, terrain)]);
  ramps.push([`${BIG_MAP_NAME}, 10,000 units`, await measure(`${ARMY} ${RAMP} --rate 4000`, ...BIG_MAP)]);
  const rows = ramps.map(([name, { ramp, pathMs, problems }]) => [
    name,
    figure(ramp!.highestRate),
    figure(pathMs.searching.p50),
    [ramp!.limitedBy, ...problems].join("; "),
  ]);
  const text = `The highest rate with a latency p99 within 150 ms, from \`${RAMP}\`. The generator, the main threads \
and the workers share ${availableParallelism()} cores.

${table(["Setting", "Orders a second", "Search p50, ms", "Above that"], rows)}`;
  return { text, sustainableRate: ramps[0][1].ramp!.highestRate };
}

export async function run(): Promise<string> {
  const room = await bigRoom();
  const { text, sustainableRate } = await capacity();
  return [room, text, await underStrain(sustainableRate)].join("\n\n");
}
