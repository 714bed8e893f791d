import type { OrderOutcome, UnitOrder } from "./outcomes.js";
import type { GridEdit, Point, Rect } from "./space.js";

/** The name of the ready-made room. */
export const WORLD_ROOM = "world";

/** At tick T the unit is at `x + vx * (T - tick)`, likewise y, within the sync tolerance. */
export interface UnitMotion {
  owner: string;
  radius: number;
  x: number;
  y: number;
  vx: number;
  vy: number;
  tick: number;
}

interface Numbered {
  /** A number of the client's choosing, which every answer repeats. */
  order?: number;
}

interface ForUnits extends Numbered {
  units: number[];
}

export interface ClientMessages {
  "nav:move": ForUnits & Point & { partial?: boolean; range?: number; queue?: boolean };
  "nav:follow": ForUnits & { target: number; range?: number; queue?: boolean };
  "nav:patrol": ForUnits & { points: Point[]; queue?: boolean };
  "nav:hold": ForUnits & { queue?: boolean };
  /** Answered by `nav:done`, after the `cancelled` outcomes that it causes. */
  "nav:stop": ForUnits;
  /** Answered by `nav:done` after the `nav:edits` that shows it, or by `nav:error`. */
  "nav:edit": Numbered & GridEdit;
  /** Asks for `nav:grid` now and `nav:edits` from then on. */
  "nav:watch-grid": Record<string, never>;
  /** Replaces the list of the client's own units for which it gets `nav:routes`. */
  "nav:watch-routes": { units: number[] };
  /** The part of the map that the client shows; a room that filters by viewport sends only units near it. */
  "nav:viewport": Rect;
  /** Asks for `nav:orders`. After a reconnection it tells which requests were lost on their way in. */
  "nav:list-orders": Record<string, never>;
}

/** What the ready-made room takes as well. */
export interface WorldRoomClientMessages {
  /** Adds units near a point, or near the player's start. Answered by `nav:done` or `nav:error`. */
  "nav:spawn": Numbered & { count: number } & Partial<Point>;
  "nav:rename": Numbered & { name: string };
  /** Turns `nav:stats` on or off for this client. */
  "nav:watch-stats": { enabled: boolean };
}

/** `cells` is zlib data: blocked (0 or 1), then penalty, then terrain index, each one byte a cell, row by row. */
export interface GridPatch extends Rect {
  cells: Uint8Array;
}

export interface GridUpdate {
  version: number;
  /** Terrain names by index. */
  terrainKinds: string[];
  patches: GridPatch[];
}

export interface RouteUpdate {
  unit: number;
  /** The corners that remain, as x, y, x, y and so on; empty once the unit has no route. */
  points: number[];
  /** How far before each corner the unit starts to turn. */
  turnDistance: number;
}

export interface ServerMessages {
  "nav:started": UnitOrder[];
  "nav:outcomes": OrderOutcome[];
  /** A numbered request that has no outcome of its own has taken effect. */
  "nav:done": { order: number };
  "nav:error": { reason: string; order?: number };
  /** The whole grid. `owner` is what this client's units carry in their `owner` field. */
  "nav:grid": GridUpdate & { width: number; height: number; owner: string };
  "nav:edits": GridUpdate;
  "nav:routes": RouteUpdate[];
  /** This client's orders that still await an outcome. It follows every other answer to earlier requests. */
  "nav:orders": { open: number[] };
}

/** What happened in a room since its last report; sent once a second. */
export interface RoomStats {
  intervalMs: number;
  /** The length of every tick, from the start of the step to the end of sending. */
  tickMs: number[];
  /** Searches whose results were applied. */
  paths: number;
  /** For an even sample of at most 100 of those: time queued, searching, and waiting for the tick. */
  waitMs: number[];
  searchMs: number[];
  tickWaitMs: number[];
  /** Searches waiting in the process's pool. */
  queueDepth: number;
  workers: number;
  units: number;
  clients: number;
  /** Bytes sent to the client that gets this report. */
  bytesSent: number;
  /** The server process's resident memory. */
  memoryBytes: number;
}

export interface WorldRoomServerMessages {
  "nav:stats": RoomStats;
}

/** An entry of the ready-made room's `state.players`, keyed by owner. Join with `{ name }` to set the name. */
export interface PlayerInfo {
  name: string;
  /** As `#rrggbb`. */
  color: string;
  connected: boolean;
}
