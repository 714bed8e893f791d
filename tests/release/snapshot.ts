import { readFileSync, writeFileSync } from "node:fs";

/** Each entry point, and its module under `dist`. */
export const ENTRIES = {
  gridmarch: "server/index",
  "gridmarch/colyseus": "server/room/index",
  "gridmarch/client": "client/index",
};

/** What the last release promised. With GRIDMARCH_RENEW, today's becomes the promise. */
export function snapshot(name: string, today: () => string): string {
  const file = new URL(name, import.meta.url);
  if (process.env.GRIDMARCH_RENEW) writeFileSync(file, `${today()}\n`);
  return readFileSync(file, "utf8").trimEnd();
}
