// The state of the link to the room, as one table. The SDK reconnects by itself, but only once the socket has
// closed, and a socket whose traffic just stops can stay open for minutes. So a watchdog pings the room: patches
// prove nothing, as a quiet room sends none and they also flow when only the way up is broken.
// It cannot tell a dead link from one that is seconds behind, so it reports silence well before it acts on it.
import type { ClientMessages, ServerMessages, WorldRoomClientMessages } from "../../shared/protocol.js";
import { Emitter } from "../emitter.js";
import type { NavRoom, NavStatus } from "../types.js";

export type Outgoing = ClientMessages & WorldRoomClientMessages;

type State = "joining" | "rejoining" | "live" | "silent" | "dropped" | "closed";
type Trigger = "ready" | "silence" | "pong" | "drop" | "reconnect" | "close";

/** What a game sees of each state, and where each trigger leads from it. Any other trigger changes nothing. */
const STATES: Record<State, { status: NavStatus } & Partial<Record<Trigger, State>>> = {
  joining: { status: "connecting", ready: "live", drop: "rejoining", close: "closed" },
  rejoining: { status: "connecting", ready: "dropped", reconnect: "joining", close: "closed" },
  live: { status: "connected", silence: "silent", drop: "dropped", close: "closed" },
  silent: { status: "reconnecting", pong: "live", drop: "dropped", close: "closed" },
  dropped: { status: "reconnecting", reconnect: "live", close: "closed" },
  closed: { status: "closed" },
};

/** The watchdog counts its own beats, not time, so a page that was frozen does not blame the network. */
const BEAT_MS = 1000;
const SILENT_BEATS = 4;
/** Colyseus's default transport has dropped a silent client after 9 s, and its grace is running. */
const DEAD_BEATS = 12;
/** By default the SDK does not reconnect in a room's first seconds. */
const SDK_MIN_UPTIME = 5000;
/** Colyseus's close code that makes the SDK reconnect without waiting for the other side. */
const MAY_TRY_RECONNECT = 4010;

interface ConnectionEvents {
  status: NavStatus;
  patch: undefined;
  drop: undefined;
  reconnect: undefined;
  /** Why. */
  close: string;
}

export class Connection extends Emitter<ConnectionEvents> {
  private state: State;
  private readonly cleanUps: (() => void)[] = [];
  private readonly watchdog = setInterval(() => this.beat(), BEAT_MS);
  private quietBeats = 0;

  constructor(
    private readonly room: NavRoom,
    private readonly closeWhenSilent: boolean | undefined,
  ) {
    super();
    if (room.reconnection.minUptime === SDK_MIN_UPTIME) room.reconnection.minUptime = 0;
    this.state = room.reconnection.isReconnecting ? "rejoining" : "joining";
    this.onSignal("onStateChange", () => this.emit("patch", undefined));
    this.onSignal("onDrop", () => this.dropped());
    // The SDK signals before it acknowledges the join, which has to go out first.
    this.onSignal("onReconnect", () => queueMicrotask(() => this.reconnected()));
    this.onSignal("onLeave", () => this.close("The connection has ended"));
    this.onMessage("nav:pong", () => this.fire("pong"));
    // A client with too many open requests has its pings refused too.
    this.onMessage("nav:error", () => this.fire("pong"));
  }

  get status(): NavStatus {
    return STATES[this.state].status;
  }

  get canSend(): boolean {
    return this.state !== "closed" && this.room.connection.isOpen && !this.room.reconnection.isReconnecting;
  }

  onMessage<Type extends keyof ServerMessages>(
    type: Type,
    listener: (message: ServerMessages[Type]) => void,
  ): void {
    this.cleanUps.push(this.room.onMessage(type as never, listener as never));
  }

  /** Returns false if it could not. The SDK would queue the message, but silently drops all but the last ten. */
  send(type: keyof Outgoing, message: object): boolean {
    const { canSend } = this;
    if (canSend) this.room.send(type as never, message as never);
    return canSend;
  }

  /** The grid and the units have come. */
  becomeReady(): void {
    this.fire("ready");
  }

  close(reason: string): void {
    clearInterval(this.watchdog);
    this.fire("close");
    this.emit("close", reason);
  }

  stopListening(): void {
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }

  private fire(trigger: Trigger): void {
    const { status } = this;
    // Every other trigger is news of the room, or else restarts the wait for some.
    if (trigger !== "silence") this.quietBeats = 0;
    this.state = STATES[this.state][trigger] ?? this.state;
    if (this.status !== status) this.emit("status", this.status);
  }

  private dropped(): void {
    this.emit("drop", undefined);
    this.fire("drop");
  }

  private reconnected(): void {
    // First, so that what was lost is sent again before any order that a listener to `status` gives.
    this.emit("reconnect", undefined);
    this.fire("reconnect");
  }

  private beat(): void {
    // The first state may take long to download, and `ready` has a time limit of its own.
    if (this.state === "joining") return;
    const { connection, reconnection } = this.room;
    // After a drop the SDK waits up to `maxDelay`, and then sets no time limit on its attempt.
    const backoffBeats = reconnection.isReconnecting ? (reconnection.maxDelay ?? 0) / BEAT_MS : 0;
    this.send("nav:ping", {});
    const beats = ++this.quietBeats - backoffBeats;
    if (beats < SILENT_BEATS) return;
    this.fire("silence");
    const givesUp = this.closeWhenSilent ?? (beats >= DEAD_BEATS && reconnection.enabled);
    if (!givesUp || this.state === "closed") return;
    // Node's `ws` goes on delivering while it closes, and an old patch would spoil the next socket's state.
    Object(Object(connection.transport).ws).onmessage = null;
    connection.close?.(MAY_TRY_RECONNECT);
  }

  private onSignal(name: "onStateChange" | "onDrop" | "onReconnect" | "onLeave", listener: () => void): void {
    this.room[name](listener);
    this.cleanUps.push(() => this.room[name].remove(listener));
  }
}
