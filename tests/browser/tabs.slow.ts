import { expect } from "vitest";
import { serveOpenMap } from "../support/open-map.js";
import { idsOf, reload, test, usePages } from "./player.js";

const { shared } = usePages(() => serveOpenMap(30, ["--units", "2"]));

/** Tabs that share one storage, and the first of them. */
async function openBrowser() {
  const context = await shared.browser.newContext();
  const shown = async (page) => {
    await page.waitForFunction("window.gridmarch");
    return page;
  };
  async function open() {
    const page = await context.newPage();
    await page.goto(shared.server.url);
    return await shown(page);
  }
  async function duplicate(page) {
    const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void open(location.href)")]);
    return await shown(copy);
  }
  const first = await open();
  return { open, duplicate, first, army: await idsOf(first) };
}

async function close(...pages) {
  for (const page of pages)
    await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
}

test("the army comes back after a duplicate, whichever tab is closed first", async () => {
  const { open, duplicate, first, army } = await openBrowser();
  await close(first, await duplicate(first));
  const second = await open();
  expect(await idsOf(second)).toEqual(army);
  await close(await duplicate(second), second);
  const third = await open();
  expect(await idsOf(third)).toEqual(army);
  expect(await third.isVisible("#notice")).toBe(false);
});

test("of three tabs each keeps its units, through reloads and while another is closed and opened again", async () => {
  const { open, first, army } = await openBrowser();
  const [spare, third] = [await open(), await open()];
  const [spareIds, thirdIds] = [await idsOf(spare), await idsOf(third)];
  expect(new Set([...army, ...spareIds, ...thirdIds]).size).toBe(6);
  await close(first, third);
  await reload(spare);
  expect(await idsOf(spare)).toEqual(spareIds);
  expect([await idsOf(await open()), await idsOf(await open())]).toEqual([army, thirdIds]);
  expect(await spare.innerText("#status")).toBe("Connected");
});

test("the army of a tab that crashed comes back, beside a spare", async () => {
  const { open, first, army } = await openBrowser();
  await open();
  const devTools = await first.context().newCDPSession(first);
  devTools.send("Page.crash").catch(() => {});
  await first.waitForEvent("crash");
  expect(await idsOf(await open())).toEqual(army);
});

test("once the first tab's units are gone, the spare's are the army", async () => {
  const { open, first } = await openBrowser();
  const spare = await open();
  const army = await idsOf(spare);
  // The seat ends without the page knowing, as when its grace runs out.
  await first.evaluate("gridmarch.room.onLeave.invoke = () => {}, void gridmarch.room.leave()");
  await first.waitForFunction("!gridmarch.room.connection.isOpen");
  await close(spare, first);
  const back = await open();
  expect([await idsOf(back), await back.isVisible("#notice")]).toEqual([army, false]);
  await close(back, await open());
  expect(await idsOf(await open())).toEqual(army);
});
