import type { OrderOutcome, UnitOrder } from "../../shared/outcomes.js";
import type { ServerMessages } from "../../shared/protocol.js";
import type { Connection } from "./guards/connection.js";

type Message = { [Type in keyof ServerMessages]: [Type, ServerMessages[Type]] }[keyof ServerMessages];

/** An answer that waits until the client has been shown a tick and a version of the grid. */
interface Reply {
  tick: number;
  gridVersion: number;
  message(): Message;
}

interface Batch {
  serial: number;
  size: number;
  messages: Message[];
}

/** Past this many, the oldest answers that were sent but not confirmed are no longer kept for a resend. */
const MAX_UNCONFIRMED = 100_000;

/** One client's answers. They go out together after a patch, and are kept until they are known to have arrived. */
export class Outbox {
  started: UnitOrder[] = [];
  outcomes: OrderOutcome[] = [];
  errors: ServerMessages["nav:error"][] = [];
  readonly replies: Reply[] = [];
  private unconfirmed: Batch[] = [];
  private unconfirmedSize = 0;
  private serial = 0;
  private mustResend = false;

  readonly confirmed = (serial: number): void => {
    while (this.unconfirmed[0]?.serial <= serial) this.forgetOldest();
  };

  /** The next flush repeats what the last connection may have lost. */
  reconnected(): void {
    this.mustResend = true;
  }

  flush(connection: Connection, shownTick: number, shownGridVersion: number): void {
    const batch = this.takeBatch(shownTick, shownGridVersion);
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

  private takeBatch(shownTick: number, shownGridVersion: number): Batch {
    const { started, outcomes, errors, replies } = this;
    const messages: Message[] = [];
    if (started.length > 0) messages.push(["nav:started", started]);
    if (outcomes.length > 0) messages.push(["nav:outcomes", outcomes]);
    for (const error of errors) messages.push(["nav:error", error]);
    const waiting = replies.findIndex(
      (reply) => reply.tick > shownTick || reply.gridVersion > shownGridVersion,
    );
    for (const reply of replies.splice(0, waiting < 0 ? replies.length : waiting))
      messages.push(reply.message());
    this.started = [];
    this.outcomes = [];
    this.errors = [];
    return { serial: ++this.serial, size: messages.length + started.length + outcomes.length, messages };
  }

  private forgetOldest(): void {
    this.unconfirmedSize -= this.unconfirmed.shift()?.size ?? 0;
  }
}
