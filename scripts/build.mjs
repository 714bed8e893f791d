import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { bundleCli } from "./bundle-cli.mjs";

rmSync("dist", { recursive: true, force: true });
// Tools write to standard error, because `npm pack --json` runs this and owns standard output.
const options = { stdio: ["ignore", 2, 2] };
execSync("npx tsc -p tsconfig.build.json", options);
await bundleCli();
execSync("npx vite build --logLevel warn", options);
