// A seat is a player's place in the ready-made room: an owner's name for units, an entry in `state.players`, and
// at most one client. It outlives its client for a while, and a client with the seat's key takes it back.
import { createHash } from "node:crypto";
import { type Client, type Deferred, type Delayed, ErrorCode, type Room, ServerError } from "@colyseus/core";
import { SEAT_TAKEN_OVER } from "../../../shared/protocol.js";
import { forgetRemoved } from "../../room/colyseus-compat/encoder.js";
import { TokenBucket } from "../../room/token-bucket.js";
import { Player, seatColor, type WorldState } from "./players.js";

const MAX_KEY_LENGTH = 1024;
/** For one `nav:spawn`, and for one player in a second. */
export const MAX_SPAWN_COUNT = 2000;

/** What a save keeps of a seat. */
export interface SeatRecord {
  owner: string;
  name: string;
  team: string;
  /** The lowest that was free. It picks the colour and the start. */
  index: number;
  keyDigest?: string;
}

export interface Seat extends Omit<SeatRecord, "name" | "team"> {
  player: Player;
  spawnBucket: TokenBucket;
  editBucket: TokenBucket;
  /** Of the client that holds it, also while that client may still reconnect. */
  sessionId?: string;
  reconnection?: Pick<Deferred, "reject">;
  /** Runs while no client holds it. */
  expiry?: Delayed;
}

/** Stands for the join option `key` everywhere, so that the key itself is in no log, listing or save. */
export function keyDigestOf(joinOptions: unknown): string | undefined {
  const { key } = Object(joinOptions);
  if (key === undefined || key === null || key === "") return undefined;
  if (typeof key === "string" && key.length <= MAX_KEY_LENGTH)
    return createHash("sha256").update(key).digest().toString("base64url", 0, 16);
  throw new ServerError(
    ErrorCode.AUTH_FAILED,
    `key must be a string of at most ${MAX_KEY_LENGTH} characters`,
  );
}

export class Seats {
  private readonly byOwner = new Map<string, Seat>();
  private readonly bySession = new Map<string, Seat>();

  constructor(
    private readonly room: Room<{ state: WorldState }>,
    private readonly editsPerSecond: number,
    /** Whether a seat with a key is kept however long its player is away. */
    private readonly keepsKeyed: boolean,
    private readonly events: { changed(): void; named(seat: Seat): void; removed(seat: Seat): void },
  ) {}

  get all(): Seat[] {
    return [...this.byOwner.values()];
  }

  get records(): SeatRecord[] {
    return this.all.map(({ owner, index, keyDigest, player: { name, team } }) => ({
      owner,
      index,
      keyDigest,
      name,
      team,
    }));
  }

  get freeIndex(): number {
    const taken = new Set(this.all.map(({ index }) => index));
    let index = 0;
    while (taken.has(index)) index++;
    return index;
  }

  get areAllAway(): boolean {
    return this.all.every((seat) => this.isAway(seat));
  }

  /** Whether it has no client, and is waiting for none in particular. */
  isAway({ sessionId, expiry }: Seat): boolean {
    return sessionId === undefined && expiry === undefined;
  }

  of({ sessionId }: Client): Seat | undefined {
    return this.bySession.get(sessionId);
  }

  withKey(keyDigest: string | undefined): Seat | undefined {
    return keyDigest === undefined ? undefined : this.all.find((seat) => seat.keyDigest === keyDigest);
  }

  add({ owner, index, keyDigest, name, team }: SeatRecord): Seat {
    const seat: Seat = {
      owner,
      index,
      keyDigest,
      player: new Player({ name, color: seatColor(index), connected: false, team }),
      spawnBucket: new TokenBucket(MAX_SPAWN_COUNT),
      editBucket: new TokenBucket(this.editsPerSecond),
    };
    this.byOwner.set(owner, seat);
    this.room.state.players.set(owner, seat.player);
    this.events.named(seat);
    return seat;
  }

  rename(seat: Seat, name: string): void {
    seat.player.name = name;
    this.events.named(seat);
  }

  give(seat: Seat, { sessionId }: Client): void {
    this.vacate(seat);
    seat.sessionId = sessionId;
    seat.player.connected = true;
    this.bySession.set(sessionId, seat);
    this.events.changed();
  }

  /** Keeps a seat and its units for a client with its key. */
  keepFor(seat: Seat, seconds: number): void {
    this.vacate(seat);
    seat.expiry = this.room.clock.setTimeout(() => this.leave(seat), seconds * 1000);
  }

  /** For a client whose first join failed, so that its seat goes with it. */
  forgetKeyOf(client: Client): void {
    const seat = this.of(client);
    if (seat) seat.keyDigest = undefined;
  }

  /** Its player has gone, and is no longer waited for. */
  leave(seat: Seat): void {
    if (this.keepsKeyed && seat.keyDigest) {
      this.vacate(seat);
      this.events.changed();
    } else this.remove(seat);
  }

  private remove(seat: Seat): void {
    this.vacate(seat);
    this.byOwner.delete(seat.owner);
    this.room.state.players.delete(seat.owner);
    forgetRemoved(this.room.state.nav, seat.player);
    this.events.removed(seat);
    this.events.changed();
  }

  /** The seat's client may be connected still, as when a network has lost it without a word. */
  private vacate(seat: Seat): void {
    const { sessionId, reconnection, expiry } = seat;
    seat.sessionId = seat.reconnection = seat.expiry = undefined;
    seat.player.connected = false;
    expiry?.clear();
    if (sessionId === undefined) return;
    this.bySession.delete(sessionId);
    reconnection?.reject(false);
    this.room.kickClient(sessionId, SEAT_TAKEN_OVER);
  }
}
