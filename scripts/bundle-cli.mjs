// The command line needs a hundred packages that the library does not: Express, Redis, the SDK and so on.
// They are bundled into it, so that installing Gridmarch installs none of them. The library stays outside
// the bundle, as do its dependencies, so that a process holds one copy of each.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { build } from "esbuild";

const CLI = "dist/server/cli";
const COMMAND_LINE_ONLY = /^(\.\/|\.\.\/(app|loadtest)\/)/;

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const leaveLibraryOut = {
  name: "leave the library out",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ importer, resolveDir, path }) => {
      if (!importer.startsWith(resolve("dist"))) return undefined;
      const fromCli = relative(CLI, join(resolveDir, path)).replaceAll("\\", "/");
      const specifier = fromCli.startsWith("../") ? fromCli : `./${fromCli}`;
      return COMMAND_LINE_ONLY.test(specifier) ? undefined : { path: specifier, external: true };
    });
  },
};

/** Replaces the compiled files of `server/cli` with their bundle. */
export async function bundleCli() {
  const { dependencies, peerDependencies } = readJson("package.json");
  const { outputFiles, metafile } = await build({
    entryPoints: [`./${CLI}/main.js`],
    outdir: CLI,
    bundle: true,
    // Each command loads only what it uses.
    splitting: true,
    platform: "node",
    format: "esm",
    external: Object.keys({ ...dependencies, ...peerDependencies }),
    plugins: [leaveLibraryOut],
    // For the CommonJS packages, which require Node's own modules.
    banner: {
      js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
    },
    allowOverwrite: true,
    write: false,
    metafile: true,
  });
  for (const file of readdirSync(CLI)) rmSync(join(CLI, file), { recursive: true });
  for (const { path, contents } of outputFiles) writeFileSync(path, contents, { mode: 0o755 });
  writeFileSync(join(CLI, "LICENSES.txt"), licensesOf(Object.keys(metafile.inputs)));
}

function licensesOf(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = readJson(join(folder, "package.json"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return notices.sort().join(`\n\n${"-".repeat(80)}\n\n`);
}
