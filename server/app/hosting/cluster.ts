// Several processes share their list of rooms, and pass on joins, through Redis. No game traffic goes
// through it, so rooms play on while it is away; only matchmaking waits.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { matchMaker, type ServerOptions } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { spreadRooms } from "../../room/colyseus-compat/placement.js";
import { RedisStore } from "../saves/redis-store.js";
import type { SaveStore } from "../saves/store.js";

const RECONNECT_MS = 500;
const SILENCE_MS = 5000;
const SWEEP_INTERVAL_MS = 5000;

/** Colyseus's presence, with word of whether both its connections are up. */
class WatchedPresence extends RedisPresence {
  constructor(connection: Redis) {
    super(connection);
    // Colyseus would log every attempt to reconnect; the cluster logs each outage once.
    for (const each of [this.pub, this.sub]) each.removeAllListeners("error").on("error", () => {});
  }

  get connected(): boolean {
    return this.pub.status === "ready" && this.sub.status === "ready";
  }

  disconnect(): void {
    this.pub.disconnect();
    this.sub.disconnect();
  }
}

/** A room awaits these two writes before it lets a player go. In an outage they are queued, and it does not. */
class UnblockingDriver extends RedisDriver {
  constructor(private readonly connection: Redis) {
    super(connection);
  }

  override update(...change: Parameters<RedisDriver["update"]>): Promise<boolean> {
    return this.unlessAway(super.update(...change));
  }

  override remove(roomId: string): Promise<boolean> {
    return this.unlessAway(super.remove(roomId));
  }

  private async unlessAway(write: Promise<boolean>): Promise<boolean> {
    return this.connection.status !== "ready" || write;
  }
}

export class Cluster {
  readonly serverOptions: ServerOptions;
  private readonly presence: WatchedPresence;

  static async connect(url: string, maxRooms: number, log: Logger): Promise<Cluster> {
    // Checked here, as the command line's own refusal would repeat the URL and any password in it.
    if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
      throw new Error("--redis: expected a URL such as redis://localhost:6379");
    }
    const connection = new Redis(url, {
      // Commands wait out an outage, because Colyseus leaves many of them with nobody to catch a failure.
      // Few can pile up, as matchmaking is refused meanwhile.
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      // A Redis that hangs, or is cut off, counts as away too. The sweep keeps asking it something.
      socketTimeout: SILENCE_MS,
      keepAlive: SILENCE_MS,
    });
    const signal = AbortSignal.timeout(SILENCE_MS);
    await once(connection, "ready", { signal }).catch((error: NodeJS.ErrnoException) => {
      connection.disconnect();
      const cause = signal.aborted ? "no answer" : error.message || error.code;
      throw new Error(`--redis: cannot use Redis at ${new URL(url).host}: ${cause}`);
    });
    return new Cluster(connection, maxRooms, log);
  }

  private constructor(
    private readonly connection: Redis,
    maxRooms: number,
    private readonly log: Logger,
  ) {
    this.presence = new WatchedPresence(connection);
    this.serverOptions = {
      presence: this.presence,
      driver: new UnblockingDriver(connection),
      selectProcessIdToCreateRoom: spreadRooms(maxRooms),
    };
  }

  get connected(): boolean {
    return this.presence.connected;
  }

  /** Call once the matchmaker has started. */
  async join(publicAddress: string): Promise<void> {
    await this.claimAddress(publicAddress);
    this.rejoinAfterOutage();
    setInterval(() => this.sweepDeadProcesses(), SWEEP_INTERVAL_MS).unref();
  }

  async openSaveStore(): Promise<SaveStore> {
    const channel = `gridmarch:holder:${randomUUID()}`;
    await this.presence.subscribe(channel, () => {});
    return new RedisStore(this.connection, channel);
  }

  /** For a start that failed: an open connection would keep the process alive. */
  disconnect(): void {
    this.presence.disconnect();
  }

  /** Only a warning: the other holder may be a machine that lost power, whose connection lingers. */
  private async claimAddress(publicAddress: string): Promise<void> {
    const channel = `gridmarch:address:${publicAddress}`;
    if ((await this.presence.channels("gridmarch:address:*")).includes(channel)) {
      this.log.warn({ publicAddress }, "another process has this public address: each needs its own");
    }
    await this.presence.subscribe(channel, () => {});
  }

  /** Redis may come back empty, and Colyseus would not list this process's rooms again. */
  private rejoinAfterOutage(): void {
    this.connection.once("close", () => {
      this.log.warn("lost Redis: rooms play on, but nobody can join");
      this.connection.once("ready", async () => {
        this.rejoinAfterOutage();
        await Promise.all([matchMaker.restoreMissingRoomCaches(), matchMaker.stats.persist(true)]);
        this.log.info("Redis is back");
      });
    });
  }

  /** Otherwise a dead process's rooms stay listed until a player has waited for one in vain. */
  private sweepDeadProcesses(): void {
    if (this.connected) void matchMaker.healthCheckAllProcesses();
  }
}
