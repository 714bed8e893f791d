import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { startProgram } from "../support/server.js";
import { type Project, projectAt } from "./project.js";

/** One of the installs that `pack.ts` made, or a folder inside one, which has its packages. */
export const installed = (path: string) => projectAt(join(inject("scratch"), path));

/** Runs a line of shell in a project until the test ends. */
export async function startIn({ cwd, env }: Project, command: string, ready: RegExp) {
  // With its input open, as in a terminal: esbuild stops serving when that ends.
  const program = await startProgram([command], ready, {
    cwd,
    env,
    shell: true,
    detached: true,
    stdio: "pipe",
  });
  onTestFinished(async () => void (await program.stop()));
  return { ...program, url: program.stdout().match(/http:\/\/\S+/)?.[0] ?? "" };
}
