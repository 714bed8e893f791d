import { ErrorCode, type Room } from "colyseus.js";
import { NavClient, type PlayerInfo } from "../../index.js";

const JOIN_TIMEOUT_MS = 10_000;
/** The SDK mends a dropped socket for about 15 s, and the page then joins afresh. */
const RECONNECTION = { maxDelay: 2000, maxRetries: 10 };

export type Players = ReadonlyMap<string, PlayerInfo>;

/** The ready-made room's state. Someone's own room, under inspection, has none of it. */
export interface WorldState {
  players: Players;
  edits: boolean;
  /** Under fog, how far units see; else 0. */
  sight: number;
  /** Whether inspectors are shown everything. */
  inspect: boolean;
}

export interface Connection {
  room: Room<unknown, WorldState>;
  nav: NavClient;
  /** Something that the player should know about how the join went. */
  notice?: string;
  /** Set once the room has been left for good. */
  closeCode?: number;
}

/** A join that was given up must not go on, since it would take the seat from the next. */
export const fetchInTime: typeof fetch = (url, options) =>
  fetch(url, { ...options, signal: AbortSignal.timeout(JOIN_TIMEOUT_MS) });

/** The server answered, and said no. */
export class Refusal extends Error {}

/** Waits for a join and then for the room's grid and units. Rejects with words for the player. */
export async function attach(joining: Promise<Room>): Promise<Connection> {
  const room = await inTime(joining).catch((error) => {
    const isRefused = error.code >= ErrorCode.MATCHMAKE_NO_HANDLER;
    throw isRefused ? new Refusal(error.message) : new Error("The server cannot be reached.");
  });
  Object.assign(room.reconnection, RECONNECTION);
  // Reports may already be on their way to a seat that was taken back, and a game has messages of its own.
  room.onMessage("*", () => {});
  // Before the helper's own listener, so that the code is known by the time its status is `closed`.
  room.onLeave((code) => {
    connection.closeCode = code;
  });
  const connection: Connection = { room, nav: new NavClient(room, { closeWhenSilent: true }) };
  await connection.nav.ready.catch((error) => {
    hangUp(room);
    throw error;
  });
  return connection;
}

/** Closes the socket without giving up the seat. */
export function hangUp(room: Room): void {
  room.reconnection.enabled = false;
  room.connection.close();
}

function inTime(joining: Promise<Room>): Promise<Room> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error("timed out"));
      joining.then(hangUp, () => {});
    }, JOIN_TIMEOUT_MS);
    joining.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
