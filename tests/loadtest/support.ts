import { execFile } from "node:child_process";
import type { Report } from "../../server/loadtest/report/report.js";
import { BUILT_CLI } from "../support/server.js";

/** Starts the built command. `flags` is split at spaces, and `more` is passed as it is. */
export function startLoadtest(flags: string, more: string[] = [], env: Record<string, string> = {}) {
  const args = [BUILT_CLI, "loadtest", ...flags.split(" "), ...more];
  const child = execFile(process.execPath, args, { env: { ...process.env, ...env } });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.on("data", (text) => {
      printed[stream] += text;
    });
  }
  const ended = new Promise<{ status: number | null } & typeof printed>((resolve) =>
    child.on("close", (status) => resolve({ status, ...printed })),
  );
  /** For a run with --json. */
  async function reported() {
    const { status, stdout, stderr } = await ended;
    if (stdout === "") throw new Error(stderr);
    return { status, report: JSON.parse(stdout) as Report };
  }
  return { child, ended, reported, isMeasuring: () => printed.stderr.includes("answers/s") };
}

export const loadtest = (flags: string, ...more: string[]) => startLoadtest(flags, more).ended;

export const loadtestJson = (flags: string, ...more: string[]) =>
  startLoadtest(`--json ${flags}`, more).reported();
