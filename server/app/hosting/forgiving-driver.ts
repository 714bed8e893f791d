import type { IRoomCache } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import type { Redis } from "ioredis";

/**
 * A room awaits its listing's writes before it lets a player go or ends, and gives up if one fails. Here they wait
 * for Redis without the room, and those that it refuses are made again later.
 */
export class ForgivingDriver extends RedisDriver {
  /** By room id: its listing, or nothing if that is to be removed. */
  private readonly refused = new Map<string, IRoomCache | undefined>();

  constructor(private readonly connection: Redis) {
    super(connection);
  }

  override update(...change: Parameters<RedisDriver["update"]>): Promise<boolean> {
    return this.forgive(change[0].roomId, change[0], super.update(...change));
  }

  override persist(listing: IRoomCache, isNew?: boolean): Promise<boolean> {
    return this.forgive(listing.roomId, listing, super.persist(listing, isNew));
  }

  override remove(roomId: string): Promise<boolean> {
    return this.forgive(roomId, undefined, super.remove(roomId));
  }

  /** The presence shares the connection, and has closed it. */
  override async shutdown(): Promise<void> {}

  async catchUp(): Promise<void> {
    await Promise.all(
      [...this.refused].map(([roomId, listing]) => (listing ? this.persist(listing) : this.remove(roomId))),
    );
  }

  private async forgive(
    roomId: string,
    listing: IRoomCache | undefined,
    write: Promise<boolean>,
  ): Promise<boolean> {
    const settled = write.then(
      () => this.refused.delete(roomId),
      () => this.refused.set(roomId, listing),
    );
    if (this.connection.status === "ready") await settled;
    return true;
  }
}
