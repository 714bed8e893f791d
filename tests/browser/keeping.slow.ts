import { expect } from "vitest";
import { Grid, World } from "../../server/browser.js";
import { serveOpenMap } from "../support/open-map.js";
import { clickAt, idsOf, press, test, until, usePages } from "./player.js";

const { host, shared } = usePages(() => serveOpenMap(60, ["--units", "2"]));

test("a tab whose key is used elsewhere says so, and does not take the seat back unasked", async () => {
  const page = await host();
  const seat = await page.evaluate("JSON.parse(localStorage.getItem('gridmarch:seat'))");
  const ids = await idsOf(page);
  const stored = JSON.stringify({ ...seat, isHeld: false, last: { ...seat.last, token: "stale:token" } });
  const other = await shared.browser.visit(shared.server.url, {}, (blank) =>
    blank.addInitScript((text) => localStorage.setItem("gridmarch:seat", text), stored),
  );
  await page.getByText("Another tab has taken over your units").waitFor();
  expect(await page.getByText("keeps trying").isVisible()).toBe(false);
  expect(await idsOf(other)).toEqual(ids);
});

/** A unit appears far from the middle and walks east for 100 ticks; a wall comes half way through. */
function record() {
  const world = new World(new Grid(200, 20));
  const recording = world.record();
  const id = world.spawn({ x: 2.5, y: 10.5, team: "blue" });
  world.move([id], { x: 37.5, y: 10.5 });
  const places = [world.unit(id).x];
  while (places.length <= 100) {
    if (places.length === 50) world.grid.edit({ x: 5, y: 5, blocked: true });
    world.step();
    places.push(world.unit(id).x);
  }
  return { places, bytes: Buffer.from(recording.stop()) };
}

test("a recording plays, pauses, speeds up and seeks both ways, while the player keeps the seat", async () => {
  const { places, bytes } = record();
  const page = await host();
  const ids = await idsOf(page);
  const choose = (buffer) =>
    page.locator("#recording-file").setInputFiles({ name: "bug.rec", mimeType: "", buffer });
  const shown = () =>
    page.evaluate("[[...gridmarch.nav.units.values()][0].x, gridmarch.nav.grid.isBlocked(5, 5)]");
  await choose(bytes.subarray(0, bytes.length / 2));
  await page.getByText(/bug.rec cannot be played: .*cut short/).waitFor();

  await choose(bytes);
  await page.waitForFunction("gridmarch.nav.position > 2");
  await press(page, "Pause");
  for (const tick of [80, 20]) {
    await page.getByRole("slider").fill(String(tick));
    await until(async () => expect(await shown()).toEqual([expect.closeTo(places[tick], 6), tick > 50]));
  }
  const speed = await page.evaluate("[...gridmarch.nav.units.values()][0].speed");
  expect(speed).toBeCloseTo(20 * (places[20] - places[19]));
  await clickAt(page, { x: places[20], y: 10.5 });
  await page.locator("#hint", { hasText: "move to (37.5, 10.5)" }).waitFor();
  await press(page, "Speed");
  await page.keyboard.press("p");
  await page.getByText("0:05 / 0:05").waitFor();
  expect(await page.evaluate("gridmarch.nav.speed")).toBe(2);
  expect(await page.locator("#notice").isVisible()).toBe(false);

  await press(page, "Close");
  expect(await idsOf(page)).toEqual(ids);
  await page.evaluate(
    (all) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(all)], "dropped.rec"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [...bytes],
  );
  await page.locator("#status", { hasText: "Recording" }).waitFor();
});
