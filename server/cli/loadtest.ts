import { access, constants, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Command } from "commander";
import { htmlReport } from "../loadtest/html-report.js";
import { type LocalServer, startLocalServer } from "../loadtest/local-server.js";
import type { Report } from "../loadtest/report.js";
import { mostVisitors, SCENARIOS, type Settings } from "../loadtest/settings.js";
import { figure } from "../loadtest/tables.js";
import { textReport } from "../loadtest/text-report.js";
import { WORLD_DEFAULTS } from "../room/world-settings.js";
import { type LoadtestFlags, loadtestOptions, toSettings } from "./loadtest-options.js";
import { addMapOptions, mapArguments } from "./map-options.js";

const TEST_FAILED = 1;
/** Short, so that a run sees dropped players and empty rooms being cleared away. */
const CHURN_LINGER_SECONDS = 2;

const scenarioHelp = Object.entries(SCENARIOS).map(
  ([name, description]) => `  ${name.padEnd(10)}${description}`,
);

export const loadtestCommand = new Command("loadtest")
  .description("load a server with real clients, and check what it does; the exit status is 1 if it fails")
  .addHelpText("after", `\nScenarios:\n${scenarioHelp.join("\n")}`)
  .action(async (flags: LoadtestFlags) => {
    const settings = toSettings(flags);
    if (flags.html !== undefined) await checkWritable(flags.html);
    const server = await reachServer(flags, settings);
    try {
      const report = await runWithProgress(server, settings);
      server.showLog();
      process.stdout.write(flags.json ? `${JSON.stringify(report)}\n` : textReport(report));
      if (flags.html !== undefined) await writeFile(flags.html, htmlReport(report));
      if (!report.passed) process.exitCode = TEST_FAILED;
    } finally {
      await server.stop();
      // A socket to a server that has hung cannot be closed through the SDK, and would keep the process alive.
      process.stdout.write("", () => setTimeout(() => process.exit(), 500).unref());
    }
  });
for (const option of loadtestOptions()) loadtestCommand.addOption(option);
addMapOptions(loadtestCommand);

/** Finds a bad folder before the run rather than after it. */
async function checkWritable(file: string): Promise<void> {
  await access(dirname(file), constants.W_OK).catch((error: Error) => {
    throw new Error(`cannot write --html ${file}: ${error.message}`);
  });
}

async function reachServer(flags: LoadtestFlags, settings: Settings): Promise<LocalServer> {
  const ownFlags = [...(flags.map === undefined ? [] : [`--map=${flags.map}`]), ...mapArguments(flags)];
  if (flags.url !== undefined) {
    if (ownFlags.length > 0) console.error("gridmarch: warning: with --url the map is the server's own");
    return { url: flags.url, showLog: () => {}, stop: async () => {} };
  }
  if (flags.workers) ownFlags.push(`--workers=${flags.workers}`);
  return startLocalServer(new URL("main.js", import.meta.url), [...ownFlags, ...roomFlags(settings)]);
}

/** The server keeps its defaults, except where they would not let the bots in. */
function roomFlags({ scenario, clients, rooms, units, tolerance, joinRate }: Settings): string[] {
  const visitors = scenario === "churn" ? 2 * mostVisitors(joinRate) + 1 : 0;
  const players = Math.ceil(clients / rooms) + visitors + 1;
  return [
    `--units=${units}`,
    `--tolerance=${tolerance}`,
    `--max-rooms=${rooms + visitors}`,
    `--max-clients=${Math.max(WORLD_DEFAULTS.maxClients, players)}`,
    `--max-units=${Math.min(1_000_000, Math.max(WORLD_DEFAULTS.maxUnits, players * units))}`,
    ...(scenario === "viewport" ? ["--filter-by-viewport"] : []),
    ...(visitors > 0
      ? [`--grace-seconds=${CHURN_LINGER_SECONDS}`, `--empty-seconds=${CHURN_LINGER_SECONDS}`]
      : []),
  ];
}

async function runWithProgress(server: LocalServer, settings: Settings): Promise<Report> {
  const [{ runLoadTest }, { SingleBar }] = await Promise.all([
    import("../loadtest/run.js"),
    import("cli-progress"),
  ]);
  // The SDK warns of each join that fails, and the report counts those.
  console.warn = () => {};
  const isOpenEnded = settings.scenario === "ramp";
  const bar = new SingleBar({
    format: `${isOpenEnded ? "" : "{bar} "}{seconds} s  {answered} answers/s  latency p99 {latency} ms  tick {tick} ms`,
    barsize: 20,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  let tickMs: number | null = null;
  try {
    return await runLoadTest(server.url, settings, (point) => {
      server.showLog();
      // The server's seconds drift against ours, so now and then one of ours has no report.
      tickMs = point.tickP50Ms ?? tickMs;
      const seconds = Math.round(point.seconds);
      const [answered, latency, tick] = [point.answeredPerSecond, point.latencyP99Ms, tickMs].map(figure);
      if (bar.isActive) bar.update(seconds, { seconds, answered, latency, tick });
      else bar.start(settings.duration, seconds, { seconds, answered, latency, tick });
    });
  } finally {
    bar.stop();
  }
}
