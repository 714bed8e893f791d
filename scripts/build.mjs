import { execSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
// Tools write to standard error, because `npm pack --json` runs this and owns standard output.
const options = { stdio: ["ignore", 2, 2] };
execSync("npx tsc -p tsconfig.build.json", options);
execSync("npx vite build --logLevel warn", options);
chmodSync("dist/server/cli/main.js", 0o755);
