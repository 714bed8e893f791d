import { expect } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import { clickAt, idsOf, offsets, press, relayTo, reload, test, until, usePages } from "./player.js";

const { host, shared } = usePages(() => serveOpenMap(60, ["--units", "4", "--grace-seconds", "6"]));

const noticeOf = (page) => page.locator("#notice:visible #notice-text").allTextContents();
const statusIs = (page, word) => page.locator("#status", { hasText: new RegExp(`^${word}$`) }).waitFor();

test("after a dead invitation, a reload keeps the units and their groups, and has no news", async () => {
  const page = await host({}, `${shared.server.url}/?room=gone`);
  expect(await noticeOf(page)).toEqual([expect.stringContaining("That room is full or has ended")]);
  await press(page, "+100");
  await until(async () => expect(await idsOf(page)).toHaveLength(104));
  const ids = await idsOf(page);
  await page.keyboard.press("n");
  await page.keyboard.press("Shift+Digit1");

  await reload(page);
  expect((await idsOf(page)).sort()).toEqual(ids.sort());
  expect(await noticeOf(page)).toEqual([]);
  await page.keyboard.press("1");
  expect(await page.evaluate("gridmarch.game.selection.ids.size")).toBe(1);
});

test("a player who is away for too long is told why the units are new, by the network or by leaving", async () => {
  const relay = await relayTo(shared.server);
  const witness = await host();
  const page = await shared.browser.visit(
    `${relay.url}/?room=${await witness.evaluate("gridmarch.room.roomId")}`,
  );
  const address = page.url();
  const unplug = () => {
    relay.refuse();
    relay.cut();
  };
  const absences = [
    [unplug, () => relay.refuse(false)],
    [() => page.goto("about:blank"), () => page.goto(address)],
  ];
  for (const [leave, comeBack] of absences) {
    const [before] = await idsOf(page);
    await leave();
    await witness.waitForFunction("gridmarch.room.state.players.size === 1");
    await comeBack();
    await page
      .getByText("You were away for longer than the room waits, so your units were removed")
      .waitFor();
    expect(await idsOf(page)).not.toContain(before);
    expect(await page.locator("#toolbar").getByRole("button", { name: "Hold" }).count()).toBe(1);
    await press(page, "OK");
  }
});

test("stalled traffic shows as Reconnecting, greys the figures, and gives no latency reading", async () => {
  const relay = await relayTo(shared.server);
  const page = await host({}, relay.url);
  const goal = (await offsets(page))(5, 0);
  const ids = await idsOf(page);
  const opacity = () => page.locator("#figures").evaluate((list) => Number(getComputedStyle(list).opacity));
  expect(await opacity()).toBe(1);

  relay.stall();
  await clickAt(page, goal, "right");
  await statusIs(page, "Reconnecting");
  expect(await opacity()).toBeLessThan(0.5);
  await clickAt(page, goal, "right");
  await page.getByText("Not connected, so the order was not sent").waitFor();

  relay.cut();
  await statusIs(page, "Connected");
  await page.evaluate(() => new Promise((resolve) => gridmarch.room.onMessage("nav:stats", resolve)));
  expect(await page.locator(".figure", { hasText: "Latency" }).locator("b").textContent()).toBe("–");
  expect(await opacity()).toBe(1);
  expect(await idsOf(page)).toEqual(ids);
});

test("in a browser that blocks site data the page plays, and keeps its units through a drop", async () => {
  const relay = await relayTo(shared.server);
  const page = await shared.browser.visit(relay.url, {}, (fresh) =>
    fresh.addInitScript(() => {
      const get = () => {
        throw new DOMException("Access is denied", "SecurityError");
      };
      for (const store of ["localStorage", "sessionStorage"]) Object.defineProperty(window, store, { get });
    }),
  );
  const ids = await idsOf(page);
  const token = await page.evaluate("gridmarch.room.reconnectionToken");
  relay.cut();
  await page.waitForFunction((old) => gridmarch.room.reconnectionToken !== old, token);
  await statusIs(page, "Connected");
  expect(await idsOf(page)).toEqual(ids);
});

test("Join again shows over Help, and tries in place until the server is back", async () => {
  const relay = await relayTo(shared.server);
  const page = await host({}, relay.url);
  await press(page, "Help");
  await page.evaluate("window.wasNotReloaded = true, gridmarch.room.leave()");
  await page.getByText("You have left the room").waitFor();
  relay.refuse();
  relay.cut();
  await press(page, "Join again");
  await page.getByText("The server cannot be reached").waitFor();

  relay.refuse(false);
  await statusIs(page, "Connected");
  expect(await page.evaluate("wasNotReloaded")).toBe(true);
  expect(await page.locator("#curtain").isVisible()).toBe(false);
  expect(await idsOf(page)).toHaveLength(4);
});
