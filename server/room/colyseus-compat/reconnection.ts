// Colyseus spends a seat's token on the first attempt to reconnect that arrives, and ends the seat if that socket dies
// before it acknowledges the join. After a stall, the first is one that the client gave up long ago. Here an attempt
// counts only once it is acknowledged. Until then its death is one more drop within the same grace, and the client may
// hold the token that it left with or any that was sent since.
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, ClientState, CloseCode, ErrorCode, type Room, ServerError } from "@colyseus/core";
import { WebSocket } from "ws";
import { wrap } from "./wrap.js";

/** How long an attempt has to acknowledge its join, while another waits for the seat. */
const PATIENCE_MS = 1000;
const POLL_MS = 10;
/** Bounds what one absence keeps. The SDK makes 15 attempts. */
const MAX_TOKENS = 1000;

interface JoinOptions {
  reconnectionToken?: string;
}

/** From a first join, or the loss of a socket, until a join is acknowledged. */
interface Absence {
  /** The last to have had the seat. Colyseus keeps the seat under its token. */
  client: Client;
  tokens: Set<string>;
  graceEndsAt?: number;
}

const hasAcknowledged = (client: Client): boolean => !Reflect.get(client, "_enqueuedMessages");
const isOpen = (client: Client): boolean => Reflect.get(client, "readyState") === WebSocket.OPEN;

/** What `allowReconnection` gave for a token, while that is still undecided. */
export function reconnectionFor(room: Room, token: string): Promise<Client> | undefined {
  return Reflect.get(room, "_reconnections")[token]?.[1];
}

export class ReconnectionGuard {
  /** By session id. One that has ended in an acknowledgement stays until the next replaces it. */
  private readonly absences = new Map<string, Absence>();

  constructor(private readonly room: Room) {
    wrap(room, "checkReconnectionToken", (original, token: string) => {
      return original() ?? [...this.absences.keys()].find((id) => this.accepts(id, token));
    });
    wrap(
      room,
      "hasReservedSeat",
      (original, id: string, token: string) => this.accepts(id, token) || original(),
    );
    wrap(room, "_onJoin", async (join, client: Client, _auth: unknown, options: JoinOptions = {}) => {
      if (this.accepts(client.sessionId, options.reconnectionToken))
        return await this.admit(client, options, join);
      await join();
      // A first join may have taken over an owner's units, and its acknowledgement can be lost as well.
      if (isOpen(client)) this.absences.set(client.sessionId, { client, tokens: new Set() });
    });
    wrap(room, "_onLeave", (original, client: Client) => {
      if (room.clients.get(client.sessionId) === client) this.lose(client);
      return original();
    });
    const allow = room.allowReconnection.bind(room);
    room.allowReconnection = (client, seconds) => {
      const reconnection = allow(client, this.graceLeft(client, seconds));
      // A refusal that the room does not handle would end the process.
      reconnection.catch(() => {});
      return reconnection;
    };
  }

  /** The client has left for good. */
  forget({ sessionId }: Client): void {
    this.absences.delete(sessionId);
  }

  private accepts(sessionId: string, token = ""): boolean {
    const holder = this.room.clients.get(sessionId);
    if (holder && hasAcknowledged(holder)) return token === holder.reconnectionToken;
    const absence = this.absences.get(sessionId);
    if (!absence || performance.now() >= (absence.graceEndsAt ?? Infinity)) return false;
    return absence.tokens.has(token) || token === holder?.reconnectionToken;
  }

  /** Waits for the seat to be free, and for the room to allow a reconnection, which its hooks may take time to do. */
  private async admit(client: Client, options: JoinOptions, join: () => unknown): Promise<void> {
    const { room } = this;
    const { sessionId } = client;
    const token = options.reconnectionToken;
    let rival: Client | undefined;
    let rivalSince = 0;
    for (; isOpen(client); await sleep(POLL_MS)) {
      if (!this.accepts(sessionId, token))
        throw new ServerError(ErrorCode.MATCHMAKE_EXPIRED, "seat reservation expired.");
      const holder = room.clients.get(sessionId);
      if (holder !== rival) [rival, rivalSince] = [holder, performance.now()];
      // Whoever has the holder's own token came after it. Any other attempt may be the stale one.
      if (holder && (token === holder.reconnectionToken || performance.now() - rivalSince > PATIENCE_MS))
        this.displace(holder);
      const key = this.absences.get(sessionId)?.client.reconnectionToken;
      if (holder || !key || !reconnectionFor(room, key)) continue;
      options.reconnectionToken = key;
      // A socket that the room's `onReconnect` closes has been refused, and has not dropped.
      wrap(client, "leave", (leave) => {
        if (client.state === ClientState.RECONNECTING) this.forget(client);
        return leave();
      });
      await join();
      return;
    }
  }

  /** With a code that makes it try again, should it be alive after all. */
  private displace(holder: Client): void {
    // During the room's `onReconnect`, a kick would end the seat.
    if (holder.state === ClientState.RECONNECTING) return;
    this.room.kickClient(holder.sessionId, CloseCode.MAY_TRY_RECONNECT);
    // Colyseus would close it only after the room's hook, which may be waiting for the reconnection.
    holder.leave(CloseCode.MAY_TRY_RECONNECT);
  }

  private lose(client: Client): void {
    const { sessionId, reconnectionToken } = client;
    if (hasAcknowledged(client)) this.absences.set(sessionId, { client, tokens: new Set() });
    const absence = this.absences.get(sessionId);
    // The room's `onReconnect` has thrown, or has kicked it.
    const isRefused = client.state === ClientState.RECONNECTING && isOpen(client);
    if (!absence || isRefused || absence.tokens.size >= MAX_TOKENS) {
      this.forget(client);
      return;
    }
    absence.client = client;
    absence.tokens.add(reconnectionToken);
    // By these two Colyseus knows a client that has not joined, and so may not reconnect.
    Reflect.deleteProperty(client, "_enqueuedMessages");
    client.state = ClientState.LEAVING;
  }

  private graceLeft(client: Client, seconds: number | "manual"): number | "manual" {
    const absence = this.absences.get(client.sessionId);
    if (absence?.client !== client || !Number.isFinite(seconds)) return seconds;
    const now = performance.now();
    absence.graceEndsAt = Math.min(absence.graceEndsAt ?? Infinity, now + 1000 * Number(seconds));
    return Math.max(0, absence.graceEndsAt - now) / 1000;
  }
}
