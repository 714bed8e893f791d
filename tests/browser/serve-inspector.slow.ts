import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { codeBlocks } from "../support/manual.js";
import { serveOpenMap } from "../support/open-map.js";
import { scratch } from "../support/scratch.js";
import { BUILT_CLI, startListening } from "../support/server.js";
import { clickAt, offsets, spyOnToasts, test, unitsOf, until, usePages } from "./player.js";

const { shared } = usePages(async () => undefined);

async function serve(...flags: string[]) {
  const server = await serveOpenMap(120, flags);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

const namesOn = (page) => page.locator("#players .name").allTextContents();
const factsOf = (page) => page.locator("#unit-facts").innerText();
const flagsOf = (command: string) => command.trim().split(" ").slice(3);

async function pick(page, unit) {
  await page.evaluate((point) => gridmarch.game.camera.lookAt(point), unit);
  await clickAt(page, unit);
}

test("the manual's commands: a full room under fog is played, inspected, recorded and saved", async () => {
  const [opening, inspecting] = codeBlocks("page.md", "sh");
  expect([opening, inspecting]).toEqual(Array(2).fill(expect.stringMatching(/^npx gridmarch serve\b/)));
  const [recordings, data] = ["recordings", "data"].map((name) => join(scratch, name));
  const server = await serve(
    ...flagsOf(opening),
    ...flagsOf(inspecting),
    ...["--fog", "--max-clients", "1", "--drain-seconds", "0", "--record", recordings, "--data", data],
  );
  const player = await shared.browser.visit(`${server.url}/?name=Ada`);
  const program = await startListening([
    ...[process.execPath, BUILT_CLI, "inspect", "--port", "0"],
    ...["--url", server.url, "--room-name", "world"],
  ]);
  onTestFinished(async () => void (await program.stop()));
  const page = await shared.browser.visit(program.url);
  await until(async () => expect(await namesOn(page)).toEqual(["Ada"]));
  expect(await page.evaluate("gridmarch.nav.units.size")).toBe(12);
  const [unit, leader] = await unitsOf(player, page);
  await pick(page, unit);
  await player.evaluate(
    ([id, target]) => void gridmarch.nav.follow([id], target, { range: 9 }),
    [unit.id, leader.id],
  );
  await until(async () => expect(await factsOf(page)).toMatch(/Waiting\s+in range/));

  await player.evaluate("gridmarch.game.camera.zoomBy(0.2)");
  await clickAt(player, (await offsets(player))(80, 0), "right");
  await until(async () => expect(await factsOf(page)).toMatch(/Owner\s+Ada\s.*Order\s+move to/s));
  await page.waitForFunction("gridmarch.nav.routes.size === 1");
  expect(await namesOn(player)).toEqual(["Ada"]);

  // The order is saved with the room, so it has not failed.
  const told = await spyOnToasts(player);
  await server.stop("SIGTERM");
  await player.locator("#curtain").waitFor();
  expect(await told()).toEqual([]);

  await page.locator("#recording-file").setInputFiles(join(recordings, readdirSync(recordings)[0]));
  await page.locator("#status", { hasText: "Recording" }).waitFor();
  await page.keyboard.press("p");
  await page.getByRole("slider").press("End");
  await page.waitForFunction("gridmarch.nav.units.size === 12 && !gridmarch.nav.isSeeking");
  await page.keyboard.press("n");
  await until(async () => expect(await factsOf(page)).toMatch(/Owner\s+Ada\s/));
  await until(async () => expect(await namesOn(page)).toEqual(["Ada"]));
});

test("without --inspect, the inspector waits for a room, sees nothing under fog, and names the flag", async () => {
  const { url } = await serve("--fog");
  const page = await (await shared.browser.newContext()).newPage();
  await page.goto(`${url}/?inspect`);
  await page.getByText("no room is open").waitFor();
  await shared.browser.visit(`${url}/?name=Ada`);
  await page.getByText(/Fog hides every unit.*--inspect/).waitFor();
  await until(async () => expect(await namesOn(page)).toEqual(["Ada"]));
  expect(await page.evaluate("gridmarch.nav.units.size")).toBe(0);
});
