import type { Client } from "@colyseus/core";
import type { World } from "../world/world.js";
import type { HookRunner } from "./hooks.js";
import type { Settings } from "./options.js";
import { Session } from "./session.js";

/** The army of an owner who has left goes this many at once, and as many with each tick. */
const DESPAWNS_PER_TICK = 1000;

/** What a client gets back after a restart in devMode, when it joins again without its options or its login. */
export type Seat = Pick<Session, "owner" | "sync" | "team" | "watchesUnits"> & {
  sessionId: string;
  watchesGrid: boolean;
};

/** A room's clients: whose units each has, and what becomes of those when the last of an owner's has left. */
export class Sessions {
  private readonly byId = new Map<string, Session>();
  private readonly expected = new Map<string, Seat>();
  /** Owners whose clients a shutdown cut off, this one or the last. They have not left. */
  private readonly awaited = new Set<string>();
  private readonly orphans: { id: number; owner: string }[] = [];

  constructor(
    private readonly world: World,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {}

  get(client: Client): Session | undefined {
    return this.byId.get(client.sessionId);
  }

  live(): Session[] {
    return [...this.byId.values()].filter((session) => session.isLive);
  }

  byOwner(): Map<string, Session[]> {
    const byOwner = new Map<string, Session[]>();
    for (const session of this.byId.values())
      byOwner.set(session.owner, [...(byOwner.get(session.owner) ?? []), session]);
    return byOwner;
  }

  expect(seats: Seat[]): void {
    for (const seat of seats) this.expected.set(seat.sessionId, seat);
  }

  awaitOwners(owners: string[]): void {
    for (const owner of owners) this.awaited.add(owner);
  }

  /** Those that have not come back have now left. */
  stopAwaiting(): void {
    for (const owner of this.awaited) {
      this.awaited.delete(owner);
      this.release(owner);
    }
  }

  /** The owners that `whenOwnerLeaves` has yet to deal with, or to finish with. */
  unsettledOwners(): string[] {
    const others = [...this.byId.values(), ...this.expected.values(), ...this.orphans];
    return [...new Set([...this.awaited, ...others.map(({ owner }) => owner)])];
  }

  /** Gives the seat that was kept for this client, once. */
  takeSeat({ sessionId }: Client): Seat | undefined {
    const seat = this.expected.get(sessionId);
    this.expected.delete(sessionId);
    return seat;
  }

  open(client: Client, joinOptions: unknown, seat: Seat | undefined): Session {
    const { ownerOf, sync, limits } = this.settings;
    const owner = seat?.owner ?? (ownerOf ? ownerOf(client) : client.sessionId);
    if (typeof owner !== "string" || owner === "")
      throw new TypeError("ownerOf must give a non-empty string");
    const streams = sync === "stream" || (sync === "both" && Object(seat ?? joinOptions).sync === "stream");
    const session = new Session(client, owner, streams ? "stream" : "schema", limits);
    session.team = seat?.team;
    session.seesAll = this.hooks.call(this.settings.seesAll, client) === true;
    this.byId.set(client.sessionId, session);
    this.awaited.delete(owner);
    return session;
  }

  /** Returns whether the client has got its team just now. */
  askTeam(session: Session): boolean {
    if (session.team !== undefined) return false;
    const team = this.hooks.call(this.settings.teamOf, session.client);
    if (typeof team === "string") session.team = team;
    return session.team !== undefined;
  }

  close(session: Session): void {
    session.hasLeft = true;
    this.byId.delete(session.client.sessionId);
    this.release(session.owner);
  }

  despawnOrphans(): void {
    for (const { id, owner } of this.orphans.splice(-DESPAWNS_PER_TICK))
      if (this.world.ownerOf(id) === owner) this.world.despawn(id);
  }

  /** Deals with an owner's units, unless it has another client or is awaited. */
  release(owner: string): void {
    if (this.awaited.has(owner)) return;
    if ([...this.byId.values(), ...this.expected.values()].some((other) => other.owner === owner)) return;
    const { persist, whenOwnerLeaves = persist ? "stop" : "despawn" } = this.settings;
    const units = this.world.unitIds(owner);
    if (typeof whenOwnerLeaves === "function") this.hooks.call(whenOwnerLeaves, owner, units);
    else if (whenOwnerLeaves === "stop") this.world.stop(units);
    else if (whenOwnerLeaves === "despawn") {
      for (const id of units) this.orphans.push({ id, owner });
      this.despawnOrphans();
    }
  }
}
