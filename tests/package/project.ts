import { exec } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { codeBlocks } from "../support/manual.js";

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

export type Project = ReturnType<typeof projectAt>;

/** A user's folder, outside the checkout. */
export function projectAt(cwd: string) {
  mkdirSync(cwd, { recursive: true });
  return {
    cwd,
    env,
    read: (file: string) => readFileSync(join(cwd, file), "utf8"),
    write(file: string, text: string) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), text);
    },
    async run(command: string) {
      const { stdout } = await promisify(exec)(command, { cwd, env }).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`);
      });
      return stdout;
    },
  };
}

export const guideBlocks = (language: string) => codeBlocks("guide.md", language);

/** The guide's files, word for word but for the server's port, as something else may hold the default one. */
export function writeGuideFiles({ write }: Project, port: number) {
  write("level.txt", guideBlocks("text")[0]);
  write("www/index.html", guideBlocks("html")[0]);
  for (const code of guideBlocks("ts")) write(code.split(/\s/)[1], code.replaceAll("2567", `${port}`));
}
