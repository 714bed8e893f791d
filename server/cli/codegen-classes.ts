// Runs Colyseus's `schema-codegen`, and makes up for what it lacks.
import { execSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { FASTEST } from "../room/sync/state.js";

export interface CodegenSettings {
  language: string;
  output: string;
  namespace?: string;
}

const MANIFEST = createRequire(import.meta.url).resolve("gridmarch/package.json");
const BUILT_SERVER = join(dirname(MANIFEST), "dist/server");
/** The generator follows no import into a package, so this is named beside the user's files. */
const NAV_STATE = join(BUILT_SERVER, "room/sync/state.js");
/** `files` in package.json names it, as the rest of its folder is not shipped. */
const WORLD_STATE = join(BUILT_SERVER, "app/room/players.js");
const INSTALL_FLAGS = "--prefix . --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel error";

export function generateClasses(files: string[], { language, output, namespace }: CodegenSettings): void {
  // The generator passes over a missing file without a word.
  for (const file of files)
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${file}: no such file`);
  const sources = [NAV_STATE, ...(files.length > 0 ? files.map((file) => resolve(file)) : [WORLD_STATE])];
  const flags = [`--${language}`, `--output=${resolve(output)}`];
  if (namespace) flags.push(`--namespace=${namespace}`);
  // In separate files, each GDScript class would refer to another's file where it means the class inside.
  if (language === "gdscript") flags.push("--bundle");
  mkdirSync(output, { recursive: true });
  runGenerator([...sources, ...flags]);
  if (language === "gdscript") addVelocityRange(join(output, `${namespace || "schema"}.gd`));
}

/** The generator imports the `typescript` beside it and cannot use version 7, so the two are installed apart. */
function runGenerator(args: string[]): void {
  const { peerDependencies } = JSON.parse(readFileSync(MANIFEST, "utf8"));
  const dependencies = { "@colyseus/schema": peerDependencies["@colyseus/schema"], typescript: "5" };
  const folder = mkdtempSync(join(tmpdir(), "gridmarch-codegen-"));
  try {
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
    execSync(`npm install ${INSTALL_FLAGS}`, { cwd: folder, stdio: "pipe" });
    const generator = join(folder, "node_modules/@colyseus/schema/bin/schema-codegen");
    const { status } = spawnSync(process.execPath, [generator, ...args], { stdio: "inherit" });
    if (status !== 0) throw new Error("schema-codegen failed");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The generator leaves out the range of a quantised field, and the Godot SDK refuses a class without it. */
function addVelocityRange(file: string): void {
  const type = `Colyseus.Schema.QUANTIZED, {"min": ${-FASTEST}, "max": ${FASTEST}}`;
  const code = readFileSync(file, "utf8").replace(/^class NavUnit .*?^\t\t\]/ms, (unit) =>
    unit.replaceAll('"quantized"', type),
  );
  writeFileSync(file, code);
  for (const [, field] of code.matchAll(/"(\w+)", "quantized"\)/g))
    process.stderr.write(`gridmarch: ${file}: add the range of your quantised field ${field} by hand\n`);
}
