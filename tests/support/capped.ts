import { spawnSync } from "node:child_process";
import { closeSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { expect } from "vitest";

const HEAP_MB = 512;
/** Typed arrays lie outside the heap. */
const RESIDENT_MB = 512;
/** Several times what any case takes, for a slow and busy machine. */
const LIMIT_MS = 10_000;
const TELL_PEAK = `data:text/javascript,import { writeSync } from "node:fs";
process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS / 1024)));`;

/** Runs Node in a process of its own, with little memory and time. */
export function runCapped(args: string[]) {
  const flags = [`--max-old-space-size=${HEAP_MB}`, "--import", TELL_PEAK];
  const { status, stdout, stderr, output } = spawnSync(process.execPath, [...flags, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    timeout: LIMIT_MS,
    killSignal: "SIGKILL",
  });
  return { status, stdout, stderr, peakMb: Number(output[3] || Number.NaN) };
}

export function expectRefusal(args: string[], words: string, residentMb = RESIDENT_MB) {
  const { status, stderr, peakMb } = runCapped(args);
  expect(stderr).toMatch(/^.{1,400}\n$/);
  expect(stderr).toContain(words);
  expect(status).toBe(2);
  expect(peakMb).toBeLessThan(residentMb);
}

/** Zeros after `start`, which take no room on the disk. */
export function writeSparse(file: string, size: number, start: Uint8Array = new Uint8Array()) {
  const handle = openSync(file, "w");
  writeSync(handle, start);
  ftruncateSync(handle, size);
  closeSync(handle);
  return file;
}
