// Colyseus disconnects a client for a message that has no handler or that it cannot unpack. It also puts an
// unknown type into the close reason, which throws and ends the process once the type is 87 bytes long.
// Here such a message reaches the plugin, to be answered.
import { type Client, CloseCode, Protocol, type Room } from "@colyseus/core";
import { decode } from "@colyseus/schema";

/** Stands for the body of a message that Colyseus could not unpack. */
export const UNREADABLE = Symbol("unreadable");

type Receiver = (client: Client, type: unknown, message: unknown) => void;

/** Passes on the given types, and any other message that the room has no use for. */
export function listenToMessages(room: Room, types: string[], receive: Receiver): void {
  const handlers: Record<string, unknown[] | undefined> = Reflect.get(room, "onMessageEvents").events;
  const isOurs = (type: unknown): boolean => typeof type === "string" && type.startsWith("nav:");
  const hostTakesAll = (): boolean => (handlers["*"]?.length ?? 0) > 1;
  const hostTakes = (type: string | number): boolean => hostTakesAll() || (type !== "*" && type in handlers);
  /** The frame that Colyseus is unpacking, until a handler of ours has it. */
  let unpacking: Uint8Array | undefined;

  const deliver: Receiver = (client, type, message) => {
    unpacking = undefined;
    receive(client, type, message);
  };
  for (const type of types) {
    // As with any plugin, an entry in the room's own `messages` wins.
    if (!room.messages?.[type]) room.onMessage(type, (client, message) => deliver(client, type, message));
  }
  room.onMessage("*", (client, type, message) => {
    if (isOurs(type) || !hostTakesAll()) deliver(client, type, message);
  });

  const guarded = new WeakSet<Client>();
  const guardLeave = (client: Client): void => {
    guarded.add(client);
    const leave = client.leave.bind(client);
    client.leave = (code, reason) => {
      const type = code === CloseCode.WITH_ERROR ? typeOf(unpacking) : undefined;
      if (type !== undefined && (isOurs(type) || !hostTakes(type))) deliver(client, type, UNREADABLE);
      else leave(code, reason);
    };
  };
  const onFrame = Reflect.get(room, "_onMessage");
  Reflect.set(room, "_onMessage", (client: Client, frame: Uint8Array) => {
    if (!guarded.has(client)) guardLeave(client);
    unpacking = frame;
    try {
      onFrame.call(room, client, frame);
    } finally {
      unpacking = undefined;
    }
  });
}

function typeOf(frame: Uint8Array | undefined): string | number | undefined {
  if (frame?.[0] !== Protocol.ROOM_DATA) return undefined;
  const cursor = { offset: 1 };
  return decode.stringCheck(frame, cursor) ? decode.string(frame, cursor) : decode.number(frame, cursor);
}
