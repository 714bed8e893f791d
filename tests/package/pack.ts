import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestProject } from "vitest/node";
import { PROJECT_ROOT } from "../support/server.js";
import { guideBlocks, projectAt } from "./project.js";

/** Packs a copy of the working tree, as packing rebuilds `dist`, and makes the installs that all checks share. */
export default async function pack(project: TestProject) {
  const scratch = mkdtempSync(join(tmpdir(), "gridmarch-package-"));
  const repository = join(scratch, "repository");
  const run = (cwd: string, [program, ...args]: string[]) =>
    execFileSync(program, args, { cwd, encoding: "utf8" });

  const files = run(PROJECT_ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((name) => name && existsSync(join(PROJECT_ROOT, name)))) {
    cpSync(join(PROJECT_ROOT, file), join(repository, file));
  }
  const author = ["-c", "user.name=check", "-c", "user.email=check@example.invalid"];
  run(repository, ["git", "init", "--quiet"]);
  run(repository, ["git", "add", "--all"]);
  run(repository, ["git", ...author, "commit", "--quiet", "--no-gpg-sign", "--message", "Copy"]);

  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(repository, "node_modules"), "junction");
  const [{ filename }] = JSON.parse(run(repository, ["npm", "pack", "--json", "--silent"]));
  const tarball = join(repository, filename);

  const guide = guideBlocks("sh")[0].trim().split("\n");
  const installs = {
    tarball: [`npm install "${tarball}"`],
    git: [`npm install "git+${pathToFileURL(repository)}"`],
    guide,
    games: guide,
    // TypeScript 7 lacks the old way to resolve modules, and the API that Colyseus's generator calls.
    typescript5: [`npm install "${tarball}" typescript@5 @types/node@20`],
  };
  const installing = Object.entries(installs).map(async ([name, commands]) => {
    const user = projectAt(join(scratch, name));
    user.write("package.json", "{}");
    cpSync(tarball, join(user.cwd, filename));
    for (const command of commands) await user.run(command);
  });
  await Promise.all(installing);
  project.provide("scratch", scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}

declare module "vitest" {
  interface ProvidedContext {
    /** Holds `repository`, and a project for each kind of install. */
    scratch: string;
  }
}
