// `npm run bench [-- NAME...] [-- --write]`: prints each benchmark's tables, or writes them into the docs.
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const BENCHMARKS = [
  "search-speed",
  "search-edits",
  "search-scale",
  "search-open-list",
  "crowd",
  "load",
  "frame",
  "maps",
];
const PAGE = "docs/performance.md";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" } },
});
const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${BENCHMARKS.join(", ")}.`);

for (const name of positionals.length > 0 ? positionals : BENCHMARKS) {
  console.error(`Running ${name}…`);
  // A process for each, so that one's heap and compiled code cannot colour the next.
  const script = `console.log(await (await import(${JSON.stringify(new URL(`${name}.ts`, import.meta.url))})).run())`;
  const tables = execFileSync(
    process.execPath,
    ["--import", "tsx", "--input-type=module", "--eval", script],
    {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    },
  ).trim();
  console.log(`${tables}\n`);
  if (!values.write) continue;
  const place = new RegExp(`(<!-- ${name} -->)[^]*(<!-- /${name} -->)`);
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(place, (_, open, close) => `${open}\n\n${tables}\n\n${close}`),
  );
}
if (values.write) execSync(`npx biome format --write ${PAGE}`, { stdio: "ignore" });
