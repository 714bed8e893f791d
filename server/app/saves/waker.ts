// Opens a saved room under its id, in exactly one process, and takes over the open rooms of a process that has died.
import { setTimeout as sleep } from "node:timers/promises";
import { type IRoomCache, matchMaker, ServerError } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { reasonOf } from "../../room/persist/persistence.js";
import { KeyInUse, type Lease } from "../../room/persist/store.js";
import type { Cluster } from "../hosting/cluster.js";
import type { HostedRooms } from "../hosting/hosted-rooms.js";
import type { WorldRoom } from "../room/world-room.js";
import type { RoomStore } from "./room-stores.js";

/** How long a join may wait for a room that is changing hands, and for space to open it in. */
const HANDOVER_MS = 5000;
const SPACE_MS = 1000;
const POLL_MS = 50;
const SWEEP_MS = 1000;
/** A process that is full asks the others here to wake a room. */
const WAKE_CHANNEL = "gridmarch:wake";

/** The room's save cannot be opened, and trying again will not help. */
export class Unopenable extends Error {}

export class Waker {
  /** For each room that is being woken here, the lease on its key. */
  readonly leases = new Map<string, Lease>();
  private readonly waking = new Map<string, Promise<IRoomCache>>();

  constructor(
    private readonly store: RoomStore,
    private readonly rooms: HostedRooms,
    private readonly cluster: Cluster | undefined,
    private readonly onOpened: (room: WorldRoom) => void,
  ) {}

  /** Resolves once the room is open somewhere. */
  wake(roomId: string): Promise<IRoomCache> {
    const waking =
      this.waking.get(roomId) ?? this.waitUntilOpen(roomId).finally(() => this.waking.delete(roomId));
    this.waking.set(roomId, waking);
    return waking;
  }

  /** `adopt` must wake a room, and deal with whatever goes wrong. */
  async helpOtherProcesses(adopt: (roomId: string) => void): Promise<void> {
    await matchMaker.presence.subscribe(WAKE_CHANNEL, async (roomId: string) => {
      if (!this.waking.has(roomId) && (await this.rooms.makeSpace())) adopt(roomId);
    });
    void this.sweepForEver(adopt);
  }

  private async waitUntilOpen(roomId: string): Promise<IRoomCache> {
    const began = performance.now();
    let hasAskedOthers = false;
    for (let waitedMs = 0; waitedMs < HANDOVER_MS; waitedMs = performance.now() - began) {
      const tenure = await this.store.tenureOf(roomId);
      const listing = await matchMaker.getRoomById(roomId);
      if (listing && tenure === "held") return listing;
      // After an outage, a listed room whose lease has run out may be alive.
      const isVacant =
        (tenure === "free" || tenure === "dead") && (!listing || this.cluster?.isSteady !== false);
      if (isVacant && (await this.rooms.makeSpace())) {
        if (await this.openHere(roomId)) return matchMaker.getRoomById(roomId);
      } else if (isVacant) {
        if (waitedMs > SPACE_MS) this.rooms.requireSpace();
        if (!hasAskedOthers) await matchMaker.presence.publish(WAKE_CHANNEL, roomId);
        hasAskedOthers = true;
      }
      await sleep(POLL_MS);
    }
    throw new ServerError(503, "the room is being closed or moved: try again");
  }

  private async openHere(roomId: string): Promise<boolean> {
    const lease = await this.store.lease(roomId, 0).catch((error) => {
      if (!(error instanceof KeyInUse)) throw new ServerError(503, `${reasonOf(error)}: try again`);
    });
    if (!lease) return false;
    this.leases.set(roomId, lease);
    try {
      // A driver that finds the id listed, as by a process that has died, discards the new room without a word.
      await matchMaker.driver.remove(roomId);
      if (this.rooms.hasSpace) await matchMaker.handleCreateRoom(WORLD_ROOM, {}, undefined, roomId);
      else await lease.release();
      const room = matchMaker.getLocalRoomById(roomId) as WorldRoom | undefined;
      if (room) this.onOpened(room);
      return room !== undefined;
    } catch (error) {
      await lease.release();
      throw new Unopenable((error as Error).message);
    } finally {
      this.leases.delete(roomId);
    }
  }

  private async sweepForEver(adopt: (roomId: string) => void): Promise<void> {
    const watched = new Set<string>();
    for (;;) {
      await sleep(SWEEP_MS);
      if (this.cluster?.isReady) await this.sweep(watched, adopt).catch(() => {});
    }
  }

  /** Only rooms that it has seen alive are taken over, so a start after a crash opens none unasked. */
  private async sweep(watched: Set<string>, adopt: (roomId: string) => void): Promise<void> {
    // A room's former holder unlists it as it lets go, and so does whoever clears up after a dead one.
    await matchMaker.restoreMissingRoomCaches();
    const listed = (await matchMaker.query({ name: WORLD_ROOM })).map(({ roomId }) => roomId);
    const elsewhere = [...new Set([...watched, ...listed])].filter((roomId) => !this.store.held.has(roomId));
    const look = async (roomId: string): Promise<void> => {
      const tenure = await this.store.tenureOf(roomId);
      if (tenure === "held") watched.add(roomId);
      if (tenure === "held" || tenure === "silent" || !this.cluster?.isSteady || !watched.delete(roomId))
        return;
      // A room that went to sleep is not listed. One whose process hangs still is.
      const isAbandoned = tenure === "dead" || (await matchMaker.getRoomById(roomId));
      if (isAbandoned && this.rooms.hasSpace) adopt(roomId);
    };
    await Promise.all(elsewhere.map(look));
  }
}
