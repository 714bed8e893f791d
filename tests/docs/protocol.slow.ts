import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { REQUESTS } from "../../server/app/room/requests.js";
import { MESSAGE_TYPES } from "../../server/room/inbound/handlers.js";
import { folderInProject, node } from "../support/in-project.js";
import { codeBlocks, edited, pageText } from "../support/manual.js";
import { startServer } from "../support/server.js";

test("the first client moves a unit in the ready-made room", async () => {
  const server = await startServer();
  onTestFinished(async () => void (await server.stop()));
  const file = join(folderInProject(), "client.mjs");
  const [code] = codeBlocks("protocol.md", "js");
  writeFileSync(file, edited(code, ["http://localhost:2567", server.url]));
  expect(await node(file)).toMatch(/^on its way\narrived at [\d.]+, [\d.]+\n$/);
});

test("the page names every message that a client may send", () => {
  const named = pageText("protocol.md").match(/nav:[\w-]+/g);
  expect(named).toEqual(expect.arrayContaining([...MESSAGE_TYPES, ...Object.keys(REQUESTS)]));
});
