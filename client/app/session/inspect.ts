import { Client } from "colyseus.js";
import { type JoinOptions, WORLD_ROOM } from "../../../shared/protocol.js";
import { attach, type Connection } from "./connection.js";

/** What `gridmarch inspect` was told. `gridmarch serve` gives no `url`, and means itself. */
interface Target {
  url?: string;
  roomName: string;
  joinOptions?: object;
  token?: string;
}

const AS_INSPECTOR: JoinOptions = { inspect: true, sync: "stream" };

/** Someone's own room may have the ready-made one's name. */
export const isReadyMade = ({ room }: Connection): boolean =>
  room.name === WORLD_ROOM && typeof room.state?.inspect === "boolean";

/** Joins the ready-made room as an inspector, and someone's own room as any client of theirs would. */
export async function joinInspected(): Promise<Connection> {
  const response = await fetch("inspect.json").catch(() => undefined);
  if (!response?.ok) throw new Error("The server of this page cannot be reached.");
  const {
    url = new URL(".", location.href).href,
    roomName,
    joinOptions,
    token,
  }: Target = await response.json();
  const client = new Client(url);
  client.http.authToken = token;
  document.title = `${roomName} · Gridmarch`;
  const options = roomName === WORLD_ROOM ? { ...AS_INSPECTOR, ...joinOptions } : joinOptions;
  const roomId = new URLSearchParams(location.search).get("room");
  const connection = await attach(
    roomId ? client.joinById(roomId, options) : client.joinOrCreate(roomName, options),
  );
  // It keeps no place for an inspector, who has nothing to lose by joining afresh.
  if (isReadyMade(connection)) connection.room.reconnection.enabled = false;
  return connection;
}
