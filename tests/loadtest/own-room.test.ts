// A room of the user's own that needs a login, or messages of its own.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { Grid } from "../../server/index.js";
import { hostRoom, serveRoom, testRoom } from "./host-rooms.js";
import { loadtest, loadtestJson } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "gridmarch-"));
afterAll(() => rmSync(folder, { recursive: true }));

function botFile(name, source) {
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

/** Notes each login, and refuses a client that has no token. */
function privateRoom(logins, options) {
  return class extends hostRoom(options) {
    onAuth(_client, { level, hero }, { token }) {
      if (!token) throw new Error("log in first");
      logins.push({ token, level, hero });
      return true;
    }
  };
}

test.concurrent("clients join with the token and the options, which stay out of the report", async ({
  expect,
}) => {
  const logins = [];
  const url = serveRoom("private", privateRoom(logins, { stats: true }));
  const flags = `--url ${url} --room-name private --clients 2 --duration 1`;
  const [refused, { report }] = await Promise.all([
    loadtest(flags),
    loadtestJson(`${flags} --token sesame --join-options {"level":"crypt"}`),
  ]);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("log in first")]);
  expect(logins).toEqual(Array(2).fill({ token: "sesame", level: "crypt" }));
  expect(JSON.stringify(report)).not.toMatch(/sesame|crypt/);
  expect(report).toMatchObject({ problems: [], settings: { units: 1 }, orders: { sent: 4, answered: 4 } });
  for (const figure of [report.tickMs.p99, report.pathMs.searching.max]) expect(figure).toBeGreaterThan(0);
  expect(report.server.busyPercent).not.toBeNull();
});

test.concurrent("a warm-up reaches the room, and stays out of the figures", async ({ expect }) => {
  let seen = 0;
  const { report } = await testRoom("cold", hostRoom({ canOrder: () => ++seen > 3 || "cold" }), [
    "--warm-up",
    "0.5",
  ]);
  expect([seen, report.orders.sent, report.orders.rejected, report.refusals]).toEqual([15, 12, 0, {}]);
});

test.concurrent("a script logs each client in, earns its unit, and plays on beside the orders", async ({
  expect,
}) => {
  const [logins, attacks] = [[], []];
  class Lobby extends privateRoom(logins) {
    onCreate() {
      super.onCreate();
      this.onMessage("ready", (client) => super.onJoin(client));
      this.onMessage("attack", (_, unit) => attacks.push(unit));
    }
    onJoin() {}
  }
  const script = botFile(
    "player.mjs",
    `export const login = async (index) => ({ token: "player-" + index, options: { hero: index } });
    export default function (room, bot) {
      room.send("ready");
      bot.every(50, () => bot.units.length > 0 && room.state.nav && room.send("attack", bot.units[0]));
    }`,
  );
  const flags = ["--bot", script, "--auditors", "1", "--join-options", '{"level":"crypt"}'];
  const { report } = await testRoom("lobby", Lobby, flags);
  expect(report).toMatchObject({ problems: [], orders: { sent: 12, answered: 12 } });
  expect(logins.sort((a, b) => a.hero - b.hero)).toEqual(
    [0, 1, 2].map((hero) => ({ token: `player-${hero}`, level: "crypt", hero })),
  );
  expect(new Set(attacks).size).toBe(3);
});

test.concurrent("a script that throws ends the run, and is not the server's fault", async ({ expect }) => {
  const script = botFile(
    "faulty.mjs",
    `export default (room, bot) => {
      let hasStarted = false;
      room.onMessage("nav:started", () => { hasStarted = true; });
      bot.every(50, () => { if (hasStarted) throw new Error("no such spell"); });
    };`,
  );
  const { status, report } = await testRoom("spells", hostRoom(), ["--bot", script, "--duration", "600"]);
  expect(report.finding.text).toMatch('Then the --bot script threw "no such spell"');
  expect(status).toBe(1);
});

test.concurrent("steering players move their heroes, and each input is answered or refused", async ({
  expect,
}) => {
  const places = new Set();
  class Arena extends hostRoom({ map: new Grid(40, 40) }) {
    tick() {
      super.tick();
      const { world } = this.plugins.nav;
      for (const { x, y, activity } of world.unitIds().map((id) => world.unit(id)))
        if (activity === "steer") places.add(`${x},${y}`);
    }
  }
  const steer = ["--scenario", "steer", "--duration", "1.5"];
  const [free, barred] = await Promise.all([
    testRoom("arena", Arena, steer),
    testRoom("barred", hostRoom({ canCommand: () => "stunned" }), steer),
  ]);
  const { sent } = free.report.orders;
  expect(sent).toBeGreaterThan(10);
  expect(free.report).toMatchObject({ problems: [], orders: { answered: sent, rejected: 0 } });
  expect(places.size).toBeGreaterThan(10);
  expect(barred.report).toMatchObject({
    orders: { lost: 0 },
    refusals: { stunned: barred.report.orders.sent },
  });
});
