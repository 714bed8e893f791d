import { deflateSync } from "node:zlib";
import { NavClient } from "../../client/index.js";

function signal() {
  const listeners = new Set<() => void>();
  return Object.assign((listener) => listeners.add(listener), {
    remove: (listener) => listeners.delete(listener),
    fire() {
      for (const listener of [...listeners]) listener();
    },
  });
}

/** A rectangle whose cells are all alike, as the server would send it. */
export function flatPatch(rect, { blocked = 0, penalty = 0, terrain = 0 } = {}) {
  const layers = [blocked, penalty, terrain].map((value) => Buffer.alloc(rect.width * rect.height, value));
  return { ...rect, cells: deflateSync(Buffer.concat(layers)) };
}

/** Stands in for a joined room, so that a test decides what arrives and when. */
export class ScriptedRoom {
  state = { nav: { tick: 0, tickMs: 50, units: new Map() } };
  connection = { isOpen: true, close: (_code) => this.drop() };
  reconnection = { enabled: true, isReconnecting: false, maxDelay: 5000 };
  onStateChange = signal();
  onDrop = signal();
  onReconnect = signal();
  onLeave = signal();
  sent = [];
  handlers = new Map();

  send(type, message) {
    this.sent.push({ type, ...message });
  }

  lastSent(type) {
    return this.sent.findLast((message) => message.type === type);
  }

  onMessage(type, listener) {
    this.handlers.set(listener, type);
    return () => this.handlers.delete(listener);
  }

  receive(type, message) {
    for (const [listener, wanted] of this.handlers) if (wanted === type) listener(message);
  }

  receiveGrid(fields = {}) {
    const { width = 8, height = 8 } = fields;
    const patches = [flatPatch({ x: 0, y: 0, width, height })];
    this.receive("nav:grid", {
      width,
      height,
      owner: "me",
      origin: { x: 0, y: 0 },
      version: 0,
      terrainKinds: ["ground"],
      patches,
      ...fields,
    });
  }

  /** Writes the given units' motion, by id, as of `tick`; null removes a unit. */
  patch(tick, units = {}) {
    const { nav } = this.state;
    nav.tick = tick;
    for (const [id, motion] of Object.entries(units)) {
      if (motion) nav.units.set(id, { owner: "me", radius: 0.4, x: 0, y: 0, vx: 0, vy: 0, tick, ...motion });
      else nav.units.delete(id);
    }
    this.onStateChange.fire();
  }

  drop() {
    this.connection.isOpen = false;
    this.onDrop.fire();
    this.reconnection.isReconnecting = true;
  }

  async reconnect() {
    this.connection.isOpen = true;
    this.reconnection.isReconnecting = false;
    this.onReconnect.fire();
    await Promise.resolve();
  }
}

export async function scriptedClient(units = {}, options = {}, gridFields = {}) {
  const room = new ScriptedRoom();
  const nav = new NavClient(room, options);
  room.patch(0, units);
  room.receiveGrid(gridFields);
  await nav.ready;
  return { room, nav };
}
