import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadtestOptions } from "../../server/cli/loadtest-options.js";
import { SCENARIOS } from "../../server/loadtest/settings.js";
import { hostRoom, serveRoom } from "../loadtest/host-rooms.js";
import { loadtest } from "../loadtest/support.js";
import { folderInProject } from "../support/in-project.js";
import { blockWith, codeBlocks, pageText } from "../support/manual.js";
import { PROJECT_ROOT } from "../support/server.js";

const PAGE = "load-testing.md";

/** Runs the page's first command that has a flag, with some of its words replaced and `more` added. */
function runCommandWith(flag: string, replacements: Record<string, string>, ...more: string[]) {
  const command = blockWith(PAGE, flag, "sh");
  const [first, ...rest] = command
    .replace("npx gridmarch loadtest", "")
    .match(/[^\s\\']+/g)!
    .map((word) => replacements[word] ?? word);
  return loadtest(first, ...rest, ...more);
}

test("the first command prints a report with the rows that the page shows", async () => {
  const level = join(PROJECT_ROOT, "examples/levels/outpost.tmj");
  const { status, stdout } = await runCommandWith("--map", { "level.tmj": level });
  const rowsOf = (report: string) => report.match(/^ *\w+( \w+)*(?= {2})/gm);
  expect(status).toBe(0);
  expect(stdout).toContain("150 sent, 150 answered");
  expect(rowsOf(stdout)).toEqual(rowsOf(codeBlocks(PAGE, "text")[0]));
  expect(rowsOf(stdout)).toContain("Length of a tick");
});

test("the command for a room of one's own logs each bot in, and plays the page's module", async () => {
  const script = join(folderInProject(), "player.mjs");
  writeFileSync(script, codeBlocks(PAGE, "js")[0]);
  const logins = [];
  const attackers = new Set();
  class Dungeon extends hostRoom() {
    onAuth(_client, { level, hero }, { token }) {
      return logins.push({ token, level, hero });
    }
    onCreate() {
      super.onCreate();
      this.onMessage("ready", (client) => super.onJoin(client));
      this.onMessage("attack", (client, { unit }) => {
        if (this.plugins.nav.world.unit(unit).owner === client.sessionId) attackers.add(unit);
      });
    }
    onJoin() {}
  }
  const url = serveRoom("dungeon", Dungeon);
  const { status } = await runCommandWith(
    "--url",
    { "http://localhost:2567": url, "player.mjs": script },
    "--clients=2",
    "--duration=1.5",
  );
  expect(status).toBe(0);
  expect(logins).toEqual([0, 1].map((index) => ({ token: `tester-${index}`, level: "crypt", hero: "mage" })));
  expect(attackers.size).toBe(2);
});

test("the page names the command's flags and scenarios, and no other flag", () => {
  const page = pageText(PAGE);
  const flags = loadtestOptions().map(({ long }) => long);
  expect(new Set(page.match(/--[a-z][a-z-]*/g))).toEqual(new Set(flags));
  for (const scenario of Object.keys(SCENARIOS)) expect(page).toContain(`| \`${scenario}\``);
});
