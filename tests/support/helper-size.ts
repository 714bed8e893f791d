import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";

/** What `gridmarch/client` adds to a game's bundle: its size minified and gzipped, and the files in it. */
export async function bundleHelper() {
  const input = fileURLToPath(new URL("../../client/index.ts", import.meta.url));
  const { output } = await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, minify: true, rolldownOptions: { input, preserveEntrySignatures: "strict" } },
  });
  return { gzippedBytes: gzipSync(output[0].code).length, files: output[0].moduleIds };
}
