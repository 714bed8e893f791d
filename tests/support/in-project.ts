import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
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

export const typeErrors = (project: string) =>
  node("node_modules/typescript/bin/tsc", "-p", project).catch((error) => error.stdout || error);
