import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "./server.js";

/** Serves a square map with nothing on it. */
export async function serveOpenMap(side: number, flags: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "gridmarch-"));
  const file = join(folder, "open.map");
  writeFileSync(
    file,
    `type octile\nheight ${side}\nwidth ${side}\nmap\n${`${".".repeat(side)}\n`.repeat(side)}`,
  );
  const server = await startServer(["--map", file, ...flags]);
  server.exited.then(() => rmSync(folder, { recursive: true }));
  return server;
}
