// The command that docs/operations.md begins with, run as the page says.
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { join } from "../hosting/players.js";
import { folderInProject } from "../support/in-project.js";
import { codeBlocks, pageText } from "../support/manual.js";
import { BUILT_CLI, startListening } from "../support/server.js";

test("players are teams under fog, and have their units back after Ctrl+C", async () => {
  const cwd = folderInProject();
  const [npx, gridmarch, ...args] = codeBlocks("operations.md", "sh")[0].trim().split(" ");
  expect([npx, gridmarch]).toEqual(["npx", "gridmarch"]);
  async function serve() {
    const server = await startListening([process.execPath, BUILT_CLI, ...args, "--port", "0"], { cwd });
    onTestFinished(async () => void (await server.stop()));
    return { ...server, enter: (key: string) => join(server.url, "joinOrCreate", "world", { key }) };
  }

  const first = await serve();
  expect(pageText("operations.md")).toContain(first.stdout().trim().replace(/\d+$/, "2567"));
  const ada = await first.enter("ada's secret");
  const bob = await first.enter("bob's secret");
  const teamsSeenBy = ({ room }) => [...new Set([...room.state.nav.units.values()].map(({ team }) => team))];
  expect([ada, bob].map(teamsSeenBy)).toEqual([[ada.room.sessionId], [bob.room.sessionId]]);
  expect(await first.stop("SIGINT")).toBe(0);
  expect(existsSync(`${cwd}/saves/${ada.room.roomId}.room`)).toBe(true);

  const idsOf = (player) => new Set(player.units().map(({ id }) => id));
  const back = await (await serve()).enter("ada's secret");
  expect([back.room.roomId, idsOf(back)]).toEqual([ada.room.roomId, idsOf(ada)]);
});
