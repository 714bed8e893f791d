import { Line } from "../../../shared/line.js";
import type { OrderOutcome, UnitOrder } from "../../../shared/outcomes.js";
import type { ServerMessages } from "../../../shared/protocol.js";
import type { Connection } from "../colyseus-compat/connection.js";

type Message = { [Type in keyof ServerMessages]: [Type, ServerMessages[Type]] }[keyof ServerMessages];

/** An answer that waits until the client has been shown a tick and a version of the grid. */
interface Reply {
  tick: number;
  gridVersion: number;
  /** True only of the connection that asked, so it is not for the next. */
  isPerishable?: boolean;
  message(): Message;
}

interface Batch {
  serial: number;
  size: number;
  messages: Message[];
}

/** Past this many, the oldest answers that were sent but not confirmed are no longer kept for a resend. */
const MAX_UNCONFIRMED = 100_000;

/** A stop may end 200,000 orders at once. Outcomes past this many wait for the next patch. */
const OUTCOMES_PER_PATCH = 5000;

/** One client's answers. They go out together after a patch, and are kept until they are known to have arrived. */
export class Outbox {
  started: UnitOrder[] = [];
  noWay: UnitOrder[] = [];
  readonly outcomes = new Line<OrderOutcome>();
  /** Refusals are paced already, by the reading of the client's socket, so they need not wait. */
  private refusals = 0;
  errors: ServerMessages["nav:error"][] = [];
  replies: Reply[] = [];
  private unconfirmed: Batch[] = [];
  private unconfirmedSize = 0;
  private readonly perishable = new WeakSet<Message>();
  private serial = 0;
  private mustResend = false;

  readonly confirmed = (serial: number): void => {
    while (this.unconfirmed[0]?.serial <= serial) this.forgetOldest();
  };

  refuse(unit: number, order: number, reason: string): void {
    this.outcomes.push({ unit, order, outcome: "rejected", reason });
    this.refusals++;
  }

  /** The next flush repeats what the last connection may have lost. */
  reconnected(): void {
    this.mustResend = true;
    this.replies = this.replies.filter((reply) => !reply.isPerishable);
    for (const batch of this.unconfirmed)
      batch.messages = batch.messages.filter((message) => !this.perishable.has(message));
  }

  flush(
    connection: Connection,
    shownTick: number,
    shownGridVersion: number,
    mostOutcomes = OUTCOMES_PER_PATCH,
  ): void {
    const batch = this.takeBatch(shownTick, shownGridVersion, mostOutcomes);
    if (batch.size > 0) {
      this.unconfirmed.push(batch);
      this.unconfirmedSize += batch.size;
    }
    const due = this.mustResend ? this.unconfirmed : [batch];
    this.mustResend = false;
    if (!due[0]?.size) return;
    for (const { messages } of due) for (const [type, body] of messages) connection.client.send(type, body);
    connection.confirm(this.serial);
    while (this.unconfirmedSize > MAX_UNCONFIRMED) this.forgetOldest();
  }

  private takeBatch(shownTick: number, shownGridVersion: number, mostOutcomes: number): Batch {
    const { started, noWay, errors, replies } = this;
    const length = Math.min(this.outcomes.size, mostOutcomes + this.refusals);
    const outcomes = Array.from({ length }, () => this.outcomes.take());
    const messages: Message[] = [];
    if (started.length > 0) messages.push(["nav:started", started]);
    if (noWay.length > 0) messages.push(["nav:no-way", noWay]);
    if (outcomes.length > 0) messages.push(["nav:outcomes", outcomes]);
    for (const error of errors) messages.push(["nav:error", error]);
    const waiting = replies.findIndex(
      (reply) => this.outcomes.size > 0 || reply.tick > shownTick || reply.gridVersion > shownGridVersion,
    );
    for (const reply of replies.splice(0, waiting < 0 ? replies.length : waiting)) {
      const message = reply.message();
      if (reply.isPerishable) this.perishable.add(message);
      messages.push(message);
    }
    this.started = [];
    this.noWay = [];
    this.refusals = 0;
    this.errors = [];
    return {
      serial: ++this.serial,
      size: messages.length + started.length + noWay.length + outcomes.length,
      messages,
    };
  }

  private forgetOldest(): void {
    this.unconfirmedSize -= this.unconfirmed.shift()?.size ?? 0;
  }
}
