// A program written against the release keeps working. These tests ask the release itself what it promised.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { buildOf, findCommit, RELEASE } from "../bench/release.js";
import { testNeeding } from "../support/needs.js";
import { PROJECT_ROOT } from "../support/server.js";

export const test = testNeeding("the git history, back to the release", findCommit(RELEASE));
export const release = () => buildOf(RELEASE);

/** An empty folder in which "gridmarch" is today's package. */
export function folderInProject(onFinished = onTestFinished) {
  mkdirSync(join(PROJECT_ROOT, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(PROJECT_ROOT, ".cache/release-test-"));
  onFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function node(...args: string[]) {
  return (await promisify(execFile)(process.execPath, args, { cwd: PROJECT_ROOT })).stdout;
}

export const typeErrors = (project: string) =>
  node("node_modules/typescript/bin/tsc", "-p", project).catch((error) => error.stdout || error);
