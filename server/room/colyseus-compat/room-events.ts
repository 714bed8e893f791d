// How the plugin hears of its room's life, without taking over the room's one loop or its patch rate.
//
// Colyseus's plugin hooks will not do. There is none for a patch or a reconnection, and a room that defines
// `onUncaughtException` binds its own hooks before those of plugins are installed, so the first room of such
// a class would skip them. The methods are therefore wrapped on the room object itself.
import { type Client, ClientState, CloseCode, matchMaker, type Room, type RoomPlugin } from "@colyseus/core";
import { watchExceptions } from "./exceptions.js";
import { ReconnectionGuard, reconnectionFor } from "./reconnection.js";
import { wrap } from "./wrap.js";

/** Why a room closes its connections, or why one client's was closed. `choice` is the room's or that client's own. */
export type Cause = "choice" | "shutdown" | "fault";

export interface RoomEvents {
  /** These three come before the room's own hook. */
  create(): Promise<void>;
  join(client: Client, options: unknown): void;
  reconnect(client: Client): void;
  /** These two come after the room's own hook. A client that may still reconnect has not left. */
  created(): void;
  leave(client: Client, cause: Cause): void;
  /** It calls the room's own hook. */
  dispose(onDispose: () => unknown): Promise<void>;
  /** The room is about to close every connection. */
  disconnect(cause: Cause): void;
  /** These two call `send`, in which Colyseus does its part. */
  patch(send: () => void): void;
  fullState(client: Client, send: () => void): void;
}

/** Colyseus assigns `plugin.room` once the room is constructed, before any of its hooks can run. */
export function whenAttached(plugin: RoomPlugin, attach: (room: Room) => void): void {
  Object.defineProperty(plugin, "room", {
    configurable: true,
    set(room: Room) {
      Object.defineProperty(plugin, "room", { value: room, writable: false });
      attach(room);
    },
  });
}

export function listenToRoom(room: Room, events: RoomEvents): void {
  const isInException = watchExceptions(room, isShuttingDown);
  const reconnections = new ReconnectionGuard(room);
  wrap(room, "onCreate", (original) =>
    events.create().catch(throwForClient).then(original).then(events.created),
  );
  wrap(room, "onJoin", (original, client: Client, options: unknown) => {
    events.join(client, options);
    return original();
  });
  wrap(room, "onReconnect", (original, client: Client) => {
    events.reconnect(client);
    return original();
  });
  wrap(room, "onLeave", async (original, client: Client, code?: number) => {
    try {
      await original();
    } finally {
      if (!(await comesBack(room, client))) {
        reconnections.forget(client);
        events.leave(client, isShuttingDown() && code !== CloseCode.CONSENTED ? "shutdown" : "choice");
      }
    }
  });
  wrap(room, "onDispose", events.dispose);
  wrap(room, "disconnect", (original, code?: number) => {
    if (isInException() || code === CloseCode.WITH_ERROR) events.disconnect("fault");
    else events.disconnect(isShuttingDown() || code === CloseCode.SERVER_SHUTDOWN ? "shutdown" : "choice");
    return original();
  });
  wrap(room, "broadcastPatch", (original) => {
    let hadChanges: unknown;
    events.patch(() => {
      hadChanges = original();
    });
    return hadChanges;
  });
  wrap(room, "sendFullState", (original, client: Client) => events.fullState(client, original));
}

export const isShuttingDown = (): boolean => matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN;

/** Colyseus sends an error's `code` as an HTTP status. With one such as "ENOENT", the client reads no reason. */
function throwForClient(error: Error & { code?: unknown }): never {
  throw typeof error?.code === "string" ? new Error(error.message, { cause: error }) : error;
}

/** A room may allow reconnection from `onLeave` instead of `onDrop`, and may or may not wait for it there. */
async function comesBack(room: Room, client: Client): Promise<boolean> {
  await reconnectionFor(room, client.reconnectionToken)?.catch(() => {});
  return client.state === ClientState.RECONNECTED;
}
