import type { Alliance } from "./alliances.js";
import type { Activity, Orders, OrderType } from "./commands/orders.js";
import type { OrderOutcome, UnitOrder } from "./outcomes.js";
import type { GridEdit, GridLink, Point, Rect } from "./space.js";
import type { Gait, SyncedField, Traits } from "./unit-fields.js";

/** The name of the ready-made room. */
export const WORLD_ROOM = "world";

/** What the ready-made room reads from a join; any room that offers both kinds of sync reads `sync`. */
export interface JoinOptions {
  name?: string;
  sync?: "schema" | "stream";
  /** A secret. Whoever joins with it again has the same units. */
  key?: string;
  /** Watch an open room of `serve` without playing in it. */
  inspect?: boolean;
}

/** The ready-made room closes a connection with this code when another joins with its key. */
export const SEAT_TAKEN_OVER = 4100;
/** And it closes an inspector's with this code when it ends for want of players. */
export const NO_PLAYERS_LEFT = 4101;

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

/** What seldom changes about a unit. The stream leaves out an optional field that has its default. */
export interface UnitTraits extends Partial<Pick<Traits, SyncedField>> {
  owner: string;
  radius: number;
  /** Cells a second on plain ground; 0 while it is paused. */
  topSpeed: number;
  /** Whether it has been told which way to `face`. */
  faced?: boolean;
}

/** A unit as the schema and the stream both give it. */
export interface SyncedUnit extends UnitMotion, UnitTraits {
  activity: Activity;
  /** In radians. It holds at rest and while `sliding`; at other times the unit faces the way that it goes. */
  heading: number;
  /** Whether it moves some other way than it faces, as when it is pushed. */
  sliding: boolean;
  /** The game's own data, as JSON. */
  data?: string;
}

interface Numbered {
  /** A number of the client's choosing, which every answer repeats. */
  order?: number;
}

interface ForUnits extends Numbered {
  units: number[];
}

type OrderMessages = { [Type in OrderType as `nav:${Type}`]: ForUnits & Orders[Type] };

export interface ClientMessages extends OrderMessages {
  /** With `input`, a move of one unit is also told of in `nav:steered`. That is the number of its first tick. */
  "nav:move": OrderMessages["nav:move"] & { input?: number };
  /** Without an angle, the units face their way again. Answered by `nav:done` or `nav:error`. */
  "nav:face": ForUnits & { angle?: number | null };
  /** Answered by `nav:done`, after the `cancelled` outcomes that it causes. */
  "nav:stop": ForUnits;
  /** One tick of walking in a direction. `input` is a number that rises by one with each. See `nav:steered`. */
  "nav:steer": Point & { unit: number; input: number };
  /** Answered by `nav:previewed` or `nav:error`. */
  "nav:preview": Numbered & Point & { unit: number };
  /** Answered by `nav:reached` or `nav:error`. */
  "nav:reachable": Numbered & { unit: number; budget: number };
  /** Answered by `nav:done` after the `nav:edits` that shows it, or by `nav:error`. */
  "nav:edit": Numbered & GridEdit;
  /** Asks for `nav:grid` now and `nav:edits` from then on. */
  "nav:watch-grid": Record<string, never>;
  /** Asks for `nav:crossings` and `nav:no-way` and, if this client streams, for `nav:stream` from a snapshot on. */
  "nav:watch-units": { version: number };
  /** Replaces the list of units for which the client gets `nav:routes`. */
  "nav:watch-routes": Numbered & { units: number[] };
  /** Replaces the list of units for which the client gets `nav:plans`. */
  "nav:watch-plans": Numbered & { units: number[] };
  /** Turns `nav:stats` on or off for this client, in a room that shares them. */
  "nav:watch-stats": Numbered & { enabled: boolean };
  /** The part of the map that the client shows; a room that filters by viewport sends only units near it. */
  "nav:viewport": Numbered & Rect;
  /** Asks for `nav:orders`. After a reconnection it tells which requests were lost on their way in. */
  "nav:list-orders": Numbered;
  /** Answered at once by `nav:pong`. Colyseus's own ping has one callback, which is the game's to use. */
  "nav:ping": Numbered;
}

/** What the ready-made room takes as well. */
export interface WorldRoomClientMessages {
  /** Adds units near a point, or near the player's start. Answered by `nav:done` or `nav:error`. */
  "nav:spawn": Numbered & { count: number } & Partial<Point>;
  "nav:rename": Numbered & { name: string };
  /** These four edit the map, and are answered by `nav:done` or `nav:error`. `from` and `to` are cells. */
  "nav:link": Numbered & { from: Point; to: Point; oneWay?: boolean; durationMs?: number };
  "nav:unlink": Numbered & { link: number };
  /** A gate lets the player's team through. */
  "nav:place": Numbered & Rect & { gate?: boolean };
  "nav:demolish": Numbered & { structure: number };
}

/**
 * `cells` is zlib data: blocked (0 or 1), then penalty, then terrain index, each one byte a cell, row by row. Once a
 * room has had a fence, a plane of fences follows, as `fences.ts` lays it out.
 */
export interface GridPatch extends Rect {
  cells: Uint8Array;
}

/**
 * A building or a gate. Its cells are blocked in the grid, even those of a gate, through which units of `team`
 * and its allies pass.
 */
export interface StructureInfo extends Rect {
  id: number;
  team?: string;
  gate: boolean;
}

/** In `nav:grid`, `added` is the whole list. */
export interface ListUpdate<Item> {
  added: Item[];
  removed: number[];
}

export interface GridUpdate {
  version: number;
  /** Terrain names by index. */
  terrainKinds: string[];
  patches: GridPatch[];
  /** Left out if there is nothing to tell. */
  links?: ListUpdate<GridLink>;
  structures?: ListUpdate<StructureInfo>;
}

/** What holds for a client as long as it is in the room. */
export interface RoomRules {
  /** What this client's units carry in their `owner` field. */
  owner: string;
  team?: string;
  /** How this client gets its units. */
  sync: "schema" | "stream";
  fog?: { walls: boolean };
  /** Whether the room shares `nav:stats`. */
  stats: boolean;
  directions: 4 | 8;
  tileLocked: boolean;
  /** A cell's size in the map file's pixels, and the cell of that file at the grid's corner. */
  tileSize: { width: number; height: number };
  origin: Point;
  /** For each movement class, its rules by kind of terrain; `"*"` covers the kinds that are not named. */
  classes: Record<string, Record<string, { cost?: number; speed?: number } | "forbidden">>;
}

export interface RouteUpdate {
  unit: number;
  /** The corners that remain, as x, y, x, y and so on; empty once the unit has no route. */
  points: number[];
  /** How far before each corner the unit starts to turn. */
  turnDistance: number;
  /** The route goes on past these corners, and is sent again as the unit walks. */
  more?: true;
}

export interface PlannedOrder {
  type: OrderType;
  /** The order's number. A client gets its own number for an order that it gave, and none for any other. */
  order?: number;
  /** The goal, or the points of the patrol. */
  points: Point[];
  /** The id of the unit that it follows. A client gets it only if it may know of that unit. */
  target?: number;
}

/** A unit's orders, as a client gets them. */
export interface UnitPlan {
  unit: number;
  /** The present order, then queued ones; empty once it has none. */
  orders: PlannedOrder[];
  /** What keeps the unit from moving. It is sent only to a client that watches at most eight units. */
  waiting?: string;
}

/** At `tick` a unit entered a link, from which it comes out at `to` after `ticks`. */
export interface Crossing {
  unit: number;
  link: number;
  to: Point;
  tick: number;
  ticks: number;
}

/** Exactly where a unit was at `tick`, when every input up to `input` had been used or dropped. */
export interface SteerReceipt extends Point {
  unit: number;
  input: number;
  tick: number;
  /** The way that it walks, as a unit vector. */
  headingX: number;
  headingY: number;
  /** How many inputs wait their turn. */
  waiting: number;
  /** It is inside a link. */
  crossing?: true;
  /** It is being pushed along the ground, or over walls. */
  push?: "slide" | "leap";
  /** It has been set down somewhere since the last receipt, as by a teleport. */
  jumped?: true;
  /** While it is on a predicted move, each tick of which counts as an input. */
  walk?: WalkReceipt;
}

export interface WalkReceipt extends Required<Omit<Gait, "speed">> {
  /** The `input` that the move came with. */
  first: number;
  /** Until then, the unit stands or walks on along its last route. */
  started: boolean;
  /** The next few corners, as far as a link. */
  points: Point[];
}

export interface ServerMessages {
  "nav:started": UnitOrder[];
  "nav:outcomes": OrderOutcome[];
  /** A numbered request that has no outcome of its own has taken effect. */
  "nav:done": { order: number };
  "nav:error": { reason: string; order?: number };
  /** The whole grid. */
  "nav:grid": GridUpdate & RoomRules & { width: number; height: number };
  "nav:edits": GridUpdate;
  /** To those who watch the grid: the whole list, when it changes. Where units may be hidden, only the client's team's. */
  "nav:allies": readonly Alliance[];
  "nav:routes": RouteUpdate[];
  /** This client's orders that still await an outcome. It follows every other answer to earlier requests. */
  "nav:orders": Numbered & { open: number[] };
  /** Units whose path has come back, and does not reach the goal of their order. */
  "nav:no-way": UnitOrder[];
  "nav:plans": UnitPlan[];
  /** Sent just before the state that shows them. */
  "nav:crossings": Crossing[];
  /** One with each patch; `shared/stream` reads it. */
  "nav:stream": Uint8Array;
  "nav:steered": SteerReceipt[];
  /** An input that was not taken. Its unit stays as it was. */
  "nav:steer-refused": { unit: number; input: number; reason: string };
  /** `points` is x, y, x, y and so on. */
  "nav:previewed": Numbered & { status: string; points: number[]; distance: number; more?: true };
  /** `cells` is x, y and cost for each cell in turn. */
  "nav:reached": Numbered & { cells: number[] };
  "nav:pong": Numbered;
  "nav:stats": RoomStats;
}

/**
 * What happened in a room since its last report, which is sent once a second. In a room that hides units,
 * `units` and the searches count only the client's own, and `queueDepth` and `memoryBytes` are 0.
 */
export interface RoomStats {
  intervalMs: number;
  /** The length of every tick, from the start of the step to the end of sending. */
  tickMs: number[];
  /** The longest time between the ends of two ticks. */
  longestGapMs: number;
  /** How much of the time the process's main thread was at work, from 0 to 1. */
  busyShare: number;
  /** How many more cores the process's ticks and searches would have used, if the machine had had any free. */
  missingCores: number;
  /** How many searches had their results applied. */
  paths: number;
  /** For an even sample of at most 100 of those searches, how long each was queued. */
  waitMs: number[];
  /** How long each search of that sample ran. */
  searchMs: number[];
  /** How long each answer of that sample waited for a tick to apply it. */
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

/**
 * An entry of `state.players`, keyed by owner, in the room of `gridmarch serve`. Join with `{ name }` to set the
 * name.
 */
export interface PlayerInfo {
  name: string;
  /** As `#rrggbb`. */
  color: string;
  connected: boolean;
  /** Empty in a room without teams. */
  team?: string;
}
