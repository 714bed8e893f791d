import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { seededRandom } from "../../shared/random.js";

/**
 * A loopback TCP relay to a server, with the faults of a real network. Each way, bytes take `delayMs`, give or
 * take up to `jitterMs`, and stay in order.
 */
export async function startRelay(serverUrl: string, { delayMs = 0, jitterMs = 0, seed = 1 } = {}) {
  const random = seededRandom(seed);
  /** Each socket, with the function that passes on what it has received and is due. */
  const sockets = new Map<Socket, () => void>();
  let port = portOf(serverUrl);
  let traffic: "flowing" | "stalled" | "lost" = "flowing";
  let isRefusing = false;
  const stranded = new WeakSet<Socket>();

  function forward(from: Socket, to: Socket) {
    const inFlight: { dueMs: number; bytes?: Buffer }[] = [];
    let timer: NodeJS.Timeout | undefined;
    function deliver() {
      clearTimeout(timer);
      while (traffic !== "stalled" && inFlight.length > 0) {
        const waitMs = inFlight[0].dueMs - performance.now();
        if (waitMs > 0) {
          timer = setTimeout(deliver, waitMs);
          return;
        }
        const { bytes } = inFlight.shift()!;
        if (bytes) to.write(bytes);
        else if (sockets.delete(from)) to.end(() => to.destroy());
      }
    }
    /** Without bytes, it is the close that travels. */
    function carry(bytes?: Buffer) {
      if ((bytes && traffic === "lost") || stranded.has(from)) return;
      inFlight.push({ dueMs: performance.now() + delayMs + (2 * random() - 1) * jitterMs, bytes });
      deliver();
    }
    sockets.set(from.setNoDelay(), deliver);
    from.on("data", carry);
    from.on("error", () => {});
    from.on("close", () => carry());
  }

  const relay = createServer((near) => {
    if (isRefusing) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    forward(near, far);
    forward(far, near);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");

  function cut() {
    for (const socket of sockets.keys()) socket.destroy();
    sockets.clear();
    traffic = "flowing";
  }
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    /** Loses everything in both directions, unknown to either end, until the next `cut`. */
    silence() {
      traffic = "lost";
    },
    /** The open connections lose everything for good, even their closes. New ones work. */
    strand() {
      for (const socket of sockets.keys()) stranded.add(socket);
    },
    /** Holds everything back, on new connections too, until `resume` delivers it or `cut` loses it. */
    stall() {
      traffic = "stalled";
    },
    resume() {
      traffic = "flowing";
      for (const deliver of sockets.values()) deliver();
    },
    /** Breaks every connection. New ones work. */
    cut,
    /** Whether new connections are closed at once, as if the server were down. */
    refuse(refuses = true) {
      isRefusing = refuses;
    },
    /** Sends new connections to another server on this machine. */
    pointAt(url: string) {
      port = portOf(url);
    },
    delay(newDelayMs: number, newJitterMs = 0) {
      delayMs = newDelayMs;
      jitterMs = newJitterMs;
    },
    close() {
      relay.close();
      cut();
    },
  };
}

const portOf = (url: string) => Number(new URL(url).port);
