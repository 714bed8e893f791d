// An inspector watches the ready-made room. It has no seat, no units and no right to edit, and the room fills, empties
// and closes as if it were not there.
import { type Client, generateId, type IRoomCache, matchMaker, type Room } from "@colyseus/core";
import { NO_PLAYERS_LEFT } from "../../../shared/protocol.js";

const MAX_INSPECTORS = 8;

export type Admission = { seat: matchMaker.ISeatReservation } | { reason: string };

/** Only `Inspectors` sets this. Nothing that a client sends becomes its `auth`. */
export const isInspector = ({ auth }: Client): boolean => auth?.isInspector === true;

export class Inspectors {
  private readonly sessionIds = new Set<string>();

  /** `makePlace` must raise the room's `maxClients` to allow for `count`. */
  constructor(
    private readonly room: Room,
    private readonly makePlace: () => void,
  ) {}

  /** Of those that are connected or on their way in, as of the last `forgetGone`. */
  get count(): number {
    return this.sessionIds.size;
  }

  /** The place is made and taken in one go, so that no player can come between. */
  async admit(listing: IRoomCache, sync: unknown): Promise<Admission> {
    if (this.count >= MAX_INSPECTORS) return { reason: `a room takes at most ${MAX_INSPECTORS} inspectors` };
    const sessionId = generateId();
    this.sessionIds.add(sessionId);
    this.makePlace();
    return { seat: await matchMaker.reserveSeatFor(listing, { sync }, { sessionId, isInspector: true }) };
  }

  /** Says whether any has left, or has failed to come. Colyseus has no hook for the latter. */
  forgetGone(): boolean {
    const { room, sessionIds, count } = this;
    for (const id of sessionIds)
      if (!room.clients.get(id) && !room.hasReservedSeat(id)) sessionIds.delete(id);
    return this.count < count;
  }

  dismiss(): void {
    for (const id of this.sessionIds) this.room.kickClient(id, NO_PLAYERS_LEFT);
  }
}
