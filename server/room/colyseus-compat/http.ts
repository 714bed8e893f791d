// Colyseus turns each HTTP request into a fetch `Request` outside any try block, so a method, host or
// target that fetch refuses ends the process. It also reads a matchmaking body of any size into memory.
import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";

/** Join options are a name or a token: a few kilobytes at most. */
const MAX_MATCHMAKING_BYTES = 64 * 1024;

const HOST_AND_PORT = /^[\w.~:[\]-]+$/;

const guarded = new WeakSet<Server>();

interface Refusal {
  status: number;
  reason: string;
}

/**
 * Makes an HTTP server answer the malformed requests that would crash a Colyseus process, and limits matchmaking
 * bodies to 64 kB. Bodies sent to other routes are left alone. The plugin does this for Colyseus's own server.
 */
export function guardHttp(server: Server): void {
  if (guarded.has(server)) return;
  guarded.add(server);
  // Colyseus puts its own listener ahead of all others, so a listener would come too late.
  const emit: (event: string, ...details: unknown[]) => boolean = server.emit.bind(server);
  server.emit = (event: string, ...details: unknown[]): boolean => {
    const admit = () => emit(event, ...details);
    if (event === "request")
      screenRequest(details[0] as IncomingMessage, details[1] as ServerResponse, admit);
    else if (event === "upgrade") screenUpgrade(details[0] as IncomingMessage, details[1] as Duplex, admit);
    else return admit();
    return true;
  };
}

function screenRequest(request: IncomingMessage, response: ServerResponse, admit: () => void): void {
  const refusal = findFault(request);
  if (refusal) {
    refuse(response, refusal);
    return;
  }
  keepOutermostProtocol(request);
  if (isMatchmakingWithBody(request)) readBody(request, response, admit);
  else admit();
}

function screenUpgrade(request: IncomingMessage, socket: Duplex, admit: () => void): void {
  const refusal = findFault(request);
  if (!refusal) {
    admit();
    return;
  }
  socket.on("error", () => socket.destroy());
  const head = `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}\r\nConnection: close\r\n\r\n`;
  socket.end(head, () => socket.destroy());
}

function findFault({ method, url, headers: { host } }: IncomingMessage): Refusal | undefined {
  if (method === "TRACE") return { status: 405, reason: "TRACE is not allowed" };
  if (!url?.startsWith("/")) return { status: 400, reason: "the request target must be a path" };
  if (host !== undefined && !(HOST_AND_PORT.test(host) && URL.canParse(`http://${host}`))) {
    return { status: 400, reason: "the Host header is not a host" };
  }
  return undefined;
}

/** Two proxies in a row send a list, such as `https, http`. The first entry is what the client used. */
function keepOutermostProtocol({ headers }: IncomingMessage): void {
  const protocols = headers["x-forwarded-proto"];
  if (protocols === undefined) return;
  headers["x-forwarded-proto"] = /^(https|wss)\b/i.test(String(protocols)) ? "https" : "http";
}

function isMatchmakingWithBody({ url, headers }: IncomingMessage): boolean {
  const hasBody = Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
  return hasBody && new URL(`http://host${url}`).pathname.startsWith("/matchmake/");
}

/** Colyseus takes `request.body` in place of the stream when it is set. */
function readBody(request: IncomingMessage, response: ServerResponse, admit: () => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  const finish = () => {
    Object.assign(request, { body: Buffer.concat(chunks).toString() });
    admit();
  };
  const collect = (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= MAX_MATCHMAKING_BYTES) return;
    request.off("data", collect).off("end", finish);
    refuse(response, { status: 413, reason: `join options are limited to ${MAX_MATCHMAKING_BYTES} bytes` });
  };
  request.on("data", collect).on("end", finish);
}

/** The body has the shape of Colyseus's own errors, so that its SDK shows the reason. */
function refuse(response: ServerResponse, { status, reason }: Refusal): void {
  response.writeHead(status, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ code: status, error: reason }));
}
