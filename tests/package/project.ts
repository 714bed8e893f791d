import { exec } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";

/** A user's environment: nothing that `npm run` set for the checkout, and no time spent on advisories. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_ENV|NODE_PATH)/.test(name),
    ),
  ),
  // npx must find each program installed, and never fetch one of that name.
  npm_config_yes: "false",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
};

/** An empty folder outside the checkout. */
export function emptyProject() {
  const cwd = mkdtempSync(join(inject("packed").scratch, "project-"));
  return {
    cwd,
    env,
    write: (file: string, text: string) => writeFileSync(join(cwd, file), text),
    async run(command: string) {
      const { stdout } = await promisify(exec)(command, { cwd, env }).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`);
      });
      return stdout;
    },
  };
}
