// Choosing the kind of sync, and auditing the stream.
import { deflateSync } from "node:zlib";
import { test } from "vitest";
import { Grid } from "../../server/index.js";
import { hostRoom, testRoom } from "./host-rooms.js";

const BRIEFLY = ["--duration", "1"];

/** A streaming room that lies to each client once, as it gives its first order. */
function lyingRoom(lie) {
  const deceived = new Set();
  const canOrder = (client) => {
    if (!deceived.has(client)) lie(client);
    deceived.add(client);
    return true;
  };
  return hostRoom({ sync: "stream", canOrder });
}

test.concurrent.for([
  ["stream", []],
  ["schema", ["--sync", "schema"]],
])("in a room that offers both, the %s is audited with %j", async ([sync, flags], { expect }) => {
  const { report } = await testRoom(`both-${sync}`, hostRoom({ sync: "both" }), [...BRIEFLY, ...flags]);
  expect(report).toMatchObject({ problems: [], settings: { sync }, orders: { sent: 6, answered: 6 } });
  expect(report.positionsChecked).toBeGreaterThan(0);
});

test.concurrent("a kind of sync that the room lacks is refused", async ({ expect }) => {
  await expect(testRoom("plain", hostRoom(), ["--sync", "stream"])).rejects.toThrow(
    "the room offers only the schema",
  );
});

test.concurrent("a streamed unit in a wall is found", async ({ expect }) => {
  const cells = deflateSync(new Uint8Array(3 * 24).fill(1, 0, 24));
  const allWalls = { version: 9, terrainKinds: [], patches: [{ x: 0, y: 0, width: 8, height: 3, cells }] };
  const { status, report } = await testRoom(
    "walled",
    lyingRoom((client) => client.send("nav:edits", allWalls)),
  );
  expect([status, report.problems]).toEqual([1, [expect.stringContaining("Units seen in walls")]]);
});

test.concurrent("a stream that cannot be read fails the run", async ({ expect }) => {
  const garble = (client) => client.sendBytes("nav:stream", Uint8Array.of(0, 1, 255));
  const { status, report } = await testRoom("garbled", lyingRoom(garble), BRIEFLY);
  expect([status, report.problems]).toEqual([1, [expect.stringContaining("the stream is damaged")]]);
});

test.concurrent("under fog, clients that see different units do not disagree", async ({ expect }) => {
  class Wide extends hostRoom({ sync: "stream", fog: true, map: new Grid(90, 3) }) {
    onJoin({ sessionId: owner }) {
      this.plugins.nav.world.spawn({ x: 30 * this.clients.length - 15, y: 1.5, owner });
    }
  }
  const { report } = await testRoom("foggy", Wide, BRIEFLY);
  expect(report.problems).toEqual([]);
  expect(report.positionsChecked).toBeGreaterThan(0);
});
