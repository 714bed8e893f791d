import { execFile } from "node:child_process";
import type { Report } from "../../server/loadtest/report.js";
import { BUILT_CLI } from "../support/server.js";

/** Runs the built command. `flags` is split at spaces, and `more` is passed as it is. */
export function loadtest(flags: string, ...more: string[]) {
  const args = [BUILT_CLI, "loadtest", ...flags.split(" "), ...more];
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, args, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}

export async function loadtestJson(flags: string, ...more: string[]) {
  const { status, stdout, stderr } = await loadtest(`--json ${flags}`, ...more);
  if (stdout === "") throw new Error(stderr);
  return { status, report: JSON.parse(stdout) as Report };
}
