// What is known of the rooms that sleep, read from the start of each save and read again when that changes.
// The saves are the only record, so there is no index that could disagree with them.
import { type IRoomCache, matchMaker } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { decodeRoom, peekHeader } from "../../room/persist/room-file.js";
import { FileError } from "../../world/saves/file.js";
import { type RoomExtra, roomExtra } from "./room-extra.js";
import type { RoomStore } from "./room-stores.js";

/** Most headers fit in this. */
const FIRST_READ_BYTES = 16_384;
const READS_AT_ONCE = 32;
/** What a file answers that will never be readable, as opposed to a store that is in trouble. */
const UNREADABLE = ["EACCES", "EPERM", "EISDIR"];

/** Finds the keys in a save that is damaged or too new, so that those players are not given second seats. */
const KEY_DIGEST = /(?<="keyDigest":")[\w-]+/g;

const UNKNOWN = { map: "", unitCount: 0, isCrowded: false, seatCount: 0 };

export interface Sleeper extends Pick<RoomExtra, "map" | "unitCount" | "isCrowded"> {
  roomId: string;
  savedAt: number;
  seatCount: number;
  keyDigests: string[];
  /** Why neither of its saves can be read. Only its keys are then known, and perhaps not those. */
  fault?: string;
}

export interface Census {
  awake: IRoomCache[];
  /** The last to be saved comes first. */
  asleep: Sleeper[];
}

export class Catalogue {
  /** A save that is another game's has no sleeper. */
  private readonly entries = new Map<string, { savedAt: number; sleeper: Sleeper | undefined }>();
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
        entries.set(roomId, { savedAt, sleeper: await this.read(roomId, savedAt) });
      });
      await Promise.all(reads);
    }
    const asleep: Sleeper[] = [];
    for (const { sleeper } of entries.values())
      if (sleeper && !listed.has(sleeper.roomId)) asleep.push(sleeper);
    return { awake, asleep: asleep.sort((first, second) => second.savedAt - first.savedAt) };
  }

  private async read(roomId: string, savedAt: number): Promise<Sleeper | undefined> {
    let unreadable: Sleeper | undefined;
    for (const copy of ["latest", "previous"] as const) {
      let bytes: Buffer | undefined;
      try {
        bytes = await this.store.readStart(roomId, copy, FIRST_READ_BYTES);
        if (!bytes) continue;
        const header = peekHeader(bytes);
        if (!header) bytes = (await this.store.read(roomId, copy)) ?? bytes;
        return sleeperOf(roomId, savedAt, (header ?? decodeRoom(bytes)).extra);
      } catch (error) {
        const { code = "", message } = error as NodeJS.ErrnoException;
        if (!(error instanceof FileError) && !UNREADABLE.includes(code)) throw error;
        const fault = error instanceof FileError ? message : `it cannot be read (${code})`;
        unreadable ??= { ...UNKNOWN, roomId, savedAt, keyDigests: [], fault };
        unreadable.keyDigests.push(...(bytes?.toString("latin1").match(KEY_DIGEST) ?? []));
      }
    }
    return unreadable;
  }
}

function sleeperOf(roomId: string, savedAt: number, extra: unknown): Sleeper | undefined {
  const { data } = roomExtra.safeParse(extra);
  if (!data) return undefined;
  const { map, unitCount, isCrowded, seats } = data;
  const keyDigests = seats.flatMap(({ keyDigest }) => keyDigest ?? []);
  return { roomId, savedAt, map, unitCount, isCrowded, seatCount: seats.length, keyDigests };
}
