import { Client } from "colyseus.js";
import { attach, type Connection } from "./connection.js";

/** What `gridmarch inspect` was told. */
interface Target {
  url: string;
  roomName: string;
  joinOptions?: object;
  token?: string;
}

/** Joins someone's own room as any client of theirs would. */
export async function joinInspected(): Promise<Connection> {
  const response = await fetch("inspect.json").catch(() => undefined);
  if (!response?.ok) throw new Error("This address is not served by a running `gridmarch inspect`.");
  const { url, roomName, joinOptions, token }: Target = await response.json();
  const client = new Client(url);
  client.http.authToken = token;
  document.title = `${roomName} · Gridmarch`;
  return await attach(client.joinOrCreate(roomName, joinOptions));
}
