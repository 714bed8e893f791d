// The layout of docker-compose.yml as real processes on loopback, behind the real proxy configuration.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { findProgram } from "../support/needs.js";
import { startRedis } from "../support/redis.js";
import { scratch } from "../support/scratch.js";
import { freePort, PROJECT_ROOT, startProgram } from "../support/server.js";
import { serveField } from "./servers.js";

export const NGINX = findProgram("nginx");
export const PROXY_TEMPLATE = readFileSync(join(PROJECT_ROOT, "deploy/nginx.conf.template"), "utf8");

const PUBLIC_ADDRESSES =
  readFileSync(join(PROJECT_ROOT, "docker-compose.yml"), "utf8").match(
    /(?<=GRIDMARCH_PUBLIC_ADDRESS: ).+/g,
  ) ?? [];

export async function startLayout(flags: string[] = []) {
  const redis = await startRedis();
  const startGame = (index: number, more: string[] = []) =>
    serveField([...flags, ...more], {
      GRIDMARCH_REDIS: redis.url,
      GRIDMARCH_PUBLIC_ADDRESS: PUBLIC_ADDRESSES[index],
    });
  const games = await Promise.all([startGame(0), startGame(1)]);
  const url = await startProxy(games.map((game) => new URL(game.url).host));
  const restartGame = (index: number) => startGame(index, ["--port", new URL(games[index].url).port]);
  return { redis, games, url, restartGame };
}

async function startProxy([GAME_1, GAME_2]: string[]) {
  const variables = { GAME_1, GAME_2, PROXY_LISTEN: `127.0.0.1:${await freePort()}` };
  const site = PROXY_TEMPLATE.replace(/\$\{(\w+)\}/g, (_, name) => variables[name]);
  const folder = mkdtempSync(join(scratch, "nginx-"));
  const temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  // What the nginx image puts around the template. The user is named so that a run as root can use the folder.
  const user = process.getuid?.() === 0 ? "user root;" : "";
  const main = `${user} daemon off; pid nginx.pid; error_log stderr notice; events {}`;
  writeFileSync(join(folder, "nginx.conf"), `${main} http { ${temporaries.join(" ")}\n${site} }`);
  const command = [`${NGINX}`, "-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const proxy = await startProgram(command, /start worker process/, { detached: true });
  onTestFinished(async () => void (await proxy.stop()));
  return `http://${variables.PROXY_LISTEN}`;
}
