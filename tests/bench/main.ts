// `npm run bench -- [NAME...] [--against COMMIT]` prints each benchmark's tables, with their method, their targets
// and the figures of the last release, or of COMMIT. A benchmark is any file of this folder that exports `run()`,
// which returns Markdown.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { buildOf } from "./release.js";

const FOLDER = new URL(".", import.meta.url);

const isBenchmark = (file: string) =>
  file.endsWith(".ts") &&
  /^export (async )?function run\(/m.test(readFileSync(new URL(file, FOLDER), "utf8"));
const benchmarks = readdirSync(FOLDER)
  .filter(isBenchmark)
  .map((file) => file.slice(0, -".ts".length));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" } },
});
const unknown = positionals.find((name) => !benchmarks.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${benchmarks.join(", ")}.`);
if (values.against) {
  buildOf(values.against);
  process.env.GRIDMARCH_BENCH_AGAINST = values.against;
}

console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}.`);
console.log(
  "On a shared machine, trust ratios over times: each peer and the earlier build run beside this one.",
);
console.log(
  "On even ground one map's queries take a few milliseconds in all, so trust the means over maps.\n",
);

for (const name of positionals.length > 0 ? positionals : benchmarks) {
  console.error(`Running ${name}…`);
  console.log(`## ${name}\n\n${runAlone(name)}\n`);
}

/** A process for each, so that one's heap and compiled code cannot colour the next. */
function runAlone(name: string): string {
  const script = `console.log(await (await import(${JSON.stringify(new URL(`${name}.ts`, FOLDER))})).run())`;
  return execFileSync(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", script], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}
