// Keeps one room's world under one key: it holds the key, opens its last save, saves every few seconds and once more
// as the room ends, and lets the key go. A crash loses what happened since the last save, and nothing else does.
import { setTimeout as sleep } from "node:timers/promises";
import type { World } from "../../world/world.js";
import { type LastSave, openLastSave } from "./last-save.js";
import { encodeRoom, type RoomFile, type RoomHeader } from "./room-file.js";
import { type Lease, Overtaken, type SaveStore, type WriteOptions } from "./store.js";

/** A room's end waits this long for its last save, which is tried again for as long as the process lives. */
const LAST_SAVE_MS = 10_000;
const RETRY_MS = 1000;

/** The first failure of a run is `failed`, and the rest are `failedAgain`. */
export type SaveEvent = "fellBack" | "failed" | "failedAgain" | "recovered" | "overtaken";

export interface KeeperSettings {
  store: SaveStore;
  key: string;
  /** If the key has been taken already. */
  lease?: Lease;
  restore(file: RoomFile): World;
  onEvent(event: SaveEvent, cause?: Error): void;
}

export class Keeper {
  /** From the room's creation until its last save, or a fault. */
  private snapshot: (() => Promise<Buffer>) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private writes: Promise<unknown> = Promise.resolve();
  private openWrites = 0;
  private isFailing = false;
  private isOvertaken = false;
  private toKeep: WriteOptions | undefined;
  /** Settles once nothing more will be written, and says whether the last save was. */
  private ending: Promise<boolean> | undefined;
  readonly restored: Pick<LastSave, "world" | "header"> | undefined;

  /** Writes nothing, and lets the key go again if its save cannot be opened. */
  static async open(settings: KeeperSettings): Promise<Keeper> {
    const { store, key, restore, lease = await store.lease(key) } = settings;
    try {
      return new Keeper(settings, lease, await openLastSave(store, key, restore));
    } catch (error) {
      await lease.release();
      throw error;
    }
  }

  private constructor(
    private readonly settings: KeeperSettings,
    private readonly lease: Lease,
    last: LastSave | undefined,
  ) {
    this.restored = last && { world: last.world, header: last.header };
    this.toKeep = last?.toKeep;
    lease.onOvertaken = () => this.noteOvertaken();
    if (last?.damage) settings.onEvent("fellBack", new Error(last.damage));
  }

  /** `headerNow` is called at the moment when the world is copied. */
  start(world: World, headerNow: () => RoomHeader, everyMs: number): void {
    if (this.ending) return;
    const { key } = this.settings;
    this.snapshot = async () => encodeRoom({ key, ...headerNow() }, () => world.saveInBackground());
    this.timer = setInterval(() => this.openWrites === 0 && this.save(), everyMs);
  }

  /** Says whether the room, as it is now, has been saved. */
  async save(): Promise<boolean> {
    return this.snapshot !== undefined && this.write(this.snapshot());
  }

  /** Saves the room as it is now, and never again. Says whether that was written in time. */
  finish(): Promise<boolean> {
    return inTime(this.endWithSave());
  }

  /** For a room whose world is in doubt: its last save stays. */
  stop(): void {
    void this.end(() => this.writes.then(() => false));
  }

  /** For a room that is not worth keeping. */
  discard(): void {
    if (!this.snapshot) return;
    const erase = (): Promise<boolean> => this.lease.erase().then(() => true);
    void this.end(() => this.writes.then(erase).catch(() => false));
  }

  /** Finishes, and lets the key go once that is done. */
  async close(): Promise<void> {
    const released = this.endWithSave().then(() => this.lease.release());
    await inTime(released.then(() => true));
  }

  private endWithSave(): Promise<boolean> {
    const last = this.snapshot?.();
    return this.end(() => (last ? this.writeUntilSaved(last) : this.writes.then(() => false)));
  }

  private end(lastWork: () => Promise<boolean>): Promise<boolean> {
    this.snapshot = undefined;
    clearInterval(this.timer);
    this.ending ??= lastWork();
    return this.ending;
  }

  private async writeUntilSaved(snapshot: Promise<Buffer>): Promise<boolean> {
    while (!(await this.write(snapshot))) {
      if (this.isOvertaken || !(await snapshot.then(Boolean, () => false))) return false;
      await sleep(RETRY_MS, undefined, { ref: false });
    }
    return true;
  }

  /** Writes go one at a time, in the order of their snapshots. */
  private write(snapshot: Promise<Buffer>): Promise<boolean> {
    this.openWrites++;
    const written = Promise.allSettled([this.writes, snapshot])
      .then(() => this.tryToWrite(snapshot))
      .finally(() => this.openWrites--);
    this.writes = written;
    return written;
  }

  private async tryToWrite(snapshot: Promise<Buffer>): Promise<boolean> {
    const { onEvent } = this.settings;
    if (this.isOvertaken) return false;
    try {
      await this.lease.write(await snapshot, this.toKeep);
      this.toKeep = undefined;
      if (this.isFailing) onEvent("recovered");
      this.isFailing = false;
    } catch (error) {
      if (error instanceof Overtaken) this.noteOvertaken();
      else onEvent(this.isFailing ? "failedAgain" : "failed", error as Error);
      this.isFailing = true;
    }
    return !this.isFailing;
  }

  private noteOvertaken(): void {
    if (this.isOvertaken) return;
    this.isOvertaken = true;
    this.stop();
    this.settings.onEvent("overtaken", new Overtaken());
  }
}

/** False if it takes too long. The wait keeps the process alive, which the work alone does not. */
function inTime(work: Promise<boolean>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, LAST_SAVE_MS, false);
    work.then(resolve).finally(() => clearTimeout(timer));
  });
}
