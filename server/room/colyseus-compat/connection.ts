import type { Writable } from "node:stream";
import { type Client, getMessageBytes, Protocol } from "@colyseus/core";
import type { WebSocket } from "ws";
import type { ServerMessages } from "../../../shared/protocol.js";
import { TokenBucket } from "../token-bucket.js";

/** Messages a second that are read from one client, far above what any limit accepts. */
const READ_RATE = 40_000;
const READ_BURST_SECONDS = 0.05;
/** After this many messages in a row from one client, ticks and other clients get their turn. */
const MESSAGES_PER_TURN = 100;
const BYTES_PER_MESSAGE = 128;
const BACKED_UP_BYTES = 256 * 1024;

/** The default transport's socket. Another transport has only some of this, and goes without those guards. */
type Socket = Partial<WebSocket> & {
  pingCount?: number;
  _receiver?: { _allowSynchronousEvents: boolean };
  _socket?: Writable & { bytesWritten: number };
};

const copies = new WeakMap<Uint8Array, Uint8Array>();

/**
 * Colyseus hands the socket a view of a buffer that the next patch overwrites, so a client that reads slowly
 * would get corrupt state. One copy serves every client that is sent the same frame.
 */
function stableFrame(frame: Uint8Array): Uint8Array {
  if (frame[0] !== Protocol.ROOM_STATE && frame[0] !== Protocol.ROOM_STATE_PATCH) return frame;
  if (!copies.has(frame)) copies.set(frame, Buffer.from(frame));
  return copies.get(frame) as Uint8Array;
}

/** A message as `client.enqueueRaw` takes it. `client.send` would pack it again for each client. */
export function frameOf<Type extends keyof ServerMessages>(
  type: Type,
  body: ServerMessages[Type],
): Uint8Array {
  return getMessageBytes.raw(Protocol.ROOM_DATA, type, body);
}

export function bytesSentTo(client: Client): number {
  return (client.ref as Socket)._socket?.bytesWritten ?? 0;
}

/** One client's socket, guarded in both directions. */
export class Connection {
  private readonly socket: Socket;
  private readonly reading = new TokenBucket(READ_RATE, READ_BURST_SECONDS);
  private paused = false;
  private workInTurn = 0;

  constructor(
    readonly client: Client,
    maxBufferedBytes: number,
    private readonly onConfirmed: (serial: number) => void,
  ) {
    this.socket = client.ref as Socket;
    const send = client.raw.bind(client);
    client.raw = (frame, options, done) => {
      // Colyseus has no backpressure. A skipped patch would corrupt the state, so the client is dropped
      // instead, in a way that lets it reconnect and start from a full state.
      if ((this.socket.bufferedAmount ?? 0) > maxBufferedBytes) this.socket.terminate?.();
      send(stableFrame(frame), options, done);
    };
    client.ref.on("message", (frame: Uint8Array) => this.charge(1 + frame.byteLength / BYTES_PER_MESSAGE));
    client.ref.on("pong", (serial?: Buffer) => onConfirmed(Number(serial)));
  }

  /**
   * Counts work done for this client, in ordinary messages. Colyseus's `maxMessagesPerSecond` disconnects;
   * here a flood waits in the client's own socket, so that all of it is answered and ticks go on meanwhile.
   */
  charge(work: number): void {
    this.workInTurn += work;
    if (this.workInTurn >= MESSAGES_PER_TURN) this.endTurn();
    if (this.reading.overdraw(work) === 0 || this.paused) return;
    this.paused = true;
    this.socket.pause?.();
    setImmediate(() => this.resumeWhenPaid());
  }

  /** Whether so much waits to be sent that what can wait should. */
  get isBackedUp(): boolean {
    return (this.socket.bufferedAmount ?? 0) > BACKED_UP_BYTES;
  }

  /** Makes all that is sent until `uncork` one write to the network. */
  cork(): void {
    this.socket._socket?.cork();
  }

  uncork(): void {
    this.socket._socket?.uncork();
  }

  /** Any WebSocket echoes a ping by itself, and the echo proves that all sent before it has arrived. */
  confirm(serial: number): void {
    if (this.socket.ping) this.socket.ping(String(serial));
    else this.onConfirmed(serial);
  }

  /** Pausing the socket is not enough: all that has been read, up to a thousand messages, would still be handled. */
  private endTurn(): void {
    const receiver = this.socket._receiver;
    this.workInTurn = 0;
    if (!receiver?._allowSynchronousEvents) return;
    receiver._allowSynchronousEvents = false;
    setImmediate(() => {
      receiver._allowSynchronousEvents = true;
    });
  }

  private resumeWhenPaid(): void {
    // The client's pongs are stuck behind its flood, which must not pass for a dead connection.
    this.socket.pingCount = 0;
    const waitMs = this.reading.overdraw(0);
    if (waitMs > 0) {
      setTimeout(() => this.resumeWhenPaid(), Math.min(waitMs, 1000)).unref();
      return;
    }
    this.paused = false;
    this.socket.resume?.();
  }
}
