// Vite serves the page and reloads it on change. Behind it the game server runs from source, and restarts
// on change. --port is the page's; any other flag goes to `gridmarch serve`.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createServer } from "vite";

const HOST = "127.0.0.1";
const GAME_ROUTES = "^/(matchmake/|healthz|livez|metrics|.*[?&]sessionId=)";

const { port } = parseArgs({ options: { port: { type: "string", default: "2567" } }, strict: false }).values;

let gameProxy;
const page = await createServer({
  server: {
    host: HOST,
    port: Number(port),
    proxy: { [GAME_ROUTES]: { ws: true, configure: (_, options) => (gameProxy = options) } },
  },
});

const tsx = fileURLToPath(import.meta.resolve("tsx/cli"));
const serve = [
  "server/cli/main.ts",
  "serve",
  ...process.argv.slice(2),
  "--port",
  "0",
  "--drain-seconds",
  "0",
];
// Named outright, as the watcher does not see what only a worker thread imports.
const watch = ["watch", "--clear-screen=false", "--include", "server/**", "--include", "shared/**"];
const game = spawn(process.execPath, [tsx, ...watch, ...serve], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => game.kill());
process.on("SIGINT", () => process.exit());

for await (const line of createInterface(game.stdout)) {
  const [address] = line.match(/http:\/\/\S+/) ?? [];
  if (!address) continue;
  gameProxy.target = address;
  if (page.httpServer.listening) page.ws.send({ type: "full-reload" });
  else await page.listen();
  console.log(`Gridmarch is ready at ${page.resolvedUrls.local[0]}`);
}
await page.close();
