// How the plugin hears of its room's life, without taking over the room's one loop or its patch rate.
//
// Colyseus's plugin hooks will not do. There is none for a patch or a reconnection, and a room that defines
// `onUncaughtException` binds its own hooks before those of plugins are installed, so the first room of such
// a class would skip them. The methods are therefore wrapped on the room object itself.
import { type Client, ClientState, type Room, type RoomPlugin } from "@colyseus/core";

export interface RoomEvents {
  /** These three come before the room's own hook. */
  create(): Promise<void>;
  join(client: Client, options: unknown): void;
  reconnect(client: Client): void;
  /** These two come after the room's own hook. A client that may still reconnect has not left. */
  leave(client: Client): void;
  dispose(): void;
  /** The room is about to close every connection. */
  disconnect(): void;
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
  wrap(room, "onCreate", (original) => events.create().then(original));
  wrap(room, "onJoin", (original, client, options) => {
    events.join(client, options);
    return original();
  });
  wrap(room, "onReconnect", (original, client) => {
    events.reconnect(client);
    return original();
  });
  wrap(room, "onLeave", async (original, client) => {
    try {
      await original();
    } finally {
      if (!(await comesBack(room, client))) events.leave(client);
    }
  });
  wrap(room, "onDispose", async (original) => {
    try {
      await original();
    } finally {
      events.dispose();
    }
  });
  wrap(room, "disconnect", (original) => {
    events.disconnect();
    return original();
  });
  wrap(room, "broadcastPatch", (original) => {
    let hadChanges: unknown;
    events.patch(() => {
      hadChanges = original();
    });
    return hadChanges;
  });
  wrap(room, "sendFullState", (original, client) => events.fullState(client, original));
}

type Around = (original: () => unknown, client: Client, options: unknown) => unknown;

function wrap(room: Room, name: string, around: Around): void {
  const method = Reflect.get(room, name);
  Reflect.set(room, name, (...args: [Client, unknown]) =>
    around(() => method?.apply(room, args), args[0], args[1]),
  );
}

/** A room may allow reconnection from `onLeave` instead of `onDrop`, and may or may not wait for it there. */
async function comesBack(room: Room, client: Client): Promise<boolean> {
  const seats: Record<string, [string, Promise<Client>] | undefined> = Reflect.get(room, "_reconnections");
  await seats[client.reconnectionToken]?.[1].catch(() => {});
  return client.state === ClientState.RECONNECTED;
}
