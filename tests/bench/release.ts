// Builds an earlier commit, so that a benchmark can run it beside the present code.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT_ROOT } from "../support/server.js";

/** The last release. */
const RELEASE = "1b20955";

/** Inside the project, so that a build finds the project's `node_modules`. */
const BUILDS = join(PROJECT_ROOT, ".cache/builds");

export interface Build {
  /** For tables: "release", or the commit as it was given. */
  name: string;
  /** The commit's whole tree, with its `dist`. */
  folder: string;
  /** The file to run as `gridmarch`. */
  cli: string;
  /** Imports a built module by its path under `dist`; by default the package's main one. */
  load<Module = typeof import("../../server/index.js")>(path?: string): Promise<Module>;
}

/** The commit's full hash, or nothing in a copy that lacks that part of the history. */
function findCommit(commit: string): string | undefined {
  const query = ["rev-parse", "--verify", "--quiet", `${commit}^{commit}`];
  return spawnSync("git", query, { cwd: PROJECT_ROOT, encoding: "utf8" }).stdout?.trim() || undefined;
}

/** What benchmarks compare with: the release, or the commit given to `npm run bench -- --against`. */
export function baseline(): Build {
  return buildOf(process.env.GRIDMARCH_BENCH_AGAINST || RELEASE);
}

/** Builds each commit once, with its own build script and the packages that are installed today. */
export function buildOf(commit: string): Build {
  const hash = findCommit(commit);
  if (!hash)
    throw new Error(`The git history has no commit "${commit}". In a shallow clone, fetch the rest.`);
  const folder = join(BUILDS, hash);
  if (!existsSync(folder)) build(hash, folder);
  return {
    name: commit === RELEASE ? "release" : commit,
    folder,
    cli: join(folder, "dist/server/cli/main.js"),
    load: (path = "server/index.js") => import(pathToFileURL(join(folder, "dist", path)).href),
  };
}

function build(hash: string, folder: string): void {
  mkdirSync(BUILDS, { recursive: true });
  const cwd = mkdtempSync(join(BUILDS, "unfinished-"));
  try {
    const input = execFileSync("git", ["archive", hash], { cwd: PROJECT_ROOT, maxBuffer: Infinity });
    execFileSync("tar", ["-xf", "-"], { cwd, input });
    const PATH = join(PROJECT_ROOT, "node_modules/.bin") + delimiter + process.env.PATH;
    execFileSync(process.execPath, ["scripts/build.mjs"], { cwd, env: { ...process.env, PATH } });
    renameSync(cwd, folder);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
