// The plugin's stores, with what a server asks beside saving: which rooms there are, and who has each.
import { readdir, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Redis } from "ioredis";
import { FileStore, ignoreMissing, readStart } from "../../room/persist/file-store.js";
import { tryLock, type Unlock } from "../../room/persist/folder-lock.js";
import { ALL_SAVES, keysOf, SAVED_AT, type Tenure } from "../../room/persist/redis-scripts.js";
import { RedisStore } from "../../room/persist/redis-store.js";
import { type Copy, type Lease, poll, type SaveStore } from "../../room/persist/store.js";
import { prepareFolder } from "./files.js";

const SAVE_NAME = /^([\w-]+)\.room(\.previous)?$/;
/** Long enough for one of two servers that start together to win. */
const FOLDER_WAIT_MS = 500;

const READ_START = `
  local bytes = redis.call("HGET", KEYS[1], ARGV[1])
  return bytes and bytes:sub(1, ARGV[2])`;

export interface RoomStore extends SaveStore {
  /** When each key was last saved, in milliseconds since 1970. */
  list(): Promise<ReadonlyMap<string, number>>;
  readStart(roomId: string, copy: Copy, maxBytes: number): Promise<Buffer | undefined>;
  tenureOf(roomId: string): Promise<Tenure>;
  close?(): Promise<void>;
}

/** One server has the whole folder, so only a save that is new, or whose key it has held, can have another time. */
export class FolderRooms extends FileStore implements RoomStore {
  private readonly savedAt = new Map<string, number>();
  private readonly written = new Set<string>();

  static async open(folder: string): Promise<FolderRooms> {
    await prepareFolder("--data", folder);
    const path = resolve(folder);
    const unlock = await poll(() => tryLock(path, "serve"), FOLDER_WAIT_MS);
    if (!unlock) throw new Error(`--data ${folder}: another server is using this folder`);
    return new FolderRooms(path, unlock);
  }

  private constructor(
    folder: string,
    readonly close: Unlock,
  ) {
    super(folder);
  }

  async list(): ReturnType<RoomStore["list"]> {
    const lookAt = async (roomId: string): Promise<void> => {
      if (!this.held.has(roomId)) this.written.delete(roomId);
      const statOf = (copy: Copy) => stat(this.placeOf(roomId, copy)).catch(ignoreMissing);
      const file = (await statOf("latest")) ?? (await statOf("previous"));
      if (file) this.savedAt.set(roomId, file.mtimeMs);
      else this.savedAt.delete(roomId);
    };
    const found = new Set<string>();
    for (const name of await readdir(this.folder)) found.add(name.match(SAVE_NAME)?.[1] ?? "");
    found.delete("");
    const come = [...found].filter((roomId) => !this.savedAt.has(roomId));
    const gone = [...this.savedAt.keys()].filter((roomId) => !found.has(roomId));
    await Promise.all([...this.written, ...come, ...gone].map(lookAt));
    return this.savedAt;
  }

  readStart(roomId: string, copy: Copy, maxBytes: number): Promise<Buffer | undefined> {
    return readStart(this.placeOf(roomId, copy), maxBytes);
  }

  async tenureOf(roomId: string): Promise<Tenure> {
    return this.held.has(roomId) ? "held" : "free";
  }

  protected override tryLease(roomId: string): Promise<Lease | undefined> {
    this.written.add(roomId);
    return super.tryLease(roomId);
  }
}

export class RedisRooms extends RedisStore implements RoomStore {
  declare readonly redis: Redis;

  /** This process must listen on the channel `holder` for as long as it lives. */
  static async open(redis: Redis, holder: string): Promise<RedisRooms> {
    const store = new RedisRooms(redis, holder);
    await store.checkServer().catch(({ message }) => Promise.reject(new Error(`--redis: ${message}`)));
    return store;
  }

  async list(): ReturnType<RoomStore["list"]> {
    const times = Object.entries(await this.answerTo(this.redis.hgetall(SAVED_AT)));
    const savedAt = new Map(times.map(([roomId, time]) => [roomId, Number(time)]));
    if ((await this.answerTo(this.redis.scard(ALL_SAVES))) <= savedAt.size) return savedAt;
    // Saves of version 1 have no time, and count from now. A Redis that is full will note that later.
    const now = Date.now();
    const untimed = (await this.answerTo(this.redis.smembers(ALL_SAVES))).filter((id) => !savedAt.has(id));
    await Promise.allSettled(untimed.map((roomId) => this.redis.hsetnx(SAVED_AT, roomId, now)));
    for (const roomId of untimed) savedAt.set(roomId, now);
    return savedAt;
  }

  async readStart(roomId: string, copy: Copy, maxBytes: number): Promise<Buffer | undefined> {
    const start = this.redis.callBuffer("eval", READ_START, 1, keysOf(roomId)[0], copy, maxBytes);
    return ((await this.answerTo(start)) as Buffer | null) ?? undefined;
  }

  async tenureOf(roomId: string): Promise<Tenure> {
    return this.held.has(roomId) ? "held" : ((await this.run("tenure", roomId)) as Tenure);
  }
}
