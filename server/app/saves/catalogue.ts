// What is known of the rooms that sleep, read from the start of each save and read again when that changes.
// The saves are the only record, so there is no index that could disagree with them.
import { matchMaker } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { decodeRoom, peekHeader } from "../../room/persist/room-file.js";
import type { Copy } from "../../room/persist/store.js";
import { FileError } from "../../world/saves/file.js";
import { type RoomExtra, roomExtra } from "./room-extra.js";
import type { RoomStore } from "./room-stores.js";

/** Most headers fit in this. */
const FIRST_READ_BYTES = 16_384;
const READS_AT_ONCE = 32;
/** What a file answers that will never be readable, as opposed to a store that is in trouble. */
const UNREADABLE = ["EACCES", "EPERM", "EISDIR"];

export interface Sleeper extends Pick<RoomExtra, "map" | "unitCount"> {
  roomId: string;
  savedAt: number;
  seatCount: number;
  keyDigests: string[];
}

export interface Census {
  awake: Awaited<ReturnType<typeof matchMaker.query>>;
  /** The last to be saved comes first. */
  asleep: Sleeper[];
}

interface Entry {
  savedAt: number;
  /** Nothing for a save that is another game's, or cannot be read. */
  sleeper?: Sleeper;
  fault?: string;
}

export class Catalogue {
  private readonly entries = new Map<string, Entry>();
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<Census> | undefined;

  constructor(private readonly store: RoomStore) {}

  /** Of this moment or later. All who ask while one is being taken share the next. */
  census(): Promise<Census> {
    this.next ??= this.running.then(() => {
      this.next = undefined;
      return this.takeCensus();
    });
    this.running = this.next.catch(() => {});
    return this.next;
  }

  /** By room id: why its save could not be read at the last census. */
  get faults(): Map<string, string> {
    return new Map([...this.entries].flatMap(([roomId, { fault }]) => (fault ? [[roomId, fault]] : [])));
  }

  readAgain(roomId: string): void {
    this.entries.delete(roomId);
  }

  /** A room is saved before it leaves the matchmaker's list, so looking in this order misses none. */
  private async takeCensus(): Promise<Census> {
    const { entries } = this;
    const awake = await matchMaker.query({ name: WORLD_ROOM });
    const saved = await this.store.list();
    const listed = new Set(awake.map(({ roomId }) => roomId));
    for (const [roomId, { savedAt }] of entries) if (savedAt !== saved.get(roomId)) entries.delete(roomId);
    const unread = [...saved].filter(([roomId]) => !entries.has(roomId) && !listed.has(roomId));
    while (unread.length > 0) {
      const reads = unread.splice(-READS_AT_ONCE).map(async ([roomId, savedAt]) => {
        entries.set(roomId, await this.read(roomId, savedAt));
      });
      await Promise.all(reads);
    }
    const asleep: Sleeper[] = [];
    for (const { sleeper } of entries.values())
      if (sleeper && !listed.has(sleeper.roomId)) asleep.push(sleeper);
    return { awake, asleep: asleep.sort((first, second) => second.savedAt - first.savedAt) };
  }

  private async read(roomId: string, savedAt: number): Promise<Entry> {
    const latest = await this.readExtra(roomId, "latest");
    const found = "extra" in latest ? latest : await this.readExtra(roomId, "previous");
    if (!("extra" in found)) return { savedAt, fault: ("fault" in latest && latest.fault) || found.fault };
    const { data } = roomExtra.safeParse(found.extra);
    if (!data) return { savedAt };
    const { map, unitCount, seats } = data;
    const keyDigests = seats.flatMap(({ keyDigest }) => keyDigest ?? []);
    return { savedAt, sleeper: { roomId, savedAt, map, unitCount, seatCount: seats.length, keyDigests } };
  }

  private async readExtra(roomId: string, copy: Copy): Promise<{ extra: unknown } | { fault?: string }> {
    try {
      const start = await this.store.readStart(roomId, copy, FIRST_READ_BYTES);
      if (!start) return {};
      const header = peekHeader(start) ?? decodeRoom((await this.store.read(roomId, copy)) ?? start);
      return { extra: header.extra };
    } catch (error) {
      const { code = "", message } = error as NodeJS.ErrnoException;
      if (error instanceof FileError || UNREADABLE.includes(code)) return { fault: message };
      throw error;
    }
  }
}
