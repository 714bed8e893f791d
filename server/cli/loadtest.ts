import { access, constants, stat, writeFile } from "node:fs/promises";
import { constants as system } from "node:os";
import { basename, dirname, sep } from "node:path";
import { Command } from "commander";
import { WORLD_DEFAULTS } from "../app/room/world-settings.js";
import { loadScript } from "../loadtest/clients/script.js";
import { type LocalServer, startLocalServer } from "../loadtest/local-server.js";
import { htmlReport } from "../loadtest/report/html-report.js";

import { textReport } from "../loadtest/report/text-report.js";
import type { Target } from "../loadtest/run.js";
import { fitSettings, mostVisitors, SCENARIOS, type Wishes } from "../loadtest/settings.js";
import { DEFAULT_SEED } from "../maps/generate.js";
import { type LoadtestFlags, loadtestOptions, toWishes } from "./loadtest-options.js";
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
    const wishes = toWishes(flags);
    if (flags.html !== undefined) await checkWritable(flags.html);
    const script = flags.bot === undefined ? undefined : await loadScript(flags.bot);
    const server = flags.url === undefined ? await startOwnServer(flags, wishes) : undefined;
    if (!server && mapFlagsOf(flags).length > 0)
      console.error("gridmarch: warning: with --url the map is the server's own");
    const target: Target = {
      url: server?.url ?? (flags.url as string),
      map: server ? mapName(flags) : null,
      ended: server?.ended,
      token: flags.token,
      options: flags.joinOptions,
      script,
    };
    try {
      const interruption = interruptOnSignals();
      const { runWithProgress } = await import("./loadtest-progress.js");
      const report = await runWithProgress(target, wishes, interruption, () => server?.showLog());
      server?.showLog();
      process.stdout.write(flags.json ? `${JSON.stringify(report)}\n` : textReport(report));
      if (flags.html !== undefined) await writeFile(flags.html, htmlReport(report));
      if (!report.passed) process.exitCode ??= TEST_FAILED;
    } catch (error) {
      // Only a signal has set it by now, and that is no bad input.
      if (process.exitCode === undefined) throw error;
      console.error(`gridmarch: ${(error as Error).message}`);
    } finally {
      await server?.stop();
      // A socket to a server that has hung cannot be closed through the SDK, and would keep the process alive.
      process.stdout.write("", () => setTimeout(() => process.exit(), 500).unref());
    }
  });
for (const option of loadtestOptions()) loadtestCommand.addOption(option);
addMapOptions(loadtestCommand);

/** Finds a bad name before the run rather than after it. */
async function checkWritable(file: string): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  if (existing?.isDirectory()) throw new Error(`cannot write --html ${file}: it is a folder`);
  await access(existing ? file : dirname(file) + sep, constants.W_OK).catch((error: Error) => {
    throw new Error(`cannot write --html ${file}: ${error.message}`);
  });
}

/** The run ends early and is reported, and the exit status is still the signal's. A second signal ends it at once. */
function interruptOnSignals(): AbortSignal {
  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => {
      process.exitCode = 128 + system.signals[signal];
      interruption.abort(`the test was interrupted by ${signal}`);
    });
  }
  return interruption.signal;
}

const mapFlagsOf = (flags: LoadtestFlags): string[] => [
  ...(flags.map === undefined ? [] : [`--map=${flags.map}`]),
  ...mapArguments(flags),
];

const mapName = ({ map = "default", mapSeed = DEFAULT_SEED }: LoadtestFlags): string =>
  map === "default" ? `the generated map of seed ${mapSeed}` : basename(map);

function startOwnServer(flags: LoadtestFlags, wishes: Wishes): Promise<LocalServer> {
  const workers = flags.workers ? [`--workers=${flags.workers}`] : [];
  return startLocalServer(new URL("main.js", import.meta.url), [
    ...mapFlagsOf(flags),
    ...workers,
    ...roomFlags(wishes),
  ]);
}

/** The server keeps its defaults, except where they would not let the bots in. */
function roomFlags(wishes: Wishes): string[] {
  const { scenario, clients, rooms, units, tolerance, joinRate } = fitSettings(wishes);
  const visitors = scenario === "churn" ? 2 * mostVisitors(joinRate) + 1 : 0;
  const players = Math.ceil(clients / rooms) + visitors + 1;
  return [
    // Bots that are to fit the map ask for their units once they have seen it.
    `--units=${wishes.units ?? 1}`,
    `--max-units-per-player=${Math.max(WORLD_DEFAULTS.maxUnitsPerPlayer, units)}`,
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
