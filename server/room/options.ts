import type { Client } from "@colyseus/core";
import { z } from "zod";
import type { Orders, OrderType } from "../../shared/commands/orders.js";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { GridEdit, Point } from "../../shared/space.js";
import { Grid } from "../grid/grid.js";
import type { MapOptions } from "../maps/types.js";
import type { SearchTiming } from "../search/routes.js";
import type { WorldOptions } from "../world/types.js";
import { DEFAULT_LIMITS, type NavigationLimits } from "./limits.js";
import type { PersistOptions } from "./persist/options.js";
import type { RoomReport } from "./sync/stats-feed.js";

/** A unit as hooks see it. The object is live, so copy what you want to keep. */
export interface UnitInfo extends Readonly<Point> {
  readonly id: number;
  readonly owner: string;
  readonly radius: number;
  readonly team?: string;
}

/** An order from a client, with its shape already checked. */
export type ClientOrder = { units: number[]; queue?: boolean } & (
  | { [Type in OrderType]: { type: Type } & Orders[Type] }[OrderType]
  | { type: "stop" }
  | { type: "steer"; x: number; y: number }
  | { type: "face"; angle: number | null }
);

/** A hook's answer. Only `true` allows. A string refuses, and is the reason that the client gets. */
export type Verdict = boolean | string;

export interface NavigationOptions extends WorldOptions {
  /** The path of a map file, which each process reads once, or a grid. The room edits a copy of its own. */
  map: string | Grid;
  /** Passed to `loadMap` when `map` is a file. */
  mapOptions?: MapOptions;
  /** Bytes from `world.save()` to carry on from, or a function that finds them as the room is created. */
  restore?: Uint8Array | (() => Uint8Array | undefined | Promise<Uint8Array | undefined>);
  /** Saves the world in a store, so that it survives restarts and changes to its map file. Needs `ownerOf`. */
  persist?: PersistOptions;
  /** How far a client's estimate of a unit's position may stray before it is corrected, in cells. Default 0.1. */
  tolerance?: number;
  limits?: NavigationLimits;
  /** Send each client only its own units and those near its `nav:viewport`. Needs `FilteredNavState`. */
  filterByViewport?: boolean;
  /**
   * How units are sent to clients: in `state.nav.units`, as a stream of binary messages, or as each client
   * chooses. Default "schema".
   */
  sync?: "schema" | "stream" | "both";
  /**
   * Show a client only the units within `sight` of its own, its team's or its allies' units. With `walls`, there
   * must also be a line of sight.
   */
  fog?: boolean | { walls?: boolean };
  /** Let clients watch `nav:stats`. */
  stats?: boolean;
  /** What becomes of an owner's units once its last client has left for good. Default "despawn", or "stop" with `persist`. */
  whenOwnerLeaves?: "despawn" | "stop" | "keep" | ((owner: string, units: number[]) => void);

  /** The `owner` of this client's units; asked once, before the room's `onJoin`. Default: its session id. */
  ownerOf?(client: Client): string;
  /** This client's team, for fog. Asked before the room's `onJoin`, and before each patch until it returns a team. */
  teamOf?(client: Client): string | undefined;
  /** Whether a client may command a unit. Asked for each unit of an order. Default: only the unit's owner may. */
  canCommand?(client: Client, unit: UnitInfo): Verdict;
  /** Whether a client may give an order. Asked once, with the units that passed `canCommand`. Default: yes. */
  canOrder?(client: Client, order: ClientOrder): Verdict;
  /** Whether a client may edit the grid. The edit has been clipped to the grid. Default: no. */
  canEdit?(client: Client, edit: GridEdit & { width: number; height: number }): Verdict;
  /** Whether a client may see a unit that it does not own. Asked before each patch. Needs `FilteredNavState`. */
  canSee?(client: Client, unit: UnitInfo): boolean;
  /** Whether a client may watch the route and orders of a unit that it sees but does not own. Default: no. */
  canInspect?(client: Client, unit: UnitInfo): boolean;
  /** @internal Whether neither fog nor `canSee` hides any unit from this client. Asked once, as it joins. */
  seesAll?(client: Client): boolean;

  /** Called for each outcome, which has the world's order number. `client` is set if a client gave the order. */
  onOutcome?(outcome: OrderOutcome, client: Client | undefined): void;
  /** Called for each message from a client that was refused, in whole or in part. */
  onRefused?(client: Client, reason: string): void;
  /** Called for each search from the pool, as its result is applied. */
  onSearch?(timing: SearchTiming): void;
  /**
   * Called with what a hook threw, why a save failed, or the fault that is closing the room. Default: Colyseus's
   * logger.
   */
  onError?(error: unknown): void;
  /** @internal Once a second, for a host's metrics. */
  onReport?(report: RoomReport): void;
}

export interface Settings extends NavigationOptions {
  tolerance: number;
  limits: Required<NavigationLimits>;
  sync: NonNullable<NavigationOptions["sync"]>;
  fog?: { walls: boolean };
  persist?: PersistOptions & { everyMs: number; graceMs: number };
}

/** Whether some units are secret, and not just left out to save bytes. */
export const hides = ({ fog, canSee }: Settings): boolean => Boolean(fog || canSee);
export const filters = (settings: Settings): boolean => hides(settings) || Boolean(settings.filterByViewport);

const isFunction = (value: unknown): boolean => typeof value === "function";
const hook = z.custom(isFunction, "expected a function").optional();
const limit = (byDefault: number) => z.number().min(1).default(byDefault);

/** A timer that is set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const persist = z.strictObject({
  store: z.custom((store) => isFunction(Object(store).lease), "expected what fileStore or redisStore gives"),
  key: z.union([z.string(), z.custom(isFunction)], "expected a string, or a function of the room"),
  everyMs: z.number().min(1).max(MAX_TIMER_MS).default(5000),
  extra: hook,
  graceMs: z.number().min(0).default(60_000),
  host: z.custom().optional(),
} satisfies Record<keyof PersistOptions, z.ZodType>);

const fields = z.strictObject({
  map: z.union([z.string().min(1), z.instanceof(Grid)], "expected the path of a map file, or a Grid"),
  mapOptions: z.looseObject({}).optional(),
  restore: z
    .custom(
      (restore) => restore instanceof Uint8Array || isFunction(restore),
      "expected the bytes of a save, or a function",
    )
    .optional(),
  persist: persist.optional(),
  pool: z.custom((pool) => isFunction(Object(pool).openSession), "expected a PathPool").optional(),
  tickMs: z.number().positive().optional(),
  classes: z.looseObject({}).optional(),
  transparent: z.array(z.string()).optional(),
  opaque: z.array(z.string()).optional(),
  tileLocked: z.boolean().optional(),
  historyMs: z.number().min(0).optional(),
  maxUnits: z.int().positive().optional(),
  tolerance: z.number().min(0.001).default(0.1),
  limits: z
    .strictObject(Object.fromEntries(Object.entries(DEFAULT_LIMITS).map(([name, n]) => [name, limit(n)])))
    .prefault({}),
  filterByViewport: z.boolean().optional(),
  sync: z.enum(["schema", "stream", "both"]).default("schema"),
  fog: z
    .union(
      [z.boolean(), z.strictObject({ walls: z.boolean().optional() })],
      "expected true, false or { walls }",
    )
    .transform((fog) => (fog ? { walls: fog !== true && fog.walls === true } : undefined))
    .optional(),
  stats: z.boolean().optional(),
  whenOwnerLeaves: z
    .union(
      [z.enum(["despawn", "stop", "keep"]), z.custom(isFunction)],
      'expected "despawn", "stop", "keep" or a function',
    )
    .optional(),
  ownerOf: hook,
  teamOf: hook,
  canCommand: hook,
  canOrder: hook,
  canEdit: hook,
  canSee: hook,
  canInspect: hook,
  seesAll: hook,
  onOutcome: hook,
  onRefused: hook,
  onSearch: hook,
  onError: hook,
  onReport: hook,
} satisfies Record<keyof NavigationOptions, z.ZodType>);

const shape = fields
  .refine(({ persist, restore }) => !(persist && restore), {
    path: ["persist"],
    message: "it cannot be given with restore, as it opens its own save",
  })
  .refine(({ persist, ownerOf }) => !persist || ownerOf, {
    path: ["ownerOf"],
    message: "persist needs it to give a lasting id, as a session's id does not come back",
  });

/** Fills in defaults, or throws an error that names the option at fault. */
export function checkOptions(options: NavigationOptions): Settings {
  const { data, error } = shape.safeParse(options);
  if (!error) return data as unknown as Settings;
  const { path, message } = error.issues[0];
  throw new TypeError(`NavigationPlugin ${["options", ...path].join(".")}: ${message}`);
}
