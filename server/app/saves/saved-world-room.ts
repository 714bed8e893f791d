import { CloseCode } from "@colyseus/core";
import type { Keeper } from "../../room/persist/keeper.js";
import type { PersistOptions } from "../../room/persist/options.js";
import { CONNECT_SECONDS, WorldRoom } from "../room/world-room.js";
import { capacityOf } from "../room/world-settings.js";
import { type RoomExtra, roomExtra } from "./room-extra.js";
import type { SavedRooms } from "./saved-rooms.js";

/** The class of the ready-made room under `serve --data`. */
export function defineSavedWorldRoom(saved: SavedRooms): new () => WorldRoom {
  return class extends SavedWorldRoom {
    constructor() {
      super(saved);
    }
  };
}

class SavedWorldRoom extends WorldRoom {
  private fingerprint: string;
  private isSuspended = false;
  private hasFallenBack = false;
  /** How things stood when a newcomer found no ground. Else a room that is kept for ever would be offered for ever. */
  private crowdedAt: { gridVersion: number; seatCount: number } | undefined;

  constructor(private readonly saved: SavedRooms) {
    super(saved.parts.setup, (room) => (room as SavedWorldRoom).persistOptions(saved));
    this.fingerprint = saved.fingerprint;
  }

  override async onCreate(): Promise<void> {
    const { restored } = this.plugins.nav;
    if (!restored && this.saved.waker.leases.has(this.roomId)) throw new Error("its save is gone");
    if (!restored) await this.saved.requireUnderLimit(this);
    super.onCreate();
    if (!restored) return;
    const extra = roomExtra.parse(restored.extra);
    this.hasFallenBack ||= extra.hasFallenBack;
    this.takeMap(extra);
    this.seatPlayers(extra);
  }

  override async onJoin(...args: Parameters<WorldRoom["onJoin"]>): Promise<void> {
    const seatCount = this.seats.all.length;
    await super.onJoin(...args).catch((error) => {
      // On the map as it began, the next room would have no more ground.
      if (seatCount > 0 || this.plugins.nav.world.isEdited) this.noteCrowded(seatCount);
      throw error;
    });
  }

  /** Open orders are saved, not cancelled. Clients hear nothing of what comes after the save. */
  override async close(): Promise<boolean> {
    this.isSuspended = true;
    const isSaved = !this.isWorthKeeping || (await this.keeper.finish());
    this.disconnect(CloseCode.SERVER_SHUTDOWN).catch(() => {});
    return isSaved;
  }

  /** A player with a key who has dropped can come back by that key. */
  override async giveWay(countClients: () => Promise<number>): Promise<boolean> {
    const isUnneeded = async (): Promise<boolean> => {
      const present = this.seats.all.filter((seat) => !this.seats.isAway(seat));
      const haveAllDropped = present.every(
        ({ keyDigest, reconnection, player }) => keyDigest && reconnection && !player.connected,
      );
      return haveAllDropped && (await countClients()) <= present.length + this.inspectors.count;
    };
    if (!(await isUnneeded()) || !(await this.saveBeforeSleep()) || !(await isUnneeded())) return false;
    await this.disconnect(CloseCode.SERVER_SHUTDOWN);
    return true;
  }

  override disconnect(code?: number): Promise<unknown> {
    if (code === CloseCode.WITH_ERROR) this.saved.faults.set(this.roomId, "a fault closed it");
    return super.disconnect(code);
  }

  /** A room that cannot be saved stays awake. */
  protected override async closeEmpty(): Promise<void> {
    const isSaved = await this.saveBeforeSleep();
    if (!this.seats.areAllAway) return;
    if (isSaved) super.closeEmpty();
    else this.closeWhenEmpty(this.saved.parts.settings.saveSeconds);
  }

  protected override tick(): void {
    if (!this.isSuspended) super.tick();
  }

  protected override seatsChanged(leastSeconds?: number): void {
    super.seatsChanged(leastSeconds);
    this.fitMaxClients();
  }

  /** Matchmaking counts only clients, so it would promise newcomers the seats of those who are away. */
  protected override get places(): number {
    const places = capacityOf(this.setup) - this.seats.all.filter((seat) => this.seats.isAway(seat)).length;
    // A lower `--max-clients` must not lock out those who have a seat.
    const needed = this.seats.all.length - capacityOf(this.setup);
    return places + Math.max(0, needed);
  }

  protected override get isFull(): boolean {
    return super.isFull || this.isCrowded;
  }

  private get isCrowded(): boolean {
    const { crowdedAt, state, plugins } = this;
    return (
      crowdedAt?.gridVersion === plugins.nav.world.grid.version && state.players.size >= crowdedAt.seatCount
    );
  }

  private noteCrowded(seatCount: number): void {
    this.crowdedAt = { gridVersion: this.plugins.nav.world.grid.version, seatCount };
    this.lockWhileFull();
  }

  private get keeper(): Keeper {
    return this.plugins.nav.keeper as Keeper;
  }

  private get isWorthKeeping(): boolean {
    const { world } = this.plugins.nav;
    return this.seats.all.length > 0 || this.hasFallenBack || world.structures().length > 0 || world.isEdited;
  }

  /** It must be in the store by the time it leaves the matchmaker's list, or a key could find it in neither. */
  private async saveBeforeSleep(): Promise<boolean> {
    const isSaved = !this.isWorthKeeping || (await this.keeper.save());
    if (isSaved) this.saved.faults.delete(this.roomId);
    return isSaved;
  }

  /** Called before this class's own fields are set. */
  private persistOptions(saved: SavedRooms): PersistOptions {
    const { store, settings } = saved.parts;
    return {
      store,
      key: ({ roomId }) => roomId,
      everyMs: settings.saveSeconds * 1000,
      extra: (): RoomExtra => ({
        map: this.fingerprint,
        starts: this.starts.map(({ x, y }) => ({ x, y })),
        seats: this.seats.records,
        unitCount: this.plugins.nav.world.unitCount,
        isCrowded: this.isCrowded,
        hasFallenBack: this.hasFallenBack,
      }),
      host: {
        lease: () => saved.waker.leases.get(this.roomId),
        isLevelOf: (extra) => saved.goesOnTodaysMap(roomExtra.parse(extra).map),
        isWorthKeeping: () => this.isWorthKeeping,
        onEvent: (event, cause) => {
          this.hasFallenBack ||= event === "fellBack";
          saved.report(this.roomId, event, cause);
        },
      },
    };
  }

  private takeMap({ map, starts }: RoomExtra): void {
    const { saved, roomId } = this;
    const { world } = this.plugins.nav;
    if (!saved.goesOnTodaysMap(map)) [this.fingerprint, this.starts] = [map, starts];
    else if (world.levelChange === "patched")
      saved.parts.log.info({ roomId }, "room moved onto the changed map");
    else if (!saved.isTodaysMap(map))
      saved.parts.log.warn(
        { roomId },
        "the save does not know its map, so it keeps its grid: later patches apply",
      );
  }

  private seatPlayers({ seats }: RoomExtra): void {
    const { world } = this.plugins.nav;
    const { graceSeconds, emptySeconds } = this.setup;
    for (const record of seats) {
      const seat = this.seats.add(record);
      if (!record.keyDigest) this.seats.keepFor(seat, Math.max(CONNECT_SECONDS, graceSeconds, emptySeconds));
    }
    this.seatsChanged(CONNECT_SECONDS);
    // The save may have come while a leaver's army was being removed.
    for (const owner of new Set(world.unitIds().map((id) => world.ownerOf(id) ?? "")))
      if (!this.state.players.has(owner)) this.spawner.removeUnitsOf(owner);
  }
}
