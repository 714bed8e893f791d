// Several processes share their list of rooms, and pass on joins, through Redis. No game traffic goes
// through it, so rooms play on while it is away; only matchmaking waits.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { matchMaker, type ServerOptions } from "@colyseus/core";
import { RedisPresence } from "@colyseus/redis-presence";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { processesByListening, spreadRooms } from "../../room/colyseus-compat/placement.js";
import { isShuttingDown } from "../../room/colyseus-compat/room-events.js";
import { LISTENING_HOLDER } from "../../room/persist/redis-scripts.js";
import { isFromReplica, REJOIN_MS } from "../../room/persist/redis-store.js";
import { RedisRooms } from "../saves/room-stores.js";
import { ForgivingDriver } from "./forgiving-driver.js";

const RECONNECT_MS = 500;
const SILENCE_MS = 5000;
const PROBE_INTERVAL_MS = 500;
const SWEEP_INTERVAL_MS = 2500;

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

  /** It is how a process reports its load, which it does again once Redis takes writes. */
  override hset(...args: Parameters<RedisPresence["hset"]>): Promise<boolean> {
    return super.hset(...args).catch(() => false);
  }

  resubscribe(): void {
    if (this.sub.status === "ready") this.sub.disconnect(true);
  }

  disconnect(): void {
    this.pub.disconnect();
    this.sub.disconnect();
  }
}

export class Cluster {
  readonly serverOptions: ServerOptions;
  private readonly presence: WatchedPresence;
  private readonly driver: ForgivingDriver;
  /** When Redis came back, or nothing while it is away or takes no writes. */
  private upSince: number | undefined = -Infinity;
  private silentProcesses: string[] = [];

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
      // A primary that has become a replica keeps its connections. The address may lead to the new primary.
      reconnectOnError: isFromReplica,
      // A Redis that hangs, or is cut off, counts as away too. The probe keeps asking it something.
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
    this.driver = new ForgivingDriver(connection);
    this.serverOptions = {
      presence: this.presence,
      driver: this.driver,
      selectProcessIdToCreateRoom: spreadRooms(maxRooms),
    };
  }

  get isReady(): boolean {
    return this.presence.connected && this.upSince !== undefined;
  }

  /** Whether the other processes have had time to come back from the last outage too. */
  get isSteady(): boolean {
    return this.upSince !== undefined && performance.now() - this.upSince > REJOIN_MS;
  }

  /** Call once the matchmaker has started. */
  async join(publicAddress: string): Promise<void> {
    await this.claimAddress(publicAddress);
    this.connection.on("close", () => this.noteOutage("the connection has closed"));
    void this.probeForEver();
    setInterval(() => this.isReady && this.sweepDeadProcesses(), SWEEP_INTERVAL_MS).unref();
  }

  async openStore(): Promise<RedisRooms> {
    const channel = LISTENING_HOLDER + randomUUID();
    await this.presence.subscribe(channel, () => {});
    return RedisRooms.open(this.connection, channel);
  }

  /** For a start that failed: an open connection, or Colyseus's timer, would keep the process alive. */
  disconnect(): void {
    matchMaker.stats.clearAutoPersistInterval();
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

  /** A Redis that is full, or is now a replica, looks well until it is written to. */
  private async probeForEver(): Promise<void> {
    for (;;) {
      try {
        await this.connection.set("gridmarch:probe", "", "PX", SILENCE_MS);
        await this.driver.catchUp();
        if (this.upSince === undefined) await this.rejoin();
      } catch (error) {
        if (isFromReplica(error as Error)) this.presence.resubscribe();
        this.noteOutage((error as Error).message);
      }
      await sleep(PROBE_INTERVAL_MS, undefined, { ref: false });
    }
  }

  private noteOutage(reason: string): void {
    if (this.upSince !== undefined && !isShuttingDown())
      this.log.warn({ reason }, "lost Redis: rooms play on, but nobody can join");
    this.upSince = undefined;
  }

  /** Redis may come back empty, and Colyseus would not list this process's rooms again. */
  private async rejoin(): Promise<void> {
    await Promise.all([matchMaker.restoreMissingRoomCaches(), matchMaker.stats.persist(true)]);
    this.upSince = performance.now();
    this.log.info("Redis is back");
  }

  /**
   * Otherwise a dead process's rooms stay listed until a player has waited for one in vain. A process must be found
   * silent twice, because a live one's subscription may drop and return.
   */
  private async sweepDeadProcesses(): Promise<void> {
    const { silent } = await processesByListening();
    for (const id of silent) if (this.silentProcesses.includes(id)) void matchMaker.healthCheckProcessId(id);
    this.silentProcesses = silent;
  }
}
