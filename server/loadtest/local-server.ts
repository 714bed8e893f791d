import { fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

/** Settings meant for a real deployment must not enrol this server in its cluster, or open its saved rooms. */
const DEPLOYMENT_ONLY = ["REDIS", "PUBLIC_ADDRESS", "DATA_DIR", "RECORD"];

export interface LocalServer {
  url: string;
  /** Says how its process ended, once it has. */
  ended: Promise<string>;
  /** Passes on the server's log, which is held back until now so that a run that cannot begin ends in one line. */
  showLog(): void;
  stop(): Promise<void>;
}

/**
 * Starts `gridmarch serve` on a free loopback port. It ends when its channel to this process closes, so it never
 * outlives it. If it cannot start, its complaint is thrown. Warnings about the map are passed on.
 */
export async function startLocalServer(cliFile: URL, flags: string[]): Promise<LocalServer> {
  const child = fork(cliFile, ["serve", "--host=127.0.0.1", "--port=0", "--log-level=warn", ...flags], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    execArgv: [],
    // Ctrl+C reaches a whole process group, and the test still needs its last answers.
    detached: true,
    env: {
      ...process.env,
      ...Object.fromEntries(DEPLOYMENT_ONLY.map((name) => [`GRIDMARCH_${name}`, undefined])),
    },
  });
  const closed = once(child, "close");
  const heldLines: string[] = [];
  let isLogShown = false;
  const printHeldLines = (): void => {
    for (const line of heldLines.splice(0)) console.error(line);
  };
  createInterface(child.stderr as Readable).on("line", (line) => {
    heldLines.push(line);
    if (isLogShown) printHeldLines();
  });
  const announced = new Promise<string>((resolve) => {
    createInterface(child.stdout as Readable).on("line", (line) => {
      const address = line.match(/http:\/\/\S+/);
      if (address) resolve(address[0]);
    });
  });

  const url = await Promise.race([announced, closed.then(() => undefined)]);
  if (!url)
    throw new Error(heldLines.at(-1)?.replace(/^gridmarch: /, "") ?? "the server ended as it started");
  printHeldLines();
  return {
    url,
    ended: closed.then(([status, signal]) => `the server's process ended (${signal ?? `status ${status}`})`),
    showLog() {
      isLogShown = true;
      printHeldLines();
    },
    async stop() {
      child.kill("SIGINT");
      const impatience = setTimeout(() => child.kill("SIGKILL"), 3000);
      await closed;
      clearTimeout(impatience);
    },
  };
}
