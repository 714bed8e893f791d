import { definePlugins, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { NavigationPlugin, NavState } from "../../server/room/index.js";
import { promptPool } from "../room/harness.js";
import { BUILT_CLI, startListening } from "../support/server.js";
import { clickAt, pixelAt, test, until, usePages } from "./player.js";

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
const { shared } = usePages(async () => undefined);
const State = schema({ nav: t.ref(NavState) });
const GUARD = { x: 10.5, y: 10.5 };
const CHASER = { x: 12.5, y: 10.5 };

/** Someone's own room: a login, a message of its own, the plugin, and no list of players. */
const ownRoom = (options) =>
  class extends Room {
    state = new State();
    plugins = definePlugins({
      nav: new NavigationPlugin({ map: new Grid(30, 20), pool: promptPool, ...options }),
    });

    onAuth(_, { level }, { token }) {
      if (token !== "sesame" || level !== 3) throw new Error("wrong password");
      return true;
    }
    onCreate() {
      const { nav } = this.plugins;
      this.state.nav = nav.state;
      this.setFixedTimestep(() => nav.step(), 20);
      nav.world.grid.link({ x: 20, y: 5 }, { x: 25, y: 15 });
      const guard = nav.world.spawn({ ...GUARD, team: "keep", data: { health: 25, maxHealth: 50 } });
      const chaser = nav.world.spawn({ ...CHASER, team: "<b>wild</b>" });
      nav.world.hold([guard]);
      nav.world.follow([chaser], guard, { range: 3 });
    }
    onJoin(client) {
      client.send("welcome", {});
    }
  };

beforeAll(async () => {
  server.define("open", ownRoom({ stats: true, canInspect: () => true }));
  server.define("plain", ownRoom({}));
  await server.listen(0, "127.0.0.1");
});
afterAll(() => server.gracefullyShutdown(false));

async function inspector(roomName: string, token = "sesame") {
  const url = `http://127.0.0.1:${transport.server.address().port}`;
  const flags = ["--url", url, "--room-name", roomName, "--token", token, "--join-options", '{"level":3}'];
  const program = await startListening([process.execPath, BUILT_CLI, "inspect", "--port", "0", ...flags]);
  onTestFinished(() => program.stop());
  return program.url;
}

const factsOf = (page) => page.locator("#unit-facts").innerText();

test("the inspector shows a room's teams, links, health and figures, and why a unit waits", async () => {
  const page = await shared.browser.visit(await inspector("open"));
  await until(async () => {
    expect(await page.locator("#players .name").allTextContents()).toEqual(["keep", "<b>wild</b>"]);
    expect((await pixelAt(page, "field", { x: 20.5, y: 5.5 }))[3]).toBe(255);
    expect(await page.locator("#figures b").allTextContents()).toEqual(
      Array(4).fill(expect.stringMatching(/^\d/)),
    );
    const bar = (dx) => pixelAt(page, "field", { x: GUARD.x + dx, y: GUARD.y - 0.58 });
    expect([(await bar(-0.2))[0], (await bar(0.2))[0]]).toEqual([255, 17]);
  });
  expect(await page.locator("#toolbar").isVisible()).toBe(false);

  await clickAt(page, CHASER);
  await until(async () =>
    expect(await factsOf(page)).toMatch(/Order\s+follow unit \d+\s+Waiting\s+in range/),
  );
  await clickAt(page, GUARD);
  await until(async () => expect(await factsOf(page)).toMatch(/Order\s+hold.*health: 25/s));
});

test("in a room with the bare plugin it says what to switch on, and a refused login is named", async () => {
  const page = await shared.browser.visit(await inspector("plain"));
  await page.getByText("This room shares no figures").waitFor();
  await clickAt(page, CHASER);
  await until(async () => expect(await factsOf(page)).toMatch(/Order\s+follow\s.*canInspect/s));
  expect(await page.locator("#status").textContent()).toBe("Connected");

  await page.goto(await inspector("plain", "guess"));
  await page.getByText("wrong password").waitFor();
});
