import type { Room } from "@colyseus/core";
import type { Outcome } from "../../shared/outcomes.js";
import type { RoomStats } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import type { PathPool } from "../pool/path-pool.js";
import type { NavigationLimits } from "./limits.js";

/** What happened in a room since its last report. */
export interface RoomReport extends Omit<RoomStats, "bytesSent" | "memoryBytes"> {
  outcomes: Partial<Record<Outcome, number>>;
  /** Messages that were refused in whole or in part. */
  refusals: number;
  /** To all of the room's clients. */
  bytesSent: number;
}

/** The ready-made room is set up from these alone, never from what a client sends when it joins. */
export interface WorldRoomSettings {
  map: { grid: Grid; spawns: readonly Point[] };
  /** Default: the process's shared pool. */
  pool?: PathPool;
  unitsPerPlayer?: number;
  /** Never below `unitsPerPlayer`. */
  maxUnitsPerPlayer?: number;
  /** In one room. Never below `unitsPerPlayer`. */
  maxUnits?: number;
  maxClients?: number;
  /** Whether players may edit the map. */
  edits?: boolean;
  /** Send each client only its own units and those near its `nav:viewport`. */
  filterByViewport?: boolean;
  /** How long a dropped player's units wait for it. */
  graceSeconds?: number;
  /** How long a world outlives its last player. */
  emptySeconds?: number;
  /** How far a client's extrapolation may be off, in cells. */
  tolerance?: number;
  limits?: NavigationLimits;
  /** Called once a second for each room. */
  onReport?(room: Room, report: RoomReport): void;
  /** Told of each fault in a room. Default: Colyseus's logger. */
  onError?(room: Room, error: unknown): void;
}

export const WORLD_DEFAULTS = {
  unitsPerPlayer: 12,
  maxUnitsPerPlayer: 10_000,
  maxUnits: 50_000,
  maxClients: 256,
  edits: true,
  filterByViewport: false,
  graceSeconds: 30,
  emptySeconds: 60,
};
