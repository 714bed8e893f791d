import type { Client } from "@colyseus/core";
import { z } from "zod";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { GridEdit, Point } from "../../shared/space.js";
import { Grid } from "../grid/grid.js";
import type { MapOptions } from "../maps/types.js";
import type { SearchTiming } from "../search/routes.js";
import type { WorldOptions } from "../world/types.js";
import { DEFAULT_LIMITS, type NavigationLimits } from "./limits.js";

/** A unit as hooks see it. The object is live, so copy what you want to keep. */
export interface UnitInfo extends Readonly<Point> {
  readonly id: number;
  readonly owner: string;
  readonly radius: number;
}

/** An order from a client, with its shape already checked. */
export type ClientOrder = { units: number[]; queue?: boolean } & (
  | { type: "move"; x: number; y: number; partial?: boolean; range?: number }
  | { type: "follow"; target: number; range?: number }
  | { type: "patrol"; points: Point[] }
  | { type: "hold" }
  | { type: "stop" }
);

/** Only `true` allows. A string refuses, and is the reason that the client gets. */
export type Verdict = boolean | string;

export interface NavigationOptions extends WorldOptions {
  /** A file, read once for each process, or a grid. Either way the room edits a copy of its own. */
  map: string | Grid;
  /** Passed to `loadMap` when `map` is a file. */
  mapOptions?: MapOptions;
  /** How far a client's extrapolation may be from the true position, in cells. Default 0.1. */
  tolerance?: number;
  limits?: NavigationLimits;
  /** Send each client only its own units and those near its `nav:viewport`. Needs `FilteredNavState`. */
  filterByViewport?: boolean;
  /** What becomes of an owner's units once its last client has left for good. Default "despawn". */
  whenOwnerLeaves?: "despawn" | "stop" | "keep" | ((owner: string, units: number[]) => void);

  /** The `owner` of this client's units; asked once, before the room's `onJoin`. Default: its session id. */
  ownerOf?(client: Client): string;
  /** Asked for each unit of an order. Default: only the owner may. */
  canCommand?(client: Client, unit: UnitInfo): Verdict;
  /** Asked once for each order, with the units that passed `canCommand`. Default: yes. */
  canOrder?(client: Client, order: ClientOrder): Verdict;
  /** Asked for each edit, clipped to the grid. Default: no. */
  canEdit?(client: Client, edit: GridEdit & { width: number; height: number }): Verdict;
  /** Asked before each patch, for each unit that the client does not own. Needs `FilteredNavState`. */
  canSee?(client: Client, unit: UnitInfo): boolean;

  /** Each outcome from the world, under the world's order number. `client` is set if a client gave the order. */
  onOutcome?(outcome: OrderOutcome, client: Client | undefined): void;
  /** Each message that was refused in whole or in part. */
  onRefused?(client: Client, reason: string): void;
  /** Each search from the pool, as its result is applied. */
  onSearch?(timing: SearchTiming): void;
  /** What a hook threw, or the fault that is closing the room. Default: Colyseus's logger. */
  onError?(error: unknown): void;
}

export type Settings = NavigationOptions & { tolerance: number; limits: Required<NavigationLimits> };

const isFunction = (value: unknown): boolean => typeof value === "function";
const hook = z.custom(isFunction, "expected a function").optional();
const limit = (byDefault: number) => z.number().min(1).default(byDefault);

const shape = z.strictObject({
  map: z.union([z.string().min(1), z.instanceof(Grid)], "expected the path of a map file, or a Grid"),
  mapOptions: z.looseObject({}).optional(),
  pool: z.custom((pool) => isFunction(Object(pool).openSession), "expected a PathPool").optional(),
  tickMs: z.number().positive().optional(),
  classes: z.looseObject({}).optional(),
  maxUnits: z.int().positive().optional(),
  tolerance: z.number().min(0.001).default(0.1),
  limits: z
    .strictObject(Object.fromEntries(Object.entries(DEFAULT_LIMITS).map(([name, n]) => [name, limit(n)])))
    .prefault({}),
  filterByViewport: z.boolean().optional(),
  whenOwnerLeaves: z
    .union(
      [z.enum(["despawn", "stop", "keep"]), z.custom(isFunction)],
      'expected "despawn", "stop", "keep" or a function',
    )
    .optional(),
  ownerOf: hook,
  canCommand: hook,
  canOrder: hook,
  canEdit: hook,
  canSee: hook,
  onOutcome: hook,
  onRefused: hook,
  onSearch: hook,
  onError: hook,
} satisfies Record<keyof NavigationOptions, z.ZodType>);

/** Fills in defaults, or throws an error that names the option at fault. */
export function checkOptions(options: NavigationOptions): Settings {
  const { data, error } = shape.safeParse(options);
  if (!error) return data as unknown as Settings;
  const { path, message } = error.issues[0];
  throw new TypeError(`NavigationPlugin ${["options", ...path].join(".")}: ${message}`);
}
