// `npm run bench -- [NAME...] [--against COMMIT] [--write]` prints each benchmark's tables, or writes them
// into the docs. A benchmark is any file of this folder that exports `run()`, which returns Markdown.
import { execFileSync, execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildOf } from "./release.js";

const PAGE = "docs/performance.md";
const FOLDER = new URL(".", import.meta.url);

const isBenchmark = (file: string) =>
  file.endsWith(".ts") &&
  /^export (async )?function run\(/m.test(readFileSync(new URL(file, FOLDER), "utf8"));
const benchmarks = readdirSync(FOLDER)
  .filter(isBenchmark)
  .map((file) => file.slice(0, -".ts".length));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" }, against: { type: "string" } },
});
const unknown = positionals.find((name) => !benchmarks.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${benchmarks.join(", ")}.`);
if (values.against) {
  buildOf(values.against);
  process.env.GRIDMARCH_BENCH_AGAINST = values.against;
}

for (const name of positionals.length > 0 ? positionals : benchmarks) {
  console.error(`Running ${name}…`);
  const tables = runAlone(name);
  console.log(`${tables}\n`);
  if (values.write) writeTables(name, tables);
}
if (values.write) execSync(`npx biome format --write ${PAGE}`, { stdio: "ignore" });

/** A process for each, so that one's heap and compiled code cannot colour the next. */
function runAlone(name: string): string {
  const script = `console.log(await (await import(${JSON.stringify(new URL(`${name}.ts`, FOLDER))})).run())`;
  return execFileSync(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", script], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

function writeTables(name: string, tables: string): void {
  const page = readFileSync(PAGE, "utf8");
  const place = new RegExp(`(<!-- ${name} -->)[^]*(<!-- /${name} -->)`);
  if (!place.test(page)) console.error(`Not written: ${PAGE} has no <!-- ${name} --> … <!-- /${name} -->.`);
  writeFileSync(
    PAGE,
    page.replace(place, (_, open, close) => `${open}\n\n${tables}\n\n${close}`),
  );
}
