import { Command, InvalidArgumentError, Option } from "commander";
import type { HostSettings } from "../app/hosting/settings.js";
import { WORLD_DEFAULTS, type WorldRoomSettings } from "../app/room/world-settings.js";
import { DEFAULT_LIMITS, MAX_MESSAGE_BYTES, type NavigationLimits } from "../room/limits.js";
import { MOST_UNITS } from "../world/rules.js";
import { anyNumber, wholeNumber } from "./flags.js";
import { addMapOptions, type MapFlags } from "./map-options.js";

export type ServeFlags = Omit<HostSettings, "room"> &
  Omit<WorldRoomSettings, "map" | "record"> &
  NavigationLimits &
  MapFlags & { map?: string; units: number };

const DEFAULTS: Partial<ServeFlags> = {
  ...WORLD_DEFAULTS,
  ...DEFAULT_LIMITS,
  units: WORLD_DEFAULTS.unitsPerPlayer,
  host: "127.0.0.1",
  port: 2567,
  maxRooms: 64,
  maxMessageBytes: MAX_MESSAGE_BYTES,
  drainSeconds: 3,
  saveSeconds: 5,
  keepOldMaps: false,
  patchMap: false,
  maxSavedRooms: 10_000,
  logLevel: "info",
  openMetrics: false,
};

const parseCount = wholeNumber(1, 1_000_000);
const parseBytes = wholeNumber(1024, 2 ** 30);
const parseSeconds = anyNumber(0, 24 * 60 * 60);

/** Zero would delete each room as it fell asleep, and may well be meant as never. */
function parseDays(text: string): number {
  const days = anyNumber(0, 100_000)(text);
  if (days > 0) return days;
  throw new InvalidArgumentError("Expected more than 0. To keep rooms for ever, leave it out.");
}

function flag(flags: string, description: string, parse: (text: string) => unknown = parseText): Option {
  const option = new Option(flags, description).argParser(parse);
  return option.default(DEFAULTS[option.attributeName() as keyof ServeFlags]);
}

/** With a value, because the mere presence of a variable such as GRIDMARCH_EDITS=false must not mean yes. */
function toggle(name: string, description: string): Option {
  const option = flag(`${name} [yes|no]`, description, (text) => parseYesOrNo(text));
  return option.default(option.defaultValue, option.defaultValue ? "yes" : "no");
}

export function serveOptions(): Option[] {
  const groups = {
    "Options:": [
      flag("--map <file>", "the map (default: a generated one)"),
      flag("--host <address>", "where to listen; 0.0.0.0 lets other machines in"),
      flag("--port <n>", "0 picks a free one", wholeNumber(0, 65_535)),
      flag("--workers <n>", "search threads (default: cores - 1, at least 1)", wholeNumber(1, 256)),
      flag("--log-level <level>", "debug, info, warn, error or silent", parseLogLevel),
      toggle(
        "--open-metrics",
        "with --fog, give /metrics to other machines too, though it counts hidden units",
      ),
      flag("--drain-seconds <n>", "how long players may play on after SIGTERM", parseSeconds),
    ],
    "The room:": [
      flag("--units <n>", "how many each player starts with", wholeNumber(0, MOST_UNITS)),
      toggle("--edits", "whether players may change the map"),
      toggle("--teams", "make each player a team, whose units other players' cannot push or pass"),
      flag(
        "--fog [yes|no|walls]",
        "show a player only what its units see; walls: in a line of sight",
        parseFog,
      ),
      toggle(
        "--inspect",
        "show an inspector (the page at /?inspect) every unit, route and order, through fog and in a full room. " +
          "There is no login, so anyone who can reach the server can see all that, players too: keep it off in public",
      ),
      toggle("--filter-by-viewport", "send a client only its own units and those near its view"),
      flag(
        "--tolerance <cells>",
        "how far off a client's idea of a position may be (default: 0.1)",
        anyNumber(0.001, 10),
      ),
      flag("--grace-seconds <n>", "how long a dropped player's units wait", parseSeconds),
      flag(
        "--empty-seconds <n>",
        "how long an empty room stays open; with --data, it then sleeps",
        parseSeconds,
      ),
    ],
    "Limits:": [
      flag("--max-rooms <n>", "in this process", parseCount),
      flag("--max-queued-searches <n>", "in this process (default: 200000)", wholeNumber(4, 10_000_000)),
      flag("--max-clients <n>", "in a room", parseCount),
      flag("--max-units <n>", "in a room", wholeNumber(1, MOST_UNITS)),
      flag("--max-units-per-player <n>", "that one player may have", wholeNumber(1, MOST_UNITS)),
      flag("--max-units-per-order <n>", "that one message may name", wholeNumber(1, MOST_UNITS)),
      flag("--orders-per-second <n>", "from one client", parseCount),
      flag("--edits-per-second <n>", "from one client", parseCount),
      flag("--max-cells-per-edit <n>", "that one message may change", wholeNumber(1, 2 ** 24)),
      flag("--max-message-bytes <n>", "from a client", parseBytes),
      flag("--max-buffered-bytes <n>", "waiting for a client before it is dropped", parseBytes),
    ],
    "Saves:": [
      flag("--data <folder>", "keep rooms across restarts, in this folder or, with --redis, in Redis"),
      flag("--save-seconds <n>", "between two saves of a room", anyNumber(0.05, 24 * 60 * 60)),
      toggle("--patch-map", "move saved rooms that began on another map onto this one"),
      toggle("--keep-old-maps", "open saved rooms that began on another map, each on its own"),
      flag("--max-saved-rooms <n>", "past this many, a new room is refused", parseCount),
      flag("--forget-days <n>", "delete a room that has slept this long (default: never)", parseDays),
      flag("--record <folder>", "record each room there, for gridmarch replay"),
    ],
    "Several processes:": [
      flag("--redis <url>", "share rooms through this Redis, such as redis://localhost:6379"),
      flag(
        "--public-address <address>",
        "how players reach this process: host:port/path, or /path",
        parseAddress,
      ),
    ],
  };
  const own = Object.entries(groups).flatMap(([heading, options]) =>
    options.map((each) => each.helpGroup(heading)),
  );
  return [...own, ...addMapOptions(new Command()).options].map(withVariable);
}

/**
 * --max-rooms is also GRIDMARCH_MAX_ROOMS. An empty variable counts as unset, and so does the address that
 * Kubernetes puts in GRIDMARCH_PORT for a Service named gridmarch.
 */
function withVariable(option: Option): Option {
  // GRIDMARCH_DATA is taken: it tells tests and benchmarks where the public maps are.
  const name = option.name() === "data" ? "data-dir" : option.name();
  const variable = `GRIDMARCH_${name.toUpperCase().replaceAll("-", "_")}`;
  if (/^$|^(tcp|udp|sctp):\/\//.test(process.env[variable] ?? "")) delete process.env[variable];
  return option.env(variable);
}

/** An empty host would mean every interface. */
function parseText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Expected a value.");
  return text;
}

function parseYesOrNo(text: string, expected = "Expected yes or no."): boolean {
  if (/^(yes|true|on|1)$/i.test(text)) return true;
  if (/^(no|false|off|0)$/i.test(text)) return false;
  throw new InvalidArgumentError(expected);
}

function parseFog(text: string): boolean | "walls" {
  return /^walls$/i.test(text) ? "walls" : parseYesOrNo(text, "Expected yes, no or walls.");
}

function parseLogLevel(text: string): string {
  if (/^(debug|info|warn|error|silent)$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError("Expected debug, info, warn, error or silent.");
}

/** Clients put their own scheme in front, so one that was typed is dropped. */
function parseAddress(text: string): string {
  const address = text.replace(/^(http|ws)s?:\/\//i, "").replace(/\/+$/, "");
  const isUsable = /^[\w.~:/[\]-]+$/.test(address) && URL.canParse(`ws://${address.replace(/^\//, "host/")}`);
  if (isUsable) return address;
  throw new InvalidArgumentError(
    "Expected an address such as play.example.com:2567, or a path such as /game-1.",
  );
}
