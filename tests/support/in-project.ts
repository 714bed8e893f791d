import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { PROJECT_ROOT } from "./server.js";

/** An empty folder in which "gridmarch" is today's package. */
export function folderInProject(onFinished = onTestFinished) {
  mkdirSync(join(PROJECT_ROOT, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(PROJECT_ROOT, ".cache/test-"));
  onFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function node(...args: string[]) {
  return (await promisify(execFile)(process.execPath, args, { cwd: PROJECT_ROOT })).stdout;
}

export function typeErrors(folder: string): Promise<string> {
  // Not the project's own settings, whose `outDir` would lead the compiler from the package to its sources.
  const compilerOptions = {
    noEmit: true,
    strict: true,
    skipLibCheck: true,
    module: "nodenext",
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  return node("node_modules/typescript/bin/tsc", "-p", folder).catch((error) => error.stdout || error);
}
