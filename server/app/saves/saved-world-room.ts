import { type Client, CloseCode } from "@colyseus/core";
import { CONNECT_SECONDS, WorldRoom } from "../room/world-room.js";
import { completeSettings, type Setup, type WorldRoomSettings } from "../room/world-settings.js";
import type { Keeper, KeptRoom } from "./keeper.js";
import type { SavedRoom } from "./room-file.js";

/** The class of the ready-made room under `serve --data`. */
export function defineSavedWorldRoom(settings: WorldRoomSettings, keeper: Keeper): new () => WorldRoom {
  const setup = completeSettings(settings);
  return class extends SavedWorldRoom {
    constructor() {
      super(setup, keeper);
    }
  };
}

class SavedWorldRoom extends WorldRoom implements KeptRoom {
  openedAtTick = 0;
  private fingerprint: string;
  private isSuspended = false;

  constructor(
    setup: Setup,
    private readonly keeper: Keeper,
  ) {
    super(setup);
    this.fingerprint = keeper.settings.fingerprint;
  }

  override onCreate(): void {
    super.onCreate();
    const saved = this.keeper.opening.get(this.roomId);
    if (saved) this.seatPlayers(saved);
    this.openedAtTick = this.plugins.nav.world.tick;
    this.keeper.keep(this);
  }

  /** A player with a key may leave and come back, and one who goes during a drain is expected after it. */
  override onLeave(client: Client, code?: number): void {
    const seat = this.seats.of(client);
    if (seat?.keyDigest && this.isDraining) this.seats.keepFor(seat, this.restartSeconds);
    else if (seat?.keyDigest && code === CloseCode.CONSENTED)
      this.seats.keepFor(seat, this.setup.graceSeconds);
    else super.onLeave(client);
  }

  /** Open orders are saved, not cancelled. Clients hear nothing of what comes after the save. */
  override async close(): Promise<boolean> {
    this.isSuspended = true;
    const isSaved = await this.keeper.saveForLastTime(this.roomId);
    this.abandon();
    return isSaved;
  }

  /** A room that ends by standing empty does not come through here. */
  override disconnect(code?: number): Promise<unknown> {
    this.isSuspended = true;
    this.keeper.leaveBehind(this.roomId).catch((error) => this.reportError(error));
    return super.disconnect(code);
  }

  override async onDispose(): Promise<void> {
    await super.onDispose();
    if (this.seats.all.length === 0) await this.keeper.forget(this.roomId);
    else await this.keeper.leaveBehind(this.roomId);
  }

  abandon(): void {
    this.disconnect(CloseCode.SERVER_SHUTDOWN).catch(() => {});
  }

  async snapshot(): Promise<SavedRoom> {
    const starts = this.starts.map(({ x, y }) => ({ x, y }));
    const seats = this.seats.records;
    return { map: this.fingerprint, starts, seats, world: await this.plugins.nav.world.saveInBackground() };
  }

  protected override savedWorld(): Uint8Array | undefined {
    return this.keeper.opening.get(this.roomId)?.world;
  }

  protected override tick(): void {
    if (!this.isSuspended) super.tick();
  }

  /** How long a seat waits for its player after a restart. */
  private get restartSeconds(): number {
    return Math.max(CONNECT_SECONDS, this.setup.graceSeconds, this.setup.emptySeconds);
  }

  private seatPlayers({ map, starts, seats }: SavedRoom): void {
    this.fingerprint = map;
    this.starts = starts;
    for (const record of seats) this.seats.keepFor(this.seats.add(record), this.restartSeconds);
    if (seats.length > 0) this.seatsChanged();
    // The save may have come while a leaver's army was being removed.
    const { world } = this.plugins.nav;
    for (const owner of new Set(world.unitIds().map((id) => world.ownerOf(id) ?? "")))
      if (!this.state.players.has(owner)) this.spawner.removeUnitsOf(owner);
  }
}
