// The life of a server process. It takes the port first, so that health checks are answered while Colyseus loads and
// saved rooms open; then it lets players in; and when told to end it drains. All of its rooms share one thread, so
// more processes hold more rooms but never a bigger one.
import type { Logger } from "pino";
import { Registry } from "prom-client";
import type { GameServer } from "./game-server.js";
import { listen } from "./listen.js";
import { openLog } from "./log.js";
import { createRoutes } from "./routes.js";
import type { HostSettings } from "./settings.js";

/** Resolves to the server's address once it is ready. From then on, the server decides when the process ends. */
export async function serve(settings: HostSettings): Promise<string> {
  const log = openLog(settings.logLevel);
  const metrics = new Registry();
  let game: GameServer | undefined;
  const areMetricsSecret = Boolean(settings.room.fog) && !settings.openMetrics;
  const routes = createRoutes(() => game?.status ?? "starting", metrics, areMetricsSecret);
  const listener = await listen(routes, settings.host, settings.port);
  try {
    const { GameServer } = await import("./game-server.js");
    game = await GameServer.start(settings, listener, metrics, log);
  } catch (error) {
    listener.server.close().closeAllConnections();
    throw error;
  }
  endOnSignals(game, settings.drainSeconds, log);
  const { width, height } = settings.room.map.grid;
  log.info({ address: listener.address, width, height }, "ready");
  return `http://${listener.address}`;
}

function endOnSignals(game: GameServer, drainSeconds: number, log: Logger): void {
  const deadline = new AbortController();
  async function end(cause: string, waitSeconds: number): Promise<void> {
    setTimeout(() => deadline.abort(), waitSeconds * 1000);
    if (game.status === "draining") return;
    log.info({ cause, waitSeconds }, "draining");
    try {
      await game.drain(deadline.signal);
      log.info("stopped");
    } catch (err) {
      log.fatal({ err }, "could not close in order");
      process.exitCode = 1;
    }
    process.exit();
  }

  process.on("SIGTERM", () => end("SIGTERM", drainSeconds));
  // Windows has no SIGTERM, so there Ctrl+C drains. A second one ends at once.
  process.on("SIGINT", () =>
    end("SIGINT", process.platform === "win32" && game.status !== "draining" ? drainSeconds : 0),
  );
  // Started with a channel to its parent, as by the load test, the server does not outlive that parent.
  process.on("disconnect", () => end("parent ended", 0));
  process.on("uncaughtException", (err) => {
    log.fatal({ err }, "uncaught exception");
    process.exitCode = 1;
    void end("uncaught exception", 0);
  });
  // Colyseus leaves many writes to Redis unawaited. One that fails is no reason to end every room.
  process.on("unhandledRejection", (err) => log.error({ err }, "unhandled rejection"));
}
