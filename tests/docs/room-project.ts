// A reader's project: files from the manual, and a server for its room in a process of its own.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { folderInProject } from "../support/in-project.js";
import { startListening } from "../support/server.js";

/** The class `Zone` is taken from `zone.ts`, and defined as "zone". */
export function roomProject(className: string, files: Record<string, string>) {
  const cwd = folderInProject();
  const name = className.toLowerCase();
  const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
  for (const [file, text] of Object.entries(files)) write(file, text);
  write(
    "server.mjs",
    `import { Server } from "@colyseus/core";
     import { WebSocketTransport } from "@colyseus/ws-transport";
     import { ${className} } from "./${name}.ts";
     const transport = new WebSocketTransport();
     const server = new Server({ transport, greet: false });
     server.define("${name}", ${className});
     await server.listen(Number(process.argv[2]), "127.0.0.1");
     console.log("http://127.0.0.1:" + transport.server.address().port);`,
  );
  async function start(port = "0") {
    const server = await startListening([process.execPath, "--import", "tsx", "server.mjs", port], { cwd });
    onTestFinished(async () => void (await server.stop()));
    return server;
  }
  return { cwd, write, start };
}
