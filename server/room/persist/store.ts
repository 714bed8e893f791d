import { setTimeout as sleep } from "node:timers/promises";

/** How long a room waits for a key that another holds, and about how often it asks. */
const KEY_WAIT_MS = 10_000;
const POLL_MS = 100;

/** A store keeps the last two saves of a key. */
export type Copy = "latest" | "previous";

export type Purpose = "play" | "remove";

export interface WriteOptions {
  /** Earlier saves to keep for good, each under a label. */
  aside?: Record<string, Buffer>;
  /** The latest save is damaged, and must not take the place of the previous one. */
  keepPrevious?: boolean;
}

/** One room's right to write a key. A write is fenced: it goes through only on top of the save that it follows. */
export interface Lease {
  /** All or nothing. What was the latest save becomes the previous one. Throws `Overtaken` at the fence. */
  write(bytes: Buffer, options?: WriteOptions): Promise<void>;
  /** Deletes all that the key holds. */
  erase(): Promise<void>;
  /** Never fails, and does its work only once. */
  release(): Promise<void>;
  /** For a store that can learn between two writes that the key has gone to another. */
  onOvertaken?: () => void;
}

export class KeyInUse extends Error {}

export class Overtaken extends Error {
  constructor() {
    super("its key has been taken, or written, by another process");
  }
}

/** Where rooms are saved. `fileStore` and `redisStore` make one. */
export abstract class SaveStore {
  /** @internal The keys that this store holds, or is taking. */
  readonly held = new Set<string>();

  /**
   * Deletes all of a key's saves, including any that were set aside. If a room is using the key, it waits for
   * the room to release the key, and fails if the room does not.
   */
  async remove(key: string): Promise<void>;
  /** @internal */
  async remove(key: string, waitMs: number): Promise<void>;
  async remove(key: string, waitMs?: number): Promise<void> {
    const lease = await this.lease(key, waitMs, "remove");
    await lease.erase().finally(() => lease.release());
  }

  /** @internal */
  async lease(key: string, waitMs = KEY_WAIT_MS, purpose: Purpose = "play"): Promise<Lease> {
    if (typeof key !== "string") throw new TypeError(`a save's key must be a string, not ${typeof key}`);
    const lease = await poll(() => this.leaseIfFree(key, purpose), waitMs);
    if (lease) return lease;
    throw new KeyInUse(
      `the key is in use: another room holds it, and did not close within ${waitMs / 1000} s`,
    );
  }

  /** @internal */
  abstract read(key: string, copy: Copy): Promise<Buffer | undefined>;
  /** @internal Where a key's save is, for the log. */
  abstract placeOf(key: string): string;
  /** @internal Nothing while another store holds the key. */
  protected abstract tryLease(key: string, purpose: Purpose): Promise<Lease | undefined>;

  private async leaseIfFree(key: string, purpose: Purpose): Promise<Lease | undefined> {
    if (this.held.has(key)) return undefined;
    this.held.add(key);
    let lease: Lease | undefined;
    try {
      lease = await this.tryLease(key, purpose);
    } finally {
      if (!lease) this.held.delete(key);
    }
    if (!lease) return undefined;
    const release = lease.release.bind(lease);
    let released: Promise<void> | undefined;
    lease.release = () => (released ??= release().finally(() => this.held.delete(key)));
    return lease;
  }
}

/** Tries until it gets something, and once more when the time is up. */
export async function poll<Result>(
  attempt: () => Promise<Result | undefined>,
  waitMs: number,
): Promise<Result | undefined> {
  for (const deadline = performance.now() + waitMs; ; ) {
    const isLastTry = performance.now() >= deadline;
    const result = await attempt();
    if (result || isLastTry) return result;
    // Unevenly, or two that collided would collide again.
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
}
