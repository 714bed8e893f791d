import { setTimeout as sleep } from "node:timers/promises";
import { type Client, createRouter, type RegisteredHandler, type Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { PathPool } from "../../pool/path-pool.js";
import { isInspector } from "../room/inspectors.js";
import { defineWorldRoom } from "../room/world-room.js";
import { completeSettings, type WorldRoomSettings } from "../room/world-settings.js";
import { openRecorder } from "../saves/recorder.js";
import { FolderRooms, type RoomStore } from "../saves/room-stores.js";
import { SavedRooms } from "../saves/saved-rooms.js";
import { defineSavedWorldRoom } from "../saves/saved-world-room.js";
import { Cluster } from "./cluster.js";
import { HostedRooms } from "./hosted-rooms.js";
import type { Listener } from "./listen.js";
import { extendMatchmaking } from "./matchmaking.js";
import { Metrics } from "./metrics.js";
import type { HostSettings, Status } from "./settings.js";

const DRAIN_POLL_MS = 50;
/** Closing waits for Redis and for each client's goodbye, and either may never answer. */
const CLOSE_TIMEOUT_MS = 3000;

/** For an HTTP server that is listening already. */
class AttachedTransport extends WebSocketTransport {
  /** Even if it is Colyseus's default, which the plugin would raise. */
  readonly hasChosenLimit = true;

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
  private store: RoomStore | undefined;
  private phase: "starting" | "ready" | "draining" = "starting";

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
      await server.open(new Metrics(registry));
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
    this.rooms = new HostedRooms(settings.maxRooms, (reason) => log.info({ reason }, "join refused"));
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
    if (this.phase !== "ready") return this.phase;
    return this.cluster?.isReady === false ? "waiting for Redis" : "ready";
  }

  /** Turns new players away, lets the others play until they have left or `deadline` aborts, then closes. */
  async drain(deadline: AbortSignal): Promise<void> {
    this.phase = "draining";
    const closed = this.colyseus.gracefullyShutdown(false);
    // At least one pause, in which Colyseus locks the rooms.
    do await sleep(DRAIN_POLL_MS);
    while (this.rooms.playerCount > 0 && !deadline.aborted);
    const isSaved = await this.rooms.closeAll();
    await Promise.race([closed, sleep(CLOSE_TIMEOUT_MS)]);
    await Promise.all([this.pool.close(), this.store?.close?.()]);
    if (!isSaved) throw new Error("a room's last save was not written: it will go on from the one before");
  }

  /** Players are let in only once it is known which rooms are saved. */
  private async open(metrics: Metrics): Promise<void> {
    const { settings, cluster, log } = this;
    metrics.watch(this.rooms, this.pool);
    const room: WorldRoomSettings = {
      ...settings.room,
      pool: this.pool,
      record: settings.record === undefined ? undefined : await openRecorder(settings.record, log),
      onReport: (room, report) => metrics.recordReport(room, report),
      onRefusedJoin: ({ roomId }, reason) => log.info({ roomId, reason }, "join refused"),
      onError: ({ roomId }, err) => {
        metrics.recordFault();
        log.error({ roomId, err }, "fault in a room");
      },
    };
    const saved = await this.openSavedRooms(room, metrics);
    const RoomClass = saved ? defineSavedWorldRoom(saved) : defineWorldRoom(room);
    logEvents(this.colyseus.define(WORLD_ROOM, this.rooms.host(RoomClass)), log);
    extendMatchmaking(saved);
    await this.colyseus.listen(settings.port);
    if (settings.publicAddress) await cluster?.join(settings.publicAddress);
    await saved?.start();
    this.phase = "ready";
  }

  private async openSavedRooms(room: WorldRoomSettings, metrics: Metrics): Promise<SavedRooms | undefined> {
    const { settings, rooms, cluster, log } = this;
    if (settings.data === undefined) return undefined;
    const setup = completeSettings(room);
    const store = await (cluster?.openStore() ?? FolderRooms.open(settings.data));
    this.store = store;
    const onFailedSave = (): void => metrics.recordFailedSave();
    return new SavedRooms({ settings, setup, store, rooms, cluster, log, onFailedSave });
  }

  /** Colyseus would keep the player waiting for Redis, or refuse with no reason that its SDK can read. */
  private refuseUnlessReady(): Response | undefined {
    if (this.status === "ready") return undefined;
    return Response.json({ code: 503, error: `the server is ${this.status}` }, { status: 503 });
  }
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
  const logClient =
    (deed: string) =>
    ({ roomId }: Room, client: Client) =>
      log.info(
        { roomId, sessionId: client.sessionId },
        `${isInspector(client) ? "inspector" : "player"} ${deed}`,
      );
  handler
    .on("create", ({ roomId }) => log.info({ roomId }, "room opened"))
    .on("join", logClient("joined"))
    .on("leave", logClient("left"))
    .on("dispose", ({ roomId }) => log.info({ roomId }, "room closed"));
}
