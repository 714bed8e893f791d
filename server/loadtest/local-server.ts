import { fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

export interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

/**
 * Starts `gridmarch serve` on a free loopback port. It ends when its channel to this process closes, so it never
 * outlives it. If it cannot start, its complaint is thrown; anything else on its standard error is passed on.
 */
export async function startLocalServer(cliFile: URL, flags: string[]): Promise<LocalServer> {
  const child = fork(cliFile, ["serve", "--host=127.0.0.1", "--port=0", "--log-level=warn", ...flags], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    execArgv: [],
    // Settings meant for a real deployment must not enrol this server in its cluster.
    env: { ...process.env, GRIDMARCH_REDIS: undefined, GRIDMARCH_PUBLIC_ADDRESS: undefined },
  });
  const closed = once(child, "close");
  const earlyLines: string[] = [];
  let ready = false;
  createInterface(child.stderr as Readable).on("line", (line) => {
    if (ready) console.error(line);
    else earlyLines.push(line);
  });
  const announced = new Promise<string>((resolve) => {
    createInterface(child.stdout as Readable).on("line", (line) => {
      const address = line.match(/http:\/\/\S+/);
      if (address) resolve(address[0]);
    });
  });

  const url = await Promise.race([announced, closed.then(() => undefined)]);
  if (!url)
    throw new Error(earlyLines.at(-1)?.replace(/^gridmarch: /, "") ?? "the server ended as it started");
  ready = true;
  for (const line of earlyLines) console.error(line);
  return {
    url,
    async stop() {
      child.kill("SIGINT");
      const impatience = setTimeout(() => child.kill("SIGKILL"), 3000);
      await closed;
      clearTimeout(impatience);
    },
  };
}
