// The room and the client that docs/plugin.md begins with, played as the page says.
import { Client } from "@colyseus/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { eventually } from "../hosting/players.js";
import { typeErrors } from "../support/in-project.js";
import { blockWith, edited } from "../support/manual.js";
import { roomProject } from "./room-project.js";

const ARENA = blockWith("plugin.md", "// arena.ts");
const FILES = {
  "arena.ts": ARENA,
  "arena.txt": blockWith("plugin.md", "BBB", "text"),
  "join.ts": blockWith("plugin.md", "// join.ts"),
  "stay.ts": edited(blockWith("saves.md", "// stay.ts"), ['"zone"', '"arena"']),
};

function storage() {
  const items = new Map();
  return {
    getItem: (name) => items.get(name) ?? null,
    setItem: (name, text) => items.set(name, text),
    removeItem: (name) => items.delete(name),
  };
}

/** Makes the globals those of a page that has just loaded. */
function loadPage(localStorage = storage(), sessionStorage = storage()) {
  const page = new EventTarget();
  const globals = { localStorage, sessionStorage, addEventListener: page.addEventListener.bind(page) };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => void vi.unstubAllGlobals());
  return { localStorage, sessionStorage, hide: () => page.dispatchEvent(new Event("pagehide")) };
}

function draw({ nav, room }) {
  const frames = setInterval(() => nav.update(), 16);
  onTestFinished(() => {
    clearInterval(frames);
    room.reconnection.enabled = false;
    nav.dispose();
  });
}

test("two players hide, shoot and reload", async () => {
  const stunning = blockWith("plugin.md", "canOrder:");
  const cloaking = blockWith("plugin.md", "canSee:").replace("options", "hiding");
  const arena = edited(
    ARENA,
    [
      "const State",
      `import type { ClientOrder, UnitInfo } from "gridmarch/colyseus";\n${stunning}${cloaking}$&`,
    ],
    ["historyMs", "...options, ...hiding, $&"],
    ["const hit", `${blockWith("plugin.md", ".sees(")}$&`],
  );
  const { cwd, start } = roomProject("Arena", { ...FILES, "arena.ts": arena });
  const { url } = await start();
  const { joinArena } = await import(`${cwd}/join.ts`);
  async function enter(page = loadPage()) {
    const game = await joinArena(url);
    const shots = [];
    game.room.onMessage("shot", ({ from }) => shots.push(from));
    draw(game);
    return { ...game, page, shots };
  }
  await expect(new Client(url).joinOrCreate("arena")).rejects.toThrow("onAuth failed");

  const [red, blue] = [await enter(), await enter()];
  expect([red.nav.team, blue.nav.team]).toEqual(["red", "blue"]);
  expect([...red.nav.units.keys()]).toEqual([red.hero.id]);

  // Predicted: the hero has moved before the server can have heard of the order.
  red.nav.update();
  const walk = red.walkTo({ x: 4.5, y: 2.5 });
  red.nav.update(performance.now() + 100);
  expect(red.hero.x).toBeGreaterThan(1.5);
  await Promise.all([walk, blue.walkTo({ x: 9.5, y: 0.5 })]);
  const redAsSeen = () => blue.nav.units.get(red.hero.id);
  await eventually(() => expect(redAsSeen()?.owner).toBe(red.nav.owner));
  expect(JSON.stringify(blue.room.state)).not.toContain(red.page.localStorage.getItem("token"));

  await red.walkTo({ x: 7.5, y: 2.5 });
  await eventually(() => expect(redAsSeen()).toBeUndefined());
  await eventually(() => expect(red.nav.units.get(blue.hero.id)?.x).toBeCloseTo(9.5, 0));
  for (const junk of [undefined, null, "x", { x: 1 }]) red.room.send("shoot", junk);
  red.shootAt({ x: 9.5, y: 0.5 });
  red.shootAt({ x: 9.5, y: 0.5 });
  await eventually(() => expect(blue.hero.data.health).toBe(75));
  await eventually(() => expect(red.shots).toEqual([red.hero.id]));
  expect(blue.shots).toEqual([]);

  blue.page.hide();
  blue.room.reconnection.enabled = false;
  await blue.room.leave(false);
  const reloaded = await enter(loadPage(blue.page.localStorage, blue.page.sessionStorage));
  expect(reloaded.room.sessionId).toBe(blue.room.sessionId);
  expect(reloaded.hero).toMatchObject({ id: blue.hero.id, data: { health: 75 } });
  const secondTab = await enter(loadPage(blue.page.localStorage));
  expect([secondTab.hero.id, secondTab.nav.team]).toEqual([blue.hero.id, "blue"]);

  await eventually(() => {
    red.shootAt({ x: 9.5, y: 0.5 });
    expect(reloaded.hero).toMatchObject({ x: 18.5, data: { health: 100 } });
  });
  expect(await typeErrors(cwd)).toBe("");
});

test("with `persist` and the loop of docs/saves.md, a player is back after a restart and after a crash", async () => {
  const arena = edited(
    ARENA,
    ["FilteredNavState,", "fileStore, $&"],
    ["historyMs", `persist: { store: fileStore("saves"), key: (room) => room.roomName }, $&`],
  );
  const { cwd, start } = roomProject("Arena", { ...FILES, "arena.ts": arena });
  const first = await start();
  const { port } = new URL(first.url);
  const { stayJoined } = await import(`${cwd}/stay.ts`);
  const games = [];
  loadPage();
  const staying = stayJoined(first.url, (game) => {
    draw(game);
    games.push(game);
  });
  await eventually(() => expect(games).toHaveLength(1));
  await games[0].walkTo({ x: 4.5, y: 3.5 });
  const kept = { id: games[0].hero.id, x: expect.closeTo(4.5, 0), team: "red" };

  expect(await first.stop("SIGTERM")).toBe(0);
  const second = await start(port);
  await eventually(() => expect(games[1]?.hero).toMatchObject(kept));
  expect([games[0].nav.status, games[1].nav.team]).toEqual(["closed", "red"]);

  await second.stop("SIGKILL");
  await start(port);
  await eventually(() => expect(games[2]?.hero).toMatchObject(kept));
  await Promise.all([games[2].room.leave(), staying]);
});
