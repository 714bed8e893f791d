import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

// Node 20 cannot start a worker from a TypeScript file, even under `--import tsx`.
const RUN_FROM_SOURCE = `
  import("tsx/esm/api").then(({ register }) => {
    register();
    return import(require("node:worker_threads").workerData.source);
  });`;

/** A bundler that writes CommonJS leaves `import.meta` empty. */
const ownUrl = (): string => import.meta.url ?? pathToFileURL(__filename).href;

const defaultFile = (): URL => new URL("path-worker.js", ownUrl());

/** No new thread can cure this one. */
export class MissingWorkerError extends Error {}

export function explained(error: Error & { code?: string }, file: string | URL | undefined): Error {
  if (!error?.code?.endsWith?.("MODULE_NOT_FOUND")) return error;
  return new MissingWorkerError(
    `Gridmarch cannot load its search worker, ${file ?? defaultFile()}. Leave gridmarch out of your bundle, or bundle ` +
      "gridmarch/dist/server/pool/path-worker.js beside it under that name, or give PathPool its workerFile.",
    { cause: error },
  );
}

export function spawnWorker(vitals: Int32Array, file: string | URL | undefined): Worker {
  // The parent's own flags, such as --input-type and --eval, would stop a worker from starting.
  const execArgv: string[] = [];
  if (file === undefined && ownUrl().endsWith(".ts")) {
    const source = new URL("path-worker.ts", ownUrl()).href;
    return new Worker(RUN_FROM_SOURCE, { eval: true, execArgv, workerData: { vitals, source } });
  }
  return new Worker(file ?? defaultFile(), { execArgv, workerData: { vitals } });
}
