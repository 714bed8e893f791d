import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** What `gridmarch/client` adds to a game's bundle: its size minified and gzipped, and the files in it. */
export async function bundleHelper() {
  const input = fileURLToPath(new URL("../../client/index.ts", import.meta.url));
  // Its bundle is a little larger than Vite's.
  const { outputFiles, metafile } = await build({
    entryPoints: [input],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  return { gzippedBytes: gzipSync(outputFiles[0].contents).length, files: Object.keys(metafile.inputs) };
}
