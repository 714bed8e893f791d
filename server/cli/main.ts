#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { codegenCommand } from "./codegen.js";
import { collectGarbage } from "./collect-garbage.js";
import { inspectCommand } from "./inspect.js";
import { loadtestCommand } from "./loadtest.js";
import { mapCommand } from "./map.js";
import { pathCommand } from "./path.js";
import { replayCommand } from "./replay.js";
import { scenCommand } from "./scen.js";
import { serveCommand } from "./serve.js";

const BAD_INPUT = 2;

const { version, description } = createRequire(import.meta.url)("gridmarch/package.json");

/** Control characters are flattened, so that text from a user's file cannot break the line or the terminal. */
function reportProblem(message: string): void {
  process.stderr.write(
    `gridmarch: ${message
      .replace(/^error: /, "")
      .replace(/\p{Cc}+/gu, " ")
      .trim()}\n`,
  );
}

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const program = new Command("gridmarch")
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: reportProblem });
for (const command of [
  serveCommand,
  pathCommand,
  mapCommand,
  scenCommand,
  loadtestCommand,
  inspectCommand,
  replayCommand,
  codegenCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program));
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError))
    reportProblem(error instanceof Error ? error.message : String(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT;
}
// Node can hang for ever on its way out if a compiler thread then needs a collection, which only this thread
// can run (nodejs/node#54918). That is likely just after a large file was read. Collecting now leaves it room.
collectGarbage();
