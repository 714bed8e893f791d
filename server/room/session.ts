import { type Client, ClientState } from "@colyseus/core";
import type { Side } from "../../shared/commands/orders.js";
import type { RoomRules, ServerMessages } from "../../shared/protocol.js";
import type { Rect } from "../../shared/space.js";
import { Connection } from "./colyseus-compat/connection.js";
import type { NavigationLimits } from "./limits.js";
import { Outbox } from "./sync/outbox.js";
import { TokenBucket } from "./token-bucket.js";

/** All of a burst is taken at once, so it is what a flood costs the other players as it begins. */
const ORDER_BURST_SECONDS = 0.4;

/** What the plugin keeps for a client, from its join until it has left for good, across reconnections. */
export class Session {
  connection: Connection;
  readonly outbox = new Outbox();
  readonly orderBucket: TokenBucket;
  readonly editBucket: TokenBucket;
  /** Outcomes that the world still owes this client. */
  openOutcomes = 0;
  /** Where units may be hidden, the number of its last order that came without one. */
  lastUnnumbered = 0;
  hasLeft = false;
  team: string | undefined;
  /** No unit is hidden from it. */
  seesAll = false;
  watchesUnits = false;
  viewport: Rect | undefined;

  constructor(
    client: Client,
    readonly owner: string,
    readonly sync: RoomRules["sync"],
    private readonly limits: Required<NavigationLimits>,
  ) {
    this.connection = this.connect(client);
    this.orderBucket = new TokenBucket(limits.ordersPerSecond, ORDER_BURST_SECONDS);
    this.editBucket = new TokenBucket(limits.editsPerSecond);
  }

  get client(): Client {
    return this.connection.client;
  }

  get side(): Side {
    return { owner: this.owner, team: this.team };
  }

  /** It may have got its team since it gave an order. */
  isOn({ owner, team }: Side): boolean {
    return owner === this.owner && (team === undefined || team === this.team);
  }

  /** Whether the client is connected and has had its full state. */
  get isLive(): boolean {
    return this.client.state === ClientState.JOINED;
  }

  /** A client that streams gets no units until it asks, so that it can give its viewport first. */
  get takesUnits(): boolean {
    return this.isLive && (this.sync === "schema" || this.watchesUnits);
  }

  reconnect(client: Client): void {
    this.connection = this.connect(client);
    this.outbox.reconnected();
  }

  /** Sends at once, and not again after a reconnection. Answers go through the outbox instead. */
  send<Type extends keyof ServerMessages>(type: Type, body: ServerMessages[Type]): void {
    this.client.send(type, body);
  }

  sendError(reason: string, order: number | undefined): void {
    this.outbox.errors.push(order === undefined ? { reason } : { reason, order });
  }

  /** Confirms a numbered request, once the client has been shown that tick and that version of the grid. */
  sendDone(order: number | undefined, tick: number, gridVersion = -1): void {
    if (order !== undefined)
      this.outbox.replies.push({ tick, gridVersion, message: () => ["nav:done", { order }] });
  }

  private connect(client: Client): Connection {
    return new Connection(client, this.limits.maxBufferedBytes, this.outbox.confirmed);
  }
}
