// Keeps rooms across restarts. Each room is saved every few seconds and once more as the server stops, and a saved
// room that no process holds is opened again under its id. A crash loses what happened since the last save. A save
// that cannot be opened is left exactly as it is, and the server runs on without that room.
import { setTimeout as sleep } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import type { Logger } from "pino";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { DamagedSave, decodeRoom, encodeRoom, type SavedRoom } from "./room-file.js";
import type { SaveStore } from "./store.js";

const SWEEP_MS = 1000;
/** How long a join may wait for another process to open a room, and how often it looks. */
const HANDOVER_MS = 5000;
const HANDOVER_POLL_MS = 100;

export interface KeeperSettings {
  store: SaveStore;
  saveSeconds: number;
  /** Of today's map. */
  fingerprint: string;
  /** Also open rooms that began on another map. */
  keepOldMaps: boolean;
  hasSpace(): boolean;
  onFailedSave(): void;
  log: Logger;
}

export interface KeptRoom {
  readonly roomId: string;
  readonly openedAtTick: number;
  snapshot(): Promise<SavedRoom>;
  /** Closes the room, which another process has taken over. */
  abandon(): void;
}

interface Entry {
  room: KeptRoom;
  timer: NodeJS.Timeout;
  writing?: Promise<boolean>;
  isFailing: boolean;
}

export class Keeper {
  /** For each room that is being opened from a save, that save. */
  readonly opening = new Map<string, SavedRoom>();
  private readonly entries = new Map<string, Entry>();
  /** Rooms that this process could not open, or had to close. It does not try them again. */
  private readonly givenUp = new Set<string>();
  private adopting: Promise<string[]> | undefined;

  constructor(readonly settings: KeeperSettings) {}

  /** Opens the saved rooms, and from then on those of any process that dies. */
  async start(isShared: boolean): Promise<void> {
    await this.adoptUnheld();
    if (isShared) void this.sweepForEver();
  }

  /** Resolves once each saved room is open somewhere, so that a player is not told that a room in transit has ended. */
  async settled(): Promise<void> {
    for (const until = performance.now() + HANDOVER_MS; performance.now() < until; ) {
      const heldElsewhere = await this.adoptUnheld();
      if ((await matchMaker.findRoomsByIds(heldElsewhere)).size === heldElsewhere.length) return;
      await sleep(HANDOVER_POLL_MS);
    }
  }

  keep(room: KeptRoom): void {
    const saveUnlessBusy = (): void => void (entry.writing ?? this.save(entry));
    const timer = setInterval(saveUnlessBusy, this.settings.saveSeconds * 1000);
    const entry: Entry = { room, timer, isFailing: false };
    this.entries.set(room.roomId, entry);
  }

  /** Says whether the room's last save was written. */
  async saveForLastTime(roomId: string): Promise<boolean> {
    const entry = await this.stopSaving(roomId);
    return entry === undefined || this.save(entry);
  }

  /** For a room that has ended as rooms do, with nobody left in it. */
  async forget(roomId: string): Promise<void> {
    if (!(await this.stopSaving(roomId))) return;
    await this.settings.store.remove(roomId);
    this.givenUp.delete(roomId);
  }

  /** For a room that a fault has closed. Its last save stays, for another process or the next start. */
  async leaveBehind(roomId: string): Promise<void> {
    if (await this.stopSaving(roomId)) await this.settings.store.release(roomId);
  }

  private async stopSaving(roomId: string): Promise<Entry | undefined> {
    const entry = this.entries.get(roomId);
    this.entries.delete(roomId);
    if (entry) this.givenUp.add(roomId);
    clearInterval(entry?.timer);
    await entry?.writing;
    return entry;
  }

  private save(entry: Entry): Promise<boolean> {
    entry.writing = this.write(entry).finally(() => {
      entry.writing = undefined;
    });
    return entry.writing;
  }

  /** A run of failures is logged once. */
  private async write(entry: Entry): Promise<boolean> {
    const { store, log, onFailedSave } = this.settings;
    const { roomId } = entry.room;
    const about = { roomId, save: store.placeOf(roomId) };
    try {
      await store.write(roomId, encodeRoom(await entry.room.snapshot()));
      if (entry.isFailing) log.info(about, "saving again");
      entry.isFailing = false;
    } catch (error) {
      onFailedSave();
      const reason = (error as Error).message;
      if (!entry.isFailing) log.error({ ...about, reason }, "cannot save: the last good save is kept");
      entry.isFailing = true;
    }
    return !entry.isFailing;
  }

  private async sweepForEver(): Promise<void> {
    const { store, log } = this.settings;
    for (;;) {
      await sleep(SWEEP_MS);
      try {
        for (const roomId of await store.renew([...this.entries.keys()])) {
          log.warn({ roomId }, "another process has taken the room over");
          (await this.stopSaving(roomId))?.room.abandon();
          this.givenUp.delete(roomId);
        }
        await this.adoptUnheld();
      } catch (err) {
        log.debug({ err }, "saves not checked");
      }
    }
  }

  /** Gives the rooms that other processes hold. Callers share one pass, so no room is opened twice. */
  private adoptUnheld(): Promise<string[]> {
    this.adopting ??= this.adopt().finally(() => {
      this.adopting = undefined;
    });
    return this.adopting;
  }

  private async adopt(): Promise<string[]> {
    const { store, hasSpace } = this.settings;
    // A room's former holder unlists it as it lets go, and so does whoever clears up after a dead one.
    await matchMaker.restoreMissingRoomCaches();
    const { unheld, heldElsewhere } = await store.list();
    for (const roomId of unheld) {
      if (this.entries.has(roomId) || this.givenUp.has(roomId) || !hasSpace()) continue;
      if (await store.claim(roomId)) await this.open(roomId);
      else heldElsewhere.push(roomId);
    }
    return heldElsewhere;
  }

  private async open(roomId: string): Promise<void> {
    const { store, log } = this.settings;
    const about = { roomId, save: store.placeOf(roomId) };
    try {
      const { saved, fault } = await this.read(roomId);
      this.checkMap(saved);
      if (fault) {
        log.warn({ ...about, reason: fault }, "fell back to the previous save");
        await store.setAside(roomId);
      }
      this.opening.set(roomId, saved);
      await matchMaker.handleCreateRoom(WORLD_ROOM, {}, undefined, roomId);
      log.info(
        { roomId, players: saved.seats.length, tick: this.entries.get(roomId)?.room.openedAtTick },
        "room restored",
      );
    } catch (error) {
      this.givenUp.add(roomId);
      log.error(
        { ...about, reason: (error as Error).message },
        "room not restored: its save is left as it is",
      );
      await store.release(roomId);
    } finally {
      this.opening.delete(roomId);
    }
  }

  /** Only damage leads to the previous save: to go on from there past a newer format would overwrite that. */
  private async read(roomId: string): Promise<{ saved: SavedRoom; fault?: string }> {
    const { store } = this.settings;
    try {
      const latest = await store.read(roomId, "latest");
      if (!latest) throw new DamagedSave("it is missing");
      return { saved: decodeRoom(latest) };
    } catch (error) {
      const previous = error instanceof DamagedSave && (await store.read(roomId, "previous"));
      if (!previous) throw error;
      return { saved: decodeRoom(previous), fault: error.message };
    }
  }

  private checkMap({ map }: SavedRoom): void {
    if (map === this.settings.fingerprint || this.settings.keepOldMaps) return;
    throw new Error("the map has changed since it began: serve the old map, or add --keep-old-maps");
  }
}
