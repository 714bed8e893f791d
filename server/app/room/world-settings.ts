import type { Room } from "@colyseus/core";
import type { Point } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { PathPool } from "../../pool/path-pool.js";
import { sharedPool } from "../../pool/shared-pool.js";
import { DEFAULT_LIMITS, type NavigationLimits } from "../../room/limits.js";
import type { RoomReport } from "../../room/sync/stats-feed.js";
import type { World } from "../../world/world.js";
import { spreadStarts } from "./starts.js";

export interface RoomRecording {
  /** Notes what a player is called, for whoever watches the recording. */
  name(owner: string, name: string): void;
  /** Called as the room ends. */
  finish(): Promise<void>;
}

/** The ready-made room is set up from these alone, never from what a client sends when it joins. */
export interface WorldRoomSettings {
  map: { grid: Grid; spawns: readonly Point[] };
  /** For clients to show. */
  mapName?: string;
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
  /** Make each player a team, so that different players' units are enemies. */
  teams?: boolean;
  /** Show a player only what its units have in sight; with "walls", in a line of sight. */
  fog?: boolean | "walls";
  /** Send each client only its own units and those near its `nav:viewport`. */
  filterByViewport?: boolean;
  /** Show whoever joins as an inspector every unit, route and plan, in a full room too. */
  inspect?: boolean;
  /** How long a dropped player's units wait for it. */
  graceSeconds?: number;
  /** How long a world outlives its last player. */
  emptySeconds?: number;
  /** How far a client's extrapolation may be off, in cells. */
  tolerance?: number;
  limits?: NavigationLimits;
  /** Called once a second for each room. */
  onReport?(room: Room, report: RoomReport): void;
  /** Called as each room opens. */
  record?(roomId: string, world: World): RoomRecording;
  onRefusedJoin?(room: Room, reason: string): void;
  /** Told of each fault in a room. Default: Colyseus's logger. */
  onError?(room: Room, error: unknown): void;
}

export const WORLD_DEFAULTS = {
  unitsPerPlayer: 12,
  maxUnitsPerPlayer: 10_000,
  maxUnits: 50_000,
  maxClients: 256,
  edits: true,
  teams: false,
  filterByViewport: false,
  inspect: false,
  graceSeconds: 30,
  emptySeconds: 60,
};

export type Setup = WorldRoomSettings &
  typeof WORLD_DEFAULTS & { pool: PathPool; starts: readonly Point[]; limits: Required<NavigationLimits> };

/** How many players a room has seats and units for. */
export const capacityOf = ({ maxClients, maxUnits, unitsPerPlayer }: Setup): number =>
  Math.min(maxClients, Math.floor(maxUnits / unitsPerPlayer));

const given = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

export function completeSettings(settings: WorldRoomSettings): Setup {
  const filled = { ...WORLD_DEFAULTS, ...given(settings) };
  const { map, unitsPerPlayer, pool = sharedPool(), limits = {} } = filled;
  return {
    ...filled,
    pool,
    limits: { ...DEFAULT_LIMITS, ...given(limits) },
    maxUnits: Math.max(filled.maxUnits, unitsPerPlayer),
    maxUnitsPerPlayer: Math.max(filled.maxUnitsPerPlayer, unitsPerPlayer),
    starts: map.spawns.length > 0 ? map.spawns : spreadStarts(map.grid),
  };
}
