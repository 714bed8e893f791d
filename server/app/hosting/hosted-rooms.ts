import { matchMaker, ServerError } from "@colyseus/core";
import { isShuttingDown } from "../../room/colyseus-compat/room-events.js";
import { isInspector } from "../room/inspectors.js";
import type { WorldRoom } from "../room/world-room.js";

type RoomClass = new () => WorldRoom;

/** The rooms of this process: how many there may be, and how they are closed. */
export class HostedRooms {
  readonly open = new Set<WorldRoom>();
  refused = 0;

  constructor(
    private readonly maxRooms: number,
    private readonly onFull: (reason: string) => void,
  ) {}

  get playerCount(): number {
    return [...this.open].flatMap((room) => room.clients.filter((client) => !isInspector(client))).length;
  }

  get hasSpace(): boolean {
    return this.open.size < this.maxRooms && !isShuttingDown();
  }

  /** Returns the class to define in place of `Base`. */
  host(Base: RoomClass): RoomClass {
    const rooms = this;
    return class extends Base {
      // Any client may ask for a room. Counting here, before anything is awaited, holds in a burst too.
      constructor() {
        rooms.requireSpace();
        super();
        rooms.open.add(this);
      }

      /** Colyseus calls this as draining begins; players play on until `close`. */
      override onBeforeShutdown(): void {
        this.isDraining = true;
      }

      override async onDispose(): Promise<void> {
        rooms.open.delete(this);
        await super.onDispose();
      }
    };
  }

  /** Says whether every room that is to be saved has been. */
  async closeAll(): Promise<boolean> {
    return (await Promise.all(this.created.map((room) => room.close()))).every(Boolean);
  }

  /** Says whether there is space for a room, if need be after an empty one has closed early. */
  async makeSpace(): Promise<boolean> {
    for (const room of this.created) {
      if (this.hasSpace || isShuttingDown()) break;
      await room.giveWay(async () => (await matchMaker.getRoomById(room.roomId))?.clients ?? Infinity);
    }
    return this.hasSpace;
  }

  requireSpace(): void {
    if (this.open.size >= this.maxRooms)
      this.refuse(`the server is full: it holds at most ${this.maxRooms} rooms`);
  }

  refuse(reason: string): never {
    this.refused++;
    this.onFull(reason);
    throw new ServerError(503, reason);
  }

  /** One that is still being created cannot be closed. At a shutdown, Colyseus discards it. */
  private get created(): WorldRoom[] {
    return [...this.open].filter((room) => matchMaker.getLocalRoomById(room.roomId) === room);
  }
}
