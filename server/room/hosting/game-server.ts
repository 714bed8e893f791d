import { setTimeout as sleep } from "node:timers/promises";
import { createRouter, matchMaker, type RegisteredHandler, Server, WebSocketTransport } from "colyseus";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { PathPool } from "../../pool/path-pool.js";
import { polyfillWebSocket } from "../guards/host.js";
import { defineWorldRoom } from "../world-room.js";
import { Cluster } from "./cluster.js";
import { HostedRooms } from "./hosted-rooms.js";
import type { Listener } from "./listen.js";
import { Metrics } from "./metrics.js";
import type { HostSettings, Status } from "./settings.js";

const DRAIN_POLL_MS = 50;
/** Closing waits for Redis and for each client's goodbye, and either may never answer. */
const CLOSE_TIMEOUT_MS = 3000;

/** For an HTTP server that is listening already. */
class AttachedTransport extends WebSocketTransport {
  override listen(_port: number, _host?: string, _backlog?: number, onListening?: () => void): this {
    onListening?.();
    return this;
  }
}

/** Colyseus, the ready-made room and the search threads, on a port that has been taken. */
export class GameServer {
  private readonly rooms: HostedRooms;
  private readonly pool: PathPool;
  private readonly colyseus: Server;
  private draining = false;

  static async start(
    settings: HostSettings,
    listener: Listener,
    registry: Registry,
    log: Logger,
  ): Promise<GameServer> {
    const { redis, maxRooms } = settings;
    const publicAddress = choosePublicAddress(settings, listener);
    const cluster = redis === undefined ? undefined : await Cluster.connect(redis, maxRooms, log);
    try {
      const server = new GameServer({ ...settings, publicAddress }, listener, cluster, log);
      server.defineRoom(new Metrics(registry));
      completePathAddresses();
      await server.colyseus.listen(settings.port);
      if (publicAddress) await cluster?.join(publicAddress);
      return server;
    } catch (error) {
      cluster?.disconnect();
      throw error;
    }
  }

  private constructor(
    private readonly settings: HostSettings,
    listener: Listener,
    private readonly cluster: Cluster | undefined,
    private readonly log: Logger,
  ) {
    polyfillWebSocket();
    this.rooms = new HostedRooms(settings.maxRooms);
    this.pool = new PathPool({
      workers: settings.workers,
      maxQueued: settings.maxQueuedSearches,
      onRestart: (err) => log.error({ err }, "search thread replaced"),
    });
    this.pool
      .prepare(settings.room.map.grid)
      .catch((err) => log.debug({ err }, "search tables not prepared"));
    const transport = new AttachedTransport({ noServer: true, maxPayload: settings.maxMessageBytes });
    this.colyseus = new Server({
      ...cluster?.serverOptions,
      transport: transport.attachToServer(listener.server),
      publicAddress: settings.publicAddress,
      greet: false,
      gracefullyShutdown: false,
    });
    this.colyseus.router = createRouter({}, { onRequest: () => this.refuseUnlessReady() });
  }

  get status(): Status {
    if (this.draining) return "draining";
    return this.cluster?.connected === false ? "waiting for Redis" : "ready";
  }

  /** Turns new players away, lets the others play until they have left or `deadline` aborts, then closes. */
  async drain(deadline: AbortSignal): Promise<void> {
    this.draining = true;
    const closed = this.colyseus.gracefullyShutdown(false);
    // At least one pause, in which Colyseus locks the rooms.
    do await sleep(DRAIN_POLL_MS);
    while (this.rooms.clientCount > 0 && !deadline.aborted);
    this.rooms.closeAll();
    await Promise.race([closed, sleep(CLOSE_TIMEOUT_MS)]);
    await this.pool.close();
  }

  private defineRoom(metrics: Metrics): void {
    metrics.watch(this.rooms, this.pool);
    const WorldRoom = defineWorldRoom({
      ...this.settings.room,
      pool: this.pool,
      onReport: (room, report) => metrics.recordReport(room, report),
      onError: (room, err) => {
        metrics.recordFault();
        this.log.error({ roomId: room.roomId, err }, "fault in a room");
      },
    });
    logEvents(this.colyseus.define(WORLD_ROOM, this.rooms.host(WorldRoom)), this.log);
  }

  /** Colyseus would keep the player waiting for Redis, or refuse with no reason that its SDK can read. */
  private refuseUnlessReady(): Response | undefined {
    if (this.status === "ready") return undefined;
    return Response.json({ code: 503, error: `the server is ${this.status}` }, { status: 503 });
  }
}

/** A public address that is only a path is on whichever host the player asked for a seat. */
function completePathAddresses(): void {
  const { controller } = matchMaker;
  const reserveSeat = controller.invokeMethod.bind(controller);
  controller.invokeMethod = async (method, roomName, options, context) => {
    const seat = await reserveSeat(method, roomName, options, context);
    if (seat.publicAddress?.startsWith("/"))
      seat.publicAddress = context?.headers.get("host") + seat.publicAddress;
    return seat;
  };
}

/** With several processes, a client must be told which one holds its room. */
function choosePublicAddress(
  { publicAddress, redis, host }: HostSettings,
  listener: Listener,
): string | undefined {
  if (publicAddress !== undefined || redis === undefined) return publicAddress;
  if (!listener.onEveryInterface) return listener.address;
  throw new Error(`--redis with --host ${host} needs --public-address, by which players reach this process`);
}

function logEvents(handler: RegisteredHandler, log: Logger): void {
  handler
    .on("create", ({ roomId }) => log.info({ roomId }, "room opened"))
    .on("join", ({ roomId }, { sessionId }) => log.info({ roomId, sessionId }, "player joined"))
    .on("leave", ({ roomId }, { sessionId }) => log.info({ roomId, sessionId }, "player left"))
    .on("dispose", ({ roomId }) => log.info({ roomId }, "room closed"));
}
