import { pathToFileURL } from "node:url";
import { inject, test } from "vitest";
import { join } from "../hosting/players.js";
import { startListening } from "../support/server.js";
import { emptyProject } from "./project.js";

const { tarball, repository } = inject("packed");

test.concurrent.for([
  ["the tarball", tarball],
  ["a git URL", `git+${pathToFileURL(repository)}`],
])("installed from %s, npx gridmarch serve serves the page and moves a unit", async ([, source], context) => {
  const { expect, onTestFinished } = context;
  const { cwd, env, run } = emptyProject();
  // Without a prefix, npm would install into any folder above that has a package.json.
  await run(`npm install --prefix . "${source}"`);
  const command = ["npx", "gridmarch", "serve", "--port", "0", "--units", "1"];
  const server = await startListening(command, { cwd, env, detached: true });
  onTestFinished(async () => void (await server.stop()));

  const page = await (await fetch(server.url)).text();
  const [, script] = page.match(/<script[^>]* src="([^"]+)"/) ?? [];
  expect((await fetch(new URL(script, server.url))).headers.get("content-type")).toContain("javascript");
  await (await join(server.url)).walk();
});
