import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { keysOf, SCRIPTS } from "./redis-scripts.js";
import { type Copy, type Lease, Overtaken, type Purpose, SaveStore, type WriteOptions } from "./store.js";

const RENEW_MS = 500;
const ANSWER_MS = 5000;
/** After an outage, the holders need this long to come back and renew their leases. */
export const REJOIN_MS = 3000;

type Argument = string | number | Buffer;

/** The members of an ioredis client that the store uses. */
export interface RedisClient {
  readonly status: string;
  info(): Promise<string>;
  hgetBuffer(key: string, field: string): Promise<Buffer | null>;
  eval(script: string, keyCount: number, ...args: (string | number | Buffer)[]): Promise<unknown>;
  on(event: "close" | "ready", listener: () => void): unknown;
  disconnect(reconnect?: boolean): void;
}

/** Keeps each key's saves in Redis, under `gridmarch:save:KEY`. You make the ioredis client, and you close it. */
export function redisStore(client: RedisClient): SaveStore {
  if (typeof client?.hgetBuffer !== "function") throw new TypeError("redisStore needs an ioredis client");
  return new RedisStore(client, `gridmarch:store:${randomUUID()}`);
}

export const isFromReplica = ({ message }: Error): boolean => message.includes("READONLY");

/** Escaped, because UTF-8 would make one key of all that differ only in a lone surrogate. */
const nameOf = (key: string): string => JSON.stringify(key).slice(1, -1);

/** @internal */
export class RedisStore extends SaveStore {
  private isChecked = false;
  private hasDropped = false;
  /** Until then, a lease that has run out may be that of a live room. */
  private doubtsUntil = 0;

  constructor(
    readonly redis: RedisClient,
    private readonly holder: string,
  ) {
    super();
    redis.on("close", () => {
      this.hasDropped = true;
    });
    redis.on("ready", () => {
      this.isChecked = false;
      if (this.hasDropped) this.doubtsUntil = performance.now() + REJOIN_MS;
    });
  }

  /** Throws for a Redis that could lose a save or a lease. One that will not say is taken on trust. */
  async checkServer(): Promise<void> {
    const info = await this.answerTo(this.redis.info()).catch((error: Error) => {
      if (error.name !== "ReplyError") throw error;
      return "";
    });
    const policy = /^maxmemory_policy:(?!noeviction)(\S+)/m.exec(info)?.[1];
    if (policy)
      throw new Error(`Redis may evict saves: set its maxmemory-policy to noeviction, not ${policy}`);
    if (/^cluster_enabled:1/m.test(info)) throw new Error("saves need one Redis primary, not a cluster");
    if (/^role:slave/m.test(info)) {
      this.redis.disconnect(true);
      throw new Error("saves need a Redis primary, not a replica");
    }
    this.isChecked = true;
  }

  async read(key: string, copy: Copy): Promise<Buffer | undefined> {
    return (await this.answerTo(this.redis.hgetBuffer(keysOf(nameOf(key))[0], copy))) ?? undefined;
  }

  placeOf(key: string): string {
    return `${keysOf(nameOf(key))[0]} in Redis`;
  }

  run(script: keyof typeof SCRIPTS, key: string, ...args: Argument[]): Promise<unknown> {
    const keys = keysOf(nameOf(key));
    return this.answerTo(
      this.redis.eval(SCRIPTS[script], keys.length, ...keys, nameOf(key), this.holder, ...args),
    );
  }

  /** A client may queue a command for as long as Redis is away. */
  protected answerTo<Answer>(command: Promise<Answer>): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error("Redis cannot be reached")), ANSWER_MS);
      command
        .then(resolve, (error: Error) => {
          // After a failover, the address leads to the new primary.
          if (isFromReplica(error)) this.redis.disconnect(true);
          reject(error);
        })
        .finally(() => clearTimeout(timer));
    });
  }

  protected async tryLease(key: string, purpose: Purpose): Promise<Lease | undefined> {
    if (!this.isChecked) await this.checkServer();
    const generation = performance.now() < this.doubtsUntil ? null : await this.run("claim", key, purpose);
    return generation === null ? undefined : new RedisLease(this, key, Number(generation));
  }
}

class RedisLease implements Lease {
  onOvertaken: (() => void) | undefined;
  private readonly writer = randomUUID();
  private lastSent = 0;
  private isReleased = false;

  constructor(
    private readonly store: RedisStore,
    private readonly key: string,
    private follows: number,
  ) {
    void this.renewUntilReleased();
  }

  async write(bytes: Buffer, { aside = {}, keepPrevious = false }: WriteOptions = {}): Promise<void> {
    const fields = Object.entries({ ...aside, latest: bytes }).flat();
    await this.advance("write", keepPrevious ? "keep" : "rotate", ...fields);
  }

  erase(): Promise<void> {
    return this.advance("erase");
  }

  /** A lease that cannot be given back runs out. */
  async release(): Promise<void> {
    this.isReleased = true;
    await this.runNow("release").catch(() => {});
  }

  /** A generation is a time, so that it keeps rising even if Redis comes back empty. */
  private async advance(script: "write" | "erase", ...args: Argument[]): Promise<void> {
    const generation = Math.max(Date.now(), this.follows + 1, this.lastSent + 1);
    this.lastSent = generation;
    if (!(await this.runNow(script, generation, ...args))) throw new Overtaken();
    this.follows = generation;
  }

  private async renewUntilReleased(): Promise<void> {
    for (;;) {
      await sleep(RENEW_MS, undefined, { ref: false });
      if (this.isReleased) return;
      if ((await this.runNow("renew").catch(() => {})) === 0 && !this.isReleased) return this.onOvertaken?.();
    }
  }

  /** Saves must not pile up in the client's queue while Redis is away. */
  private async runNow(script: keyof typeof SCRIPTS, ...args: Argument[]): Promise<unknown> {
    if (this.store.redis.status !== "ready") throw new Error("Redis is away");
    return this.store.run(script, this.key, this.writer, this.follows, ...args);
  }
}
