// The same ramp on more workers and more processes.
import { availableParallelism } from "node:os";
import type { Report } from "../../server/loadtest/report/report.js";
import { figure } from "../../server/loadtest/report/tables.js";
import { loadtestJson } from "../loadtest/support.js";
import { findProgram } from "../support/needs.js";
import { freePort, type RunningProgram, startProgram, startServer } from "../support/server.js";
import { measure, PRESENT, RAMP, SKIRMISH, table } from "./load-kit.js";

/** Ramps two rooms on two processes that share a Redis. */
async function rampOnTwoProcesses(redisServer: string) {
  const { clients, units } = SKIRMISH;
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
      running.push(await startServer([`--port=${port}`, `--units=${units}`, ...joining]));
    }
    return (await loadtestJson(`--url ${address} --clients ${clients} --units ${units} ${RAMP}`)).report;
  } finally {
    for (const program of running.reverse()) await program.stop();
  }
}

export async function run(): Promise<string> {
  const redisServer = findProgram("redis-server");
  const ramps: [string, Report][] = [
    ["1 worker", await measure(PRESENT, SKIRMISH, RAMP)],
    ["2 workers", await measure(PRESENT, { ...SKIRMISH, serve: ["--workers=2"] }, RAMP)],
  ];
  if (redisServer) ramps.push(["2 processes of 1 worker", await rampOnTwoProcesses(redisServer)]);
  const rows = ramps.map(([name, { ramp, finding }]) => [
    name,
    figure(ramp!.highestRate),
    finding.limitedBy ?? "-",
  ]);
  return `\`--clients 10 --units 200 ${RAMP}\` on the default map. The generator, the main threads and the workers \
share ${availableParallelism()} cores.

${table(["Server", "Orders a second", "Limited by"], rows)}`;
}
