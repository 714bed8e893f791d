import { type Client, ClientState } from "@colyseus/core";
import type { Rect } from "../../shared/space.js";
import { Allowance } from "./allowance.js";
import { Connection } from "./guards/connection.js";
import type { NavigationLimits } from "./limits.js";
import { Outbox } from "./outbox.js";

/** All of a burst is taken at once, so it is what a flood costs the other players as it begins. */
const ORDER_BURST_SECONDS = 0.4;

/** What the plugin keeps for a client, from its join until it has left for good, across reconnections. */
export class Session {
  connection: Connection;
  readonly outbox = new Outbox();
  readonly orderAllowance: Allowance;
  readonly editAllowance: Allowance;
  /** Outcomes that the world still owes this client. */
  openOutcomes = 0;
  hasLeft = false;
  viewport: Rect | undefined;

  constructor(
    client: Client,
    readonly owner: string,
    private readonly limits: Required<NavigationLimits>,
  ) {
    this.connection = this.connect(client);
    this.orderAllowance = new Allowance(limits.ordersPerSecond, ORDER_BURST_SECONDS);
    this.editAllowance = new Allowance(limits.editsPerSecond);
  }

  get client(): Client {
    return this.connection.client;
  }

  /** Whether the client is connected and has had its full state. */
  get isLive(): boolean {
    return this.client.state === ClientState.JOINED;
  }

  reconnect(client: Client): void {
    this.connection = this.connect(client);
    this.outbox.reconnected();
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
