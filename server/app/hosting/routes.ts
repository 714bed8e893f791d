import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import express, { type Express, type Handler, type Request } from "express";
import type { Registry } from "prom-client";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import type { Status } from "./settings.js";

const PACKAGE_FOLDER = dirname(createRequire(import.meta.url).resolve("gridmarch/package.json"));

/** Outside production, Express shows stack traces to clients. */
export const createApp = (): Express => express().set("env", "production").disable("x-powered-by");

export const servePage = (): Handler => express.static(join(PACKAGE_FOLDER, "dist/public"));

/** A proxy on this machine passes others' requests on, and says so. */
function isFromThisMachine({ socket, headers }: Request): boolean {
  const isPassedOn = Object.keys(headers).some((name) =>
    /^(forwarded|via|x-forwarded-.+|x-real-ip)$/.test(name),
  );
  return !isPassedOn && socket.remoteAddress === socket.localAddress;
}

/** Everything on the port but matchmaking and WebSockets, which Colyseus adds once it has started. */
export function createRoutes(
  currentStatus: () => Status,
  metrics: Registry,
  areMetricsSecret: boolean,
): Express {
  const app = createApp();
  app.get("/healthz", (_, response) => {
    const status = currentStatus();
    response.set("cache-control", "no-store");
    response.status(status === "ready" ? 200 : 503).json({ status });
  });
  app.get("/livez", (_, response) => {
    response.set("cache-control", "no-store").json({ status: currentStatus() });
  });
  app.get("/metrics", async (request, response) => {
    if (areMetricsSecret && !isFromThisMachine(request))
      response
        .status(403)
        .json({ error: "under fog, /metrics is for this machine alone: see --open-metrics" });
    else response.set("content-type", metrics.contentType).end(await metrics.metrics());
  });
  // What the page joins at `?inspect`.
  app.get("/inspect.json", (_, response) => {
    response.json({ roomName: WORLD_ROOM });
  });
  app.use("/matchmake", (_, response, next) => {
    if (currentStatus() === "starting")
      response.status(503).json({ code: 503, error: "the server is starting" });
    else next();
  });
  app.use(servePage());
  return app;
}
