// The rooms of `serve --data`. Each is kept by the plugin's `persist`, under its id. One that stands empty sleeps, as
// a save and no more, and this decides which to wake for a link, a key or a newcomer. A save that cannot be opened is
// left exactly as it is.
import { ErrorCode, type IRoomCache, matchMaker, ServerError } from "@colyseus/core";
import type { Logger } from "pino";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import type { SaveEvent } from "../../room/persist/keeper.js";
import type { Copy } from "../../room/persist/store.js";
import type { Cluster } from "../hosting/cluster.js";
import type { HostedRooms } from "../hosting/hosted-rooms.js";
import type { HostSettings } from "../hosting/settings.js";
import { listsKey, type WorldRoom } from "../room/world-room.js";
import { capacityOf, type Setup } from "../room/world-settings.js";
import { Catalogue, type Sleeper } from "./catalogue.js";
import { forgetOldRooms } from "./forgetting.js";
import { fingerprintsOf } from "./room-extra.js";
import type { RoomStore } from "./room-stores.js";
import { Unopenable, Waker } from "./waker.js";

const MAP_CHANGED =
  "the map has changed since it began: serve the old map, or add --patch-map or --keep-old-maps";
const LOG_LINES: Record<SaveEvent, ["info" | "warn" | "error" | "debug", string]> = {
  fellBack: ["warn", "fell back to the previous save"],
  failed: ["error", "cannot save: the last good save is kept"],
  failedAgain: ["debug", "still cannot save"],
  recovered: ["info", "saving again"],
  overtaken: ["warn", "another process has taken the room over"],
};

export interface SavedRoomsParts {
  settings: HostSettings;
  setup: Setup;
  store: RoomStore;
  rooms: HostedRooms;
  cluster: Cluster | undefined;
  log: Logger;
  onFailedSave(): void;
}

export class SavedRooms {
  readonly waker: Waker;
  private readonly catalogue: Catalogue;
  private readonly fingerprints: string[];
  /** Why a room could not be opened, or had to be closed. No newcomer is sent there. */
  readonly faults = new Map<string, string>();

  constructor(readonly parts: SavedRoomsParts) {
    this.waker = new Waker(parts.store, parts.rooms, parts.cluster, ({ roomId, state, plugins }) =>
      parts.log.info({ roomId, players: state.players.size, tick: plugins.nav.world.tick }, "room restored"),
    );
    this.catalogue = new Catalogue(parts.store);
    this.fingerprints = fingerprintsOf(parts.setup.map.grid);
  }

  get fingerprint(): string {
    return this.fingerprints[0];
  }

  /** Opens no room, but names those that it can tell will not open. */
  async start(): Promise<void> {
    const { settings, store, cluster, log } = this.parts;
    if (settings.forgetDays) await forgetOldRooms(settings.forgetDays, this.catalogue, store, log);
    const { asleep } = await this.catalogue.census();
    for (const sleeper of asleep) {
      const objection = this.objectionTo(sleeper);
      if (objection) this.noteUnopenable(sleeper.roomId, objection);
    }
    if (cluster) await this.waker.helpOtherProcesses((roomId) => this.wakeById(roomId).catch(() => {}));
  }

  isTodaysMap(map: string): boolean {
    return this.fingerprints.includes(map);
  }

  /** Whether a room that was saved on a map is to be opened on today's. Throws if it may not go on at all. */
  goesOnTodaysMap(map: string): boolean {
    if (!this.mayOpen(map)) throw new Error(MAP_CHANGED);
    return this.isTodaysMap(map) || this.parts.settings.patchMap;
  }

  /** Nothing if there is no such room. */
  async wakeById(roomId: string): Promise<IRoomCache | undefined> {
    const listing = await matchMaker.getRoomById(roomId);
    if (listing) return this.confirm(listing);
    const { awake, asleep } = await this.catalogue.census();
    const isIt = (room: { roomId: string }): boolean => room.roomId === roomId;
    return this.wakeFirst(awake.filter(isIt), asleep.filter(isIt));
  }

  async wakeByKey(keyDigest: string): Promise<IRoomCache | undefined> {
    const { awake, asleep } = await this.catalogue.census();
    return this.wakeFirst(
      awake.filter((listing) => listsKey(listing, keyDigest)),
      asleep.filter(({ keyDigests }) => keyDigests.includes(keyDigest)),
    );
  }

  /** Says whether there was a sleeping room with space. */
  async wakeForNewcomer(): Promise<boolean> {
    const { setup } = this.parts;
    const hasSpace = ({ seatCount, unitCount, isCrowded }: Sleeper): boolean =>
      !isCrowded && seatCount < capacityOf(setup) && unitCount + setup.unitsPerPlayer <= setup.maxUnits;
    if (await matchMaker.findOneRoomAvailable(WORLD_ROOM, {})) return true;
    const { awake, asleep } = await this.catalogue.census();
    if (awake.some(({ locked }) => !locked)) return true;
    for (const sleeper of asleep) {
      if (!hasSpace(sleeper) || !this.isSound(sleeper)) continue;
      const skipIfUnsound = (error: unknown) => (this.isSound(sleeper) ? Promise.reject(error) : undefined);
      if (await this.wake(sleeper.roomId).catch(skipIfUnsound)) return true;
    }
    return false;
  }

  /** Comes before a room is created: it refuses one too many, or else puts an empty one to sleep if need be. */
  async makeWayForNewRoom(): Promise<void> {
    await this.requireUnderLimit();
    await this.parts.rooms.makeSpace();
  }

  /** Asked again for the new room itself, because in a rush others have been begun before it, and are not yet listed. */
  async requireUnderLimit(newRoom?: WorldRoom): Promise<void> {
    const { settings, rooms } = this.parts;
    const open = [...rooms.open];
    const earlier = newRoom ? open.slice(0, open.indexOf(newRoom)) : [];
    const { awake, asleep } = await this.catalogue.census();
    if (new Set([...earlier, ...awake, ...asleep].map(({ roomId }) => roomId)).size >= settings.maxSavedRooms)
      rooms.refuse(`the server is full: it keeps at most ${settings.maxSavedRooms} saved rooms`);
  }

  report(roomId: string, event: SaveEvent, cause?: Error): void {
    const { store, log, onFailedSave } = this.parts;
    const [level, message] = LOG_LINES[event];
    if (event === "failed" || event === "failedAgain") onFailedSave();
    log[level]({ roomId, save: store.placeOf(roomId), reason: cause?.message }, message);
  }

  /** An open room comes first, and one that will not open last. */
  private async wakeFirst([listing]: IRoomCache[], asleep: Sleeper[]): Promise<IRoomCache | undefined> {
    if (listing) return this.confirm(listing);
    const sleeper = asleep.find((each) => this.isSound(each)) ?? asleep.at(0);
    const objection = sleeper && this.objectionTo(sleeper);
    if (!sleeper || !objection) return sleeper && this.wake(sleeper.roomId);
    // The operator may have mended the save by the next try.
    this.catalogue.readAgain(sleeper.roomId);
    throw this.refusal(sleeper.roomId, objection);
  }

  /** A listed room's process may have died. If the room was never saved, it cannot be opened anywhere else. */
  private async confirm(listing: IRoomCache): Promise<IRoomCache | undefined> {
    const isHeld = (await this.parts.store.tenureOf(listing.roomId)) === "held";
    return isHeld || !(await this.isSaved(listing.roomId)) ? listing : this.wake(listing.roomId);
  }

  private async wake(roomId: string): Promise<IRoomCache | undefined> {
    try {
      return await this.waker.wake(roomId);
    } catch (error) {
      if (!(error instanceof Unopenable)) throw error;
      this.catalogue.readAgain(roomId);
      if (await this.isSaved(roomId)) throw this.refusal(roomId, error.message);
      return undefined;
    }
  }

  private async isSaved(roomId: string): Promise<boolean> {
    const { store } = this.parts;
    const has = (copy: Copy) => store.readStart(roomId, copy, 1).then(Boolean, () => true);
    return (await has("latest")) || has("previous");
  }

  private mayOpen(map: string): boolean {
    const { patchMap, keepOldMaps } = this.parts.settings;
    return this.isTodaysMap(map) || patchMap || keepOldMaps;
  }

  /** What can be told without opening it. */
  private objectionTo({ fault, map }: Sleeper): string | undefined {
    return fault ?? (this.mayOpen(map) ? undefined : MAP_CHANGED);
  }

  private isSound(sleeper: Sleeper): boolean {
    return !this.objectionTo(sleeper) && !this.faults.has(sleeper.roomId);
  }

  private refusal(roomId: string, reason: string): ServerError {
    this.noteUnopenable(roomId, reason);
    const message = `room "${roomId}" not found among those that can be opened: ${reason}`;
    return new ServerError(ErrorCode.MATCHMAKE_INVALID_ROOM_ID, message);
  }

  private noteUnopenable(roomId: string, reason: string): void {
    const { store, log } = this.parts;
    if (this.faults.get(roomId) === reason) return;
    this.faults.set(roomId, reason);
    log.error(
      { roomId, save: store.placeOf(roomId), reason },
      "room not restored: its save is left as it is",
    );
  }
}
