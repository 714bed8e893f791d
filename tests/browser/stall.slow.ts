import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import { idsOf, relayTo, test, usePages } from "./player.js";

const { host, shared } = usePages(() => serveOpenMap(30, ["--units", "2"]));

test("the page keeps its units through a stall that outlasts an attempt to reconnect", async () => {
  const relay = await relayTo(shared.server);
  const page = await host({}, relay.url);
  const ids = await idsOf(page);
  const token = await page.evaluate("gridmarch.room.reconnectionToken");
  relay.stall();
  await sleep(12_000);
  relay.resume();
  await page.waitForFunction((old) => gridmarch.room.reconnectionToken !== old, token);
  await page.locator("#status", { hasText: /^Connected$/ }).waitFor();
  expect(await idsOf(page)).toEqual(ids);
  expect(await page.evaluate((all) => gridmarch.nav.stop(all), ids)).toEqual({ ok: true });
});
