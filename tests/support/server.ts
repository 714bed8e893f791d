import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";

export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILT_CLI = fileURLToPath(new URL("../../dist/server/cli/main.js", import.meta.url));

export type RunningProgram = Awaited<ReturnType<typeof startProgram>>;
export type RunningServer = Awaited<ReturnType<typeof startServer>>;

/** Starts the built `gridmarch serve` on a free port, and resolves once it is ready. Call `stop()` after. */
export function startServer(flags: string[] = [], env: Record<string, string> = {}, cli = BUILT_CLI) {
  const command = [process.execPath, cli, "serve", "--port", "0", "--workers", "1", ...flags];
  return startListening(command, { env: { ...process.env, ...env } });
}

/** Starts any program that prints its `http://` address once it is ready. */
export async function startListening(command: string[], options: SpawnOptions = {}) {
  const address = /http:\/\/\S+:\d+(?=\/?\s)/;
  const program = await startProgram(command, address, options);
  return { ...program, url: program.stdout().match(address)?.[0] ?? "" };
}

/** Starts a program, and resolves once its output matches `ready`. Rejects with the output if it ends first. */
export async function startProgram([file, ...args]: string[], ready: RegExp, options: SpawnOptions = {}) {
  const child = spawn(file, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const printed = { stdout: "", stderr: "" };
  const exited = once(child, "close").then(([status]) => status as number | null);

  /** Resolves to the exit status. A `detached` program is signalled with all that it started. */
  async function stop(signal: NodeJS.Signals = "SIGKILL") {
    signalIfRunning(signal);
    return await exited;
  }
  function signalIfRunning(signal: NodeJS.Signals) {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    process.kill(options.detached ? -child.pid : child.pid, signal);
  }
  const endWithTests = () => signalIfRunning("SIGKILL");
  process.once("exit", endWithTests);
  child.once("close", () => process.off("exit", endWithTests));

  await new Promise<void>((resolve, reject) => {
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.setEncoding("utf8").on("data", (text) => {
        printed[stream] += text;
        if (ready.test(printed[stream])) resolve();
      });
    }
    exited.then(
      (status) => reject(new Error(`${file} ended (${status}): ${printed.stderr}${printed.stdout}`)),
      reject,
    );
  });
  return { child, exited, stop, stdout: () => printed.stdout, stderr: () => printed.stderr };
}

/** For programs that cannot pick a port themselves. */
export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
