import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A loopback TCP relay to a server, whose connections can go silent and break as a real network's do. */
export async function startRelay(serverUrl: string) {
  const sockets = new Set<Socket>();
  let isSilent = false;
  const relay = createServer((near) => {
    const far = connect(Number(new URL(serverUrl).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("data", (bytes) => isSilent || to.write(bytes));
      from.on("error", () => {});
      from.on("close", () => sockets.delete(from) && to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");

  function cut() {
    for (const socket of sockets) socket.destroy();
    isSilent = false;
  }
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    /** Loses everything in both directions, unknown to either end, until the next `cut`. */
    silence() {
      isSilent = true;
    },
    cut,
    close() {
      relay.close();
      cut();
    },
  };
}
