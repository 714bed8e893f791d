import { matchMaker, type Room, ServerError } from "@colyseus/core";

type RoomClass = new () => Room;

interface HostedRoom extends Room {
  close(): void;
}

/** The rooms of this process: how many there may be, and how they are closed. */
export class HostedRooms {
  readonly open = new Set<HostedRoom>();
  refused = 0;

  constructor(private readonly maxRooms: number) {}

  get clientCount(): number {
    return [...this.open].reduce((sum, room) => sum + room.clients.length, 0);
  }

  /** Returns the class to define in place of `Base`. */
  host(Base: RoomClass): RoomClass {
    const rooms = this;
    return class extends Base implements HostedRoom {
      /** There is no login. Colyseus's default would turn away a browser that holds another game's token. */
      static async onAuth(): Promise<boolean> {
        return true;
      }

      // Any client may ask for a room. Counting here, before anything is awaited, holds in a burst too.
      constructor() {
        rooms.requireSpace();
        super();
        rooms.open.add(this);
      }

      /** Colyseus calls this as draining begins; players play on until `close`. */
      override onBeforeShutdown(): void {}

      close(): void {
        super.onBeforeShutdown();
      }

      override async onDispose(): Promise<void> {
        rooms.open.delete(this);
        await super.onDispose?.();
      }
    };
  }

  closeAll(): void {
    // One that is still being created cannot be closed, and Colyseus discards it.
    for (const room of this.open) if (matchMaker.getLocalRoomById(room.roomId)) room.close();
  }

  private requireSpace(): void {
    if (this.open.size < this.maxRooms) return;
    this.refused++;
    throw new ServerError(503, `the server is full: it holds at most ${this.maxRooms} rooms`);
  }
}
