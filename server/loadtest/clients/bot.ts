import type { Room } from "colyseus.js";
import type {
  ClientMessages,
  RoomRules,
  ServerMessages,
  WorldRoomClientMessages,
} from "../../../shared/protocol.js";
import type { Point, Rect } from "../../../shared/space.js";
import { STREAM_VERSION } from "../../../shared/stream/format.js";
import { gatherWrites } from "../../room/colyseus-compat/client-socket.js";
import { waitUntil } from "../pace.js";
import { MapCopy } from "./map-copy.js";
import { type AnswerListener, OrderBook, type Tally } from "./orders.js";
import { type NavSnapshot, UnitView } from "./unit-view.js";

type Messages = ClientMessages & WorldRoomClientMessages;

const LEAVE_TIMEOUT_MS = 2000;

/** A real client on a real socket. */
export class Bot {
  readonly view: UnitView;
  /** Kept up to date only by a bot that decodes. */
  readonly map = new MapCopy();
  /** Known once the map has come. */
  rules: Pick<RoomRules, "owner" | "team" | "sync" | "fog"> | undefined;
  units: number[] = [];
  viewport: Rect | undefined;
  bytesReceived = 0;
  /** Steering inputs that wait on the server, by its latest receipt. */
  inputsWaiting = 0;
  connected = true;
  /** Set if the connection ended without the bot asking. */
  dropReason: string | undefined;
  private readonly orders: OrderBook;
  private readonly inputs: OrderBook;
  private readonly requests = new Map<number, { refusal?: string }>();
  private lastOrder = 0;
  private lastInput = 0;
  private nextUnit = 0;
  private leaving = false;

  constructor(
    readonly room: Room,
    readonly decodes: boolean,
    listener: AnswerListener,
  ) {
    this.orders = new OrderBook(listener);
    this.inputs = new OrderBook(listener);
    this.view = new UnitView(room);
    // A dropped bot is a finding, which a quiet reconnection would hide.
    room.reconnection.enabled = false;
    room.onLeave((code, reason) => {
      this.connected = false;
      if (!this.leaving) this.dropReason = `closed with code ${code}${reason ? `: ${reason}` : ""}`;
    });
    this.countBytes();
    this.listen(listener);
  }

  get unanswered(): number {
    return this.connected ? this.orders.size + this.inputs.size : 0;
  }

  get nav(): NavSnapshot | undefined {
    return this.view.snapshot;
  }

  send<Type extends keyof Messages>(type: Type, message: Messages[Type]): void {
    // On a closed connection the SDK would queue it for a reconnection that never comes.
    if (!this.connected) return;
    // A write for each message would cap the generator's rate.
    gatherWrites(this.room);
    this.room.send(type as string, message);
  }

  /** Sends a message that is no order. The result gains the server's reason if it refuses. */
  request<Type extends keyof Messages>(type: Type, message: Messages[Type]): { refusal?: string } {
    const [order, result] = [++this.lastOrder, {}];
    this.requests.set(order, result);
    this.send(type, { ...message, order });
    return result;
  }

  /** Units take orders in rotation, so that one is superseded early only if the server is behind. */
  order(unitCount: number, goal: Point, dueAt: number, tallies: Tally[]): void {
    const units: number[] = [];
    while (units.length < unitCount) units.push(this.units[this.nextUnit++ % this.units.length]);
    const order = ++this.lastOrder;
    this.orders.add(order, units, dueAt, tallies);
    this.send("nav:move", { units, x: goal.x, y: goal.y, order });
  }

  /** One tick's input. A bot steers one unit only. */
  steer(unit: number, { x, y }: Point, dueAt: number, tallies: Tally[]): void {
    const input = ++this.lastInput;
    this.inputs.add(input, [], dueAt, tallies);
    this.send("nav:steer", { unit, input, x, y });
  }

  look(viewport: Rect): void {
    this.viewport = viewport;
    this.send("nav:viewport", viewport);
  }

  /** Without a goodbye, the server sees a lost connection. */
  async leave(withGoodbye = true): Promise<void> {
    this.leaving = true;
    if (this.connected) void this.room.leave(withGoodbye);
    await waitUntil(() => !this.connected, LEAVE_TIMEOUT_MS);
  }

  private countBytes(): void {
    const { events } = this.room.connection;
    const deliver = events.onmessage;
    events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      this.bytesReceived += event.data.byteLength;
      deliver?.(event);
    };
  }

  private listen(listener: AnswerListener): void {
    const on = <Type extends keyof ServerMessages>(
      type: Type,
      handle: (message: ServerMessages[Type]) => void,
    ) => this.room.onMessage(type as string, handle);
    on("nav:started", (answers) => this.orders.answer(answers, performance.now()));
    on("nav:outcomes", (answers) => this.orders.answer(answers, performance.now()));
    on("nav:error", ({ reason, order }) => {
      const request = this.requests.get(order as number);
      if (request) request.refusal = reason;
      else listener.refused(reason);
      if (order !== undefined) this.orders.refuse(order, reason, performance.now());
    });
    on("nav:steered", (receipts) => {
      for (const receipt of receipts) {
        this.inputs.receive(receipt, performance.now());
        this.inputsWaiting = receipt.waiting;
      }
    });
    on("nav:steer-refused", ({ input, reason }) => {
      listener.refused(reason);
      this.inputs.refuse(input, reason, performance.now());
    });
    on("nav:grid", (grid) => {
      const { owner, team, sync, fog } = grid;
      if (sync === "stream" && !this.rules) {
        this.view.useStream();
        this.send("nav:watch-units", { version: STREAM_VERSION });
      }
      this.rules = { owner, team, sync, fog };
      if (this.decodes) this.map.replace(grid, this.nav?.tick ?? 0);
    });
    on("nav:edits", (edits) => {
      if (this.decodes) this.map.update(edits, this.nav?.tick ?? 0);
    });
    this.room.onMessage("*", () => {});
  }
}
