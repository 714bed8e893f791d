import { InvalidArgumentError, Option } from "commander";
import { WORLD_ROOM } from "../../shared/protocol.js";
import { DEFAULT_LOAD, fitSettings, SCENARIOS, type Scenario, type Wishes } from "../loadtest/settings.js";
import { anyNumber, jsonObject, serverUrl, wholeNumber } from "./flags.js";
import type { MapFlags } from "./map-options.js";

export interface LoadtestFlags extends Omit<Wishes, "duration">, MapFlags {
  duration?: number;
  url?: string;
  map?: string;
  workers?: number;
  json?: boolean;
  html?: string;
  joinOptions?: Record<string, unknown>;
  token?: string;
  bot?: string;
}

const MAX_UNITS = 1_000_000;
const parseRate = anyNumber(0, 1_000_000);
const parseLimit = anyNumber(0, 1e12);

const flag = (
  flags: string,
  description: string,
  parse: (text: string) => unknown,
  byDefault?: unknown,
): Option => new Option(flags, description).argParser(parse).default(byDefault);

const shrinking = (value: number): string => `(default: ${value}, or what fits the map)`;

const choosing = (scenario: Scenario, option: Option): Option => option.implies({ scenario });

export function loadtestOptions(): Option[] {
  const groups = {
    "Options:": [
      flag("--url <url>", "a running server of yours (default: start one on loopback)", serverUrl),
      new Option("--map <file>", "the map for the server that is started (default: a generated one)"),
      flag("--workers <n>", "its search threads (default: cores - 1)", wholeNumber(1, 256)).conflicts("url"),
      new Option("--scenario <name>", "see below").choices(Object.keys(SCENARIOS)).default("steady"),
      flag("--clients <n>", `over all rooms ${shrinking(DEFAULT_LOAD.clients)}`, wholeNumber(1, 10_000)),
      flag("--units <n>", `for each client ${shrinking(DEFAULT_LOAD.units)}`, wholeNumber(1, MAX_UNITS)),
      flag(
        "--rate <n>",
        `single-unit orders a second, over all clients ${shrinking(DEFAULT_LOAD.rate)}`,
        parseRate,
      ),
      flag("--duration <seconds>", "(default: 10; in a ramp, 3 for each step)", anyNumber(0.1, 86_400)),
      flag("--warm-up <seconds>", "of orders at --rate first, which are not measured", anyNumber(0, 3600), 0),
      flag("--rooms <n>", "to spread the clients over", wholeNumber(1, 10_000), 1),
      new Option("--sync <kind>", "how units reach the clients (default: the stream, where offered)").choices(
        ["schema", "stream"],
      ),
      flag("--auditors <n>", "bots in each room that decode and check the state", wholeNumber(1, 10_000), 3),
      flag("--tolerance <cells>", "the server's sync tolerance", anyNumber(0.001, 10), 0.1),
      flag("--seed <n>", "for goals, walls and viewports", wholeNumber(0, 2 ** 31 - 1), 1),
      new Option("--json", "print the report as JSON"),
      flag("--html <file>", "also write it as a page with plots", parseHtmlFile),
    ],
    "For a room of your own:": [
      new Option("--room-name <name>", "the kind of room to join").default(WORLD_ROOM),
      flag("--join-options <json>", "what each client joins with", jsonObject),
      new Option("--token <token>", "each client's auth token"),
      new Option("--bot <file>", "a module that logs each client in, or sends your game's own messages"),
    ],
    "For one scenario (each selects it, unless --scenario is given):": [
      choosing(
        "burst",
        flag("--burst <n>", "orders (default: one for each unit)", wholeNumber(1, MAX_UNITS)),
      ),
      choosing("group", flag("--group-size <n>", "units in an order", wholeNumber(1, 50_000), 50)),
      choosing("edits", flag("--edit-rate <n>", "edits a second in each room", anyNumber(0, 10_000), 20)),
      choosing("viewport", flag("--view-share <share>", "of the map's area", anyNumber(0.0001, 1), 0.1)),
      choosing("flood", flag("--flood-rate <n>", "the flooder's orders a second", parseRate, 20_000)),
      choosing("overload", flag("--overload-rate <n>", "(default: ten times --rate)", parseRate)),
      choosing("churn", flag("--join-rate <n>", "visitors a second", anyNumber(0, 100), 2)),
    ],
    "Thresholds (missing one gives exit status 1):": [
      flag("--max-latency <ms>", "for the 99th percentile of latency", parseLimit),
      flag("--max-tick <ms>", "for the 99th percentile of a tick's length", parseLimit),
      flag("--max-bytes <n>", "that a client receives in a second", parseLimit),
      flag("--max-rejected <n>", "orders rejected or failed", parseLimit),
      flag("--max-memory-growth <percent>", "of the server, from the second quarter to the last", parseLimit),
    ],
  };
  return Object.entries(groups).flatMap(([heading, options]) =>
    options.map((each) => each.helpGroup(heading)),
  );
}

/** Picked by name, because they go into the report, and a token must not. */
export function toWishes(flags: LoadtestFlags): Wishes {
  const { scenario, roomName, sync, clients, rooms, units, rate, warmUp, auditors, tolerance, seed } = flags;
  const { burst, groupSize, editRate, viewShare, floodRate, overloadRate, joinRate } = flags;
  const { maxLatency, maxTick, maxBytes, maxRejected, maxMemoryGrowth } = flags;
  const { duration = scenario === "ramp" ? 3 : 10 } = flags;
  const wishes = {
    ...{ scenario, roomName, sync, clients, rooms, units, rate, duration, warmUp, auditors, tolerance, seed },
    ...{ burst, groupSize, editRate, viewShare, floodRate, overloadRate, joinRate },
    ...{ maxLatency, maxTick, maxBytes, maxRejected, maxMemoryGrowth },
  };
  const most = fitSettings(wishes);
  if (rooms > most.clients)
    throw new Error(`--rooms ${rooms} needs at least as many --clients, not ${most.clients}`);
  if (most.clients * most.units > MAX_UNITS)
    throw new Error(`--clients times --units must be at most ${MAX_UNITS}`);
  if (scenario === "ramp" && rate === 0)
    throw new Error("a ramp multiplies its first rate, so it cannot start from --rate 0");
  return wishes;
}

/** Otherwise `--html level.tmj`, with the report's name forgotten, would overwrite the level. */
function parseHtmlFile(file: string): string {
  if (/\.html?$/i.test(file)) return file;
  throw new InvalidArgumentError("Expected a name that ends in .html.");
}
