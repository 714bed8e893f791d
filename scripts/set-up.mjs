// Installs and builds when either is out of date, so that `npm start` and `npm test` work alone.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const run = (command) => execSync(command, { stdio: "inherit" });

// npm writes this file last, so it dates a finished install.
if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
}

const builtAt = changedAt("dist/public/index.html");
const sources = ["package-lock.json", ...["shared", "server", "client"].flatMap(filesIn)];
if (sources.some((path) => changedAt(path) > builtAt)) run("npm run --silent build");
