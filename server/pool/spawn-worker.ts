import { Worker } from "node:worker_threads";

// Node 20 cannot start a worker from a TypeScript file, even under `--import tsx`.
const RUN_FROM_SOURCE = `
  import("tsx/esm/api").then(({ register }) => {
    register();
    return import(require("node:worker_threads").workerData.source);
  });`;

export function spawnWorker(vitals: Int32Array, file: string | URL | undefined): Worker {
  // The parent's own flags, such as --input-type and --eval, would stop a worker from starting.
  const execArgv: string[] = [];
  if (file === undefined && import.meta.url.endsWith(".ts")) {
    const source = new URL("path-worker.ts", import.meta.url).href;
    return new Worker(RUN_FROM_SOURCE, { eval: true, execArgv, workerData: { vitals, source } });
  }
  return new Worker(file ?? new URL("path-worker.js", import.meta.url), { execArgv, workerData: { vitals } });
}
