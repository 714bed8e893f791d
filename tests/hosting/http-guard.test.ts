import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { text } from "node:stream/consumers";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { afterAll, beforeAll, expect, test } from "vitest";
import { guardHttp } from "../../server/room/colyseus-compat/http.js";

// A host's own server. Without the guard, each odd request below is an unhandled rejection in this process.
const http = createServer();
const colyseus = new Server({
  transport: new WebSocketTransport({ server: http }),
  greet: false,
  gracefullyShutdown: false,
  express: (app) => {
    app.post("/upload", async (request, response) => response.json((await text(request)).length));
  },
});
const seen: { options: unknown; protocol: string | null }[] = [];
class Lobby extends Room {
  static override async onAuth(_token, options, { headers }) {
    seen.push({ options, protocol: headers.get("x-forwarded-proto") });
    return true;
  }
}
let port: number;

beforeAll(async () => {
  guardHttp(http);
  colyseus.define("lobby", Lobby);
  await colyseus.listen(0, "127.0.0.1");
  port = (http.address() as AddressInfo).port;
});
afterAll(() => colyseus.gracefullyShutdown(false));

async function statusOf(head: string[], body = "") {
  const socket = connect(port, "127.0.0.1");
  socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
  for await (const answer of socket) return Number(String(answer).split(" ")[1]);
}

const JOIN = "POST /matchmake/joinOrCreate/lobby HTTP/1.1";
const JSON_TYPE = "Content-Type: application/json";
const UPGRADE = [
  "Connection: Upgrade",
  "Upgrade: websocket",
  "Sec-WebSocket-Version: 13",
  `Sec-WebSocket-Key: ${btoa("sixteen letters.")}`,
];
const chunked = (...parts: string[]) =>
  [...parts, ""].map((part) => `${part.length.toString(16)}\r\n${part}\r\n`).join("");

test.each([
  ["TRACE", ["TRACE / HTTP/1.1", "Host: game"], 405],
  ["a host with a space", [JOIN, "Host: a b"], 400],
  ["a host with a password", [JOIN, "Host: a:b@game"], 400],
  ["a host with an impossible port", [JOIN, "Host: game:99999"], 400],
  ["a target that is no path", ["OPTIONS * HTTP/1.1", "Host: game"], 400],
  ["a WebSocket target that is no path", ["GET ws://game:1:2/ HTTP/1.1", "Host: game", ...UPGRADE], 400],
  ["an IPv6 host", [JOIN, "Host: [::1]:2567"], 200],
  ["a Compose service as host", [JOIN, "Host: my_game-1:2567"], 200],
  ["HTTP/1.0 with no host", ["GET /__healthcheck HTTP/1.0"], 200],
  ["a protocol that is none", [JOIN, "Host: game", "X-Forwarded-Proto: ?"], 200],
  ["an ordinary WebSocket", ["GET / HTTP/1.1", "Host: game", ...UPGRADE], 101],
])("answers %s", async (_, head, status) => {
  expect(await statusOf(head)).toBe(status);
});

test("a player behind two proxies joins, with the protocol that they used", async () => {
  expect(await statusOf([JOIN, "Host: game", "X-Forwarded-Proto: https, http"])).toBe(200);
  expect(seen.at(-1)?.protocol).toBe("https");
});

test("join options arrive whole when sent in chunks", async () => {
  const head = [JOIN, "Host: game", JSON_TYPE, "Transfer-Encoding: chunked"];
  expect(await statusOf(head, chunked('{"name"', ':"Ada"}'))).toBe(200);
  expect(seen.at(-1)?.options).toEqual({ name: "Ada" });
});

test("malformed join options are the client's error", async () => {
  expect(await statusOf([JOIN, "Host: game", JSON_TYPE, "Content-Length: 1"], "{")).toBe(400);
});

test("oversized join options are refused before they have all come", async () => {
  const start = "x".repeat(70_000);
  expect(await statusOf([JOIN, "Host: game", JSON_TYPE, "Content-Length: 900000000"], start)).toBe(413);
  expect(await statusOf([JOIN, "Host: game", JSON_TYPE, "Transfer-Encoding: chunked"], chunked(start))).toBe(
    413,
  );
});

test("the host's own routes take bodies of any size", async () => {
  const answer = await fetch(`http://127.0.0.1:${port}/upload`, {
    method: "POST",
    body: "x".repeat(500_000),
  });
  expect(await answer.json()).toBe(500_000);
});
