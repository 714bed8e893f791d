import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratch } from "../support/scratch.js";
import { type RunningServer, startServer } from "../support/server.js";

/** An open map of 32 by 32. */
export const FIELD = join(scratch, "field.map");
writeFileSync(FIELD, `type octile\nheight 32\nwidth 32\nmap\n${`${".".repeat(32)}\n`.repeat(32)}`);

/** A server on the open map, with one unit a player unless told otherwise, that ends with the test. */
export async function serveField(flags: string[] = [], env: Record<string, string> = {}) {
  const server = await startServer(flags, { GRIDMARCH_MAP: FIELD, GRIDMARCH_UNITS: "1", ...env });
  onTestFinished(async () => void (await server.stop()));
  return server;
}

/** Throws if any complete line is not JSON. */
export function logOf(server: Pick<RunningServer, "stderr">) {
  const lines = server.stderr().split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

export async function healthOf({ url }: { url: string }) {
  const answer = await fetch(`${url}/healthz`);
  return [answer.status, (await answer.json()).status];
}

export async function metricOf({ url }: { url: string }, series: string) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length));
}

export const faultsOf = (server: Pick<RunningServer, "stderr">) =>
  logOf(server).filter(({ level }) => level !== "info");
