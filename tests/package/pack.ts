import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { PROJECT_ROOT } from "../support/server.js";

/** Commits and packs a copy of the working tree: packing rebuilds `dist`, which other tests may be using. */
export default function pack(project: TestProject) {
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
  project.provide("packed", { scratch, repository, tarball: join(repository, filename) });
  return () => rmSync(scratch, { recursive: true, force: true });
}

declare module "vitest" {
  interface ProvidedContext {
    packed: { scratch: string; repository: string; tarball: string };
  }
}
