import { Client, type Room } from "colyseus.js";
import { NavClient, type PlayerInfo } from "../index.js";

const ROOM_NAME = "world";
const TOKEN_KEY = "gridmarch:token";
const NAME_KEY = "gridmarch:name";

export type Players = ReadonlyMap<string, PlayerInfo>;

export interface Connection {
  room: Room<unknown, { players: Players; edits: boolean }>;
  nav: NavClient;
  /** Something that the player should know about how the join went. */
  notice?: string;
}

/** Takes back this tab's seat after a reload; or else joins the room in the address; or else any room. */
export async function connect(): Promise<Connection> {
  const client = new Client(new URL(".", location.href).href);
  const query = new URLSearchParams(location.search);
  const invitedTo = query.get("room");
  const options = { name: query.get("name") ?? localStorage.getItem(NAME_KEY) ?? undefined };

  const token = sessionStorage.getItem(TOKEN_KEY);
  if (token && (!invitedTo || token.startsWith(`${invitedTo}:`))) {
    const resumed = await client.reconnect(token).then(attach, () => undefined);
    if (resumed) return resumed;
  }
  const invited = invitedTo && (await client.joinById(invitedTo, options).then(attach, () => undefined));
  if (invited) return invited;
  const joined = await client.joinOrCreate(ROOM_NAME, options).then(attach);
  return { ...joined, notice: invitedTo ? "That room is full or has ended, so this is another." : undefined };
}

/** Also kept for later visits. */
export function rename(name: string, { room }: Connection): void {
  localStorage.setItem(NAME_KEY, name);
  room.send("nav:rename", { name });
}

export function inviteLink({ roomId }: { roomId: string }): string {
  return new URL(`?room=${encodeURIComponent(roomId)}`, location.href).href;
}

async function attach(room: Room): Promise<Connection> {
  const nav = new NavClient(room);
  room.reconnection.minUptime = 0;
  // Reports may already be on their way to a seat that was taken back.
  room.onMessage("nav:stats", () => {});
  // A duplicated tab gets a copy of the storage, and would take this tab's seat if the token were in it.
  sessionStorage.removeItem(TOKEN_KEY);
  addEventListener("pagehide", () => sessionStorage.setItem(TOKEN_KEY, room.reconnectionToken));
  await nav.ready;
  return { room, nav };
}
