import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { folderInProject, node, typeErrors } from "../support/in-project.js";
import { blockWith, edited } from "../support/manual.js";
import { startServer } from "../support/server.js";

test("the bot that client.md begins with walks a unit in the ready-made game", async () => {
  const server = await startServer();
  onTestFinished(async () => void (await server.stop()));
  const folder = folderInProject();
  const bot = edited(blockWith("client.md", "// bot.ts"), ["http://127.0.0.1:2567", server.url]);
  writeFileSync(`${folder}/bot.mts`, bot);
  expect(await node("--import", "tsx", `${folder}/bot.mts`)).toBe("arrived\n");
  expect(await typeErrors(folder)).toBe("");
});
