import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CloseCode, matchMaker, setDevMode } from "@colyseus/core";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Grid, World } from "../../server/index.js";
import { fileStore, NavigationPlugin } from "../../server/room/index.js";
import { decodeRoom, encodeRoom } from "../../server/room/persist/room-file.js";
import { filesIn, newFolder } from "../support/scratch.js";
import { create, define, hostRoom, hostRoomClass, join, joinOrCreate, until, useServer } from "./harness.js";

useServer();

let folder: string;
let errors: string[];
beforeEach(() => {
  folder = newFolder();
  errors = [];
  for (const level of ["error", "warn"] as const) vi.spyOn(console, level).mockImplementation(() => {});
});
afterEach(() => vi.restoreAllMocks());

const optionsWith = ({ persist = {}, ...options } = {}) => ({
  ownerOf: () => "ada",
  onError: (error) => errors.push(error.message),
  ...options,
  persist: { store: fileStore(folder), key: "zone", everyMs: 600_000, ...persist },
});
const open = (options?) => hostRoom(optionsWith(options));
const saved = () => decodeRoom(readFileSync(`${folder}/zone.room`));
const hasSave = (name = "zone.room") => name in filesIn(folder);

/** Opens the room, does something, and closes it. */
async function visit(options, play = (_room) => {}) {
  const room = await open(options);
  await play(room);
  await room.disconnect();
  return room;
}

/** A map file under a name of its own, as a process reads each only once. */
function levelFile(...rows: string[]) {
  const file = `${newFolder()}/level.txt`;
  writeFileSync(file, rows.join("\n"));
  return file;
}

test.each([
  [{ ownerOf: undefined }, "options.ownerOf: persist needs it"],
  [{ restore: () => undefined }, "options.persist: it cannot be given with restore"],
  [{ persist: { store: "saves" } }, "options.persist.store: expected what fileStore"],
  [{ persist: { key: 5 } }, "options.persist.key"],
  [{ persist: { everyMs: 0 } }, "options.persist.everyMs"],
])("the options %j are refused by name", (options, message) => {
  expect(() => new NavigationPlugin({ map: new Grid(4, 4), ...optionsWith(options) })).toThrow(message);
});

describe("saving", () => {
  test("a room that ends comes back with its extra, and its units on their way", async () => {
    const first = await visit({ persist: { extra: () => ({ gold: 7 }) } }, async (room) => {
      const player = await join(room);
      const unit = room.world.spawn({ x: 2.5, y: 2.5, owner: "ada" });
      await player.send("nav:move", { units: [unit], x: 9.5, y: 2.5 });
      await room.tick();
    });
    await visit({});
    const second = await open();
    expect([first.plugins.nav.restored, second.plugins.nav.restored]).toEqual([
      undefined,
      { extra: { gold: 7 } },
    ]);
    await second.tickUntil(() => second.world.unit(1).x === 9.5);
    expect(errors).toEqual([]);
  });

  test("extra is of the world's own moment, and is not read before onCreate ends", async () => {
    let room;
    const extra = () => room.ledger;
    class Game extends hostRoomClass(
      optionsWith({ persist: { everyMs: 1, extra, key: (each) => each.zone } }),
    ) {
      zone = "zone";
      async onCreate() {
        room = this;
        await sleep(30);
        super.onCreate();
        this.ledger = { units: 0 };
      }
    }
    await create(define(Game));
    const counts = new Set();
    while (counts.size < 5) {
      room.ledger.units = room.world.spawn({ x: 20, y: 20, collides: false });
      await sleep(1);
      const file = await fileStore(folder).read("zone", "latest");
      if (!file) continue;
      const { extra, world } = decodeRoom(file);
      expect(extra).toEqual({ units: World.restore(world).unitCount });
      counts.add(extra.units);
    }
    expect(errors).toEqual([]);
  });

  test.each([
    ["throws", () => JSON.parse("{"), "JSON"],
    ["is not JSON", () => 1n, "BigInt"],
    ["is async", async () => 1, "cannot be async"],
  ])("if extra %s, the last save stays and the game hears of it once", async (_, extra, reason) => {
    await visit({});
    const files = filesIn(folder);
    await visit({ persist: { everyMs: 5, extra } }, () => sleep(40));
    expect([filesIn(folder), errors]).toEqual([files, [expect.stringContaining(reason)]]);
    await open();
  });

  test("a last save that is refused is tried again, and the next room waits for it", async () => {
    const first = await open();
    first.world.spawn({ x: 2, y: 2 });
    mkdirSync(`${folder}/zone.room.tmp`);
    void first.disconnect();
    const second = open();
    await until(() => errors.length);
    rmdirSync(`${folder}/zone.room.tmp`);
    expect((await second).world.unitCount).toBe(1);
  });

  test("onDispose neither spoils the last save nor is kept from removing it", async () => {
    const options = optionsWith();
    const endWith = async (onDispose) => {
      const Game = hostRoomClass(options);
      Game.prototype.onDispose = onDispose;
      const room = await create(define(Game));
      room.world.spawn({ x: 2, y: 2 });
      await room.disconnect();
    };
    await endWith(function () {
      this.world.despawn(1);
    });
    expect(World.restore(saved().world).unitCount).toBe(1);
    await endWith(() => options.persist.store.remove("zone"));
    expect(filesIn(folder)).toEqual({});
  });

  test.each([
    [
      "the plugin's",
      (room) => vi.spyOn(room.world, "step").mockImplementation(() => JSON.parse("{")) && room.tick(),
    ],
    ["the room's own", (room) => room.disconnect(CloseCode.WITH_ERROR)],
    ["an exception in its loop", (room) => room.setFixedTimestep(() => JSON.parse("{"), 100)],
    ["an exception in a timer", (room) => room.clock.setTimeout(() => JSON.parse("{"), 0)],
  ])("a room that is closed by a fault, %s, does not save", async (kind, fail) => {
    await visit({});
    const files = filesIn(folder);
    class Game extends hostRoomClass(optionsWith()) {
      async onUncaughtException() {
        if (kind.includes("loop")) await sleep(1);
        this.disconnect();
      }
    }
    const room = await create(define(Game));
    room.world.spawn({ x: 2, y: 2 });
    await fail(room);
    expect([(await open()).world.unitCount, filesIn(folder)]).toEqual([0, files]);
  });

  test("a room whose onCreate throws writes nothing, and frees its key", async () => {
    class Game extends hostRoomClass(optionsWith({ persist: { everyMs: 1 } })) {
      onCreate() {
        throw new Error("no database");
      }
    }
    await expect(create(define(Game))).rejects.toThrow("no database");
    expect((await open()).plugins.nav.restored).toBeUndefined();
  });

  test("a room that finds a newer save than its own closes, and leaves that alone", async () => {
    const room = await open({ persist: { everyMs: 50 } });
    const player = await join(room);
    await until(() => hasSave());
    const newer = await encodeRoom(
      { ...saved(), world: undefined, extra: "newer" },
      async () => saved().world,
    );
    writeFileSync(`${folder}/zone.room`, newer);
    await until(() => player.closeCode);
    expect([saved().extra, errors]).toEqual(["newer", [expect.stringContaining("by another process")]]);
  });
});

describe("opening", () => {
  async function twoSaves() {
    for (const extra of ["older", "newer"]) await visit({ persist: { extra: () => extra } });
    return `${folder}/zone.room`;
  }
  async function expectRefused(options, reason) {
    const files = filesIn(folder);
    await expect(joinOrCreate(define(hostRoomClass(optionsWith(options))))).rejects.toThrow(reason);
    expect(filesIn(folder)).toEqual(files);
  }

  test.each([
    ["cut short", async (file) => file.subarray(0, 99)],
    ["empty", async () => Buffer.alloc(0)],
    ["spoiled inside", () => encodeRoom({ owners: [], steered: [] }, async () => saved().world.with(99, 7))],
  ])("a save that is %s falls back to the previous one, and is kept aside", async (_, spoil) => {
    const file = await twoSaves();
    const damaged = await spoil(readFileSync(file));
    const previous = readFileSync(`${file}.previous`);
    writeFileSync(file, damaged);
    expect((await visit({})).plugins.nav.restored).toEqual({ extra: "older" });
    expect(Object.values(filesIn(folder))).toEqual([expect.anything(), damaged, previous]);
  });

  test("if both are damaged, or the latest is of a newer format, the client is told so", async () => {
    const file = await twoSaves();
    const { world } = saved();
    writeFileSync(file, await encodeRoom({ owners: [], steered: [] }, async () => world.with(8, 2)));
    await expectRefused({}, /"zone" cannot be opened: .*newer format/);
    for (const each of [file, `${file}.previous`]) writeFileSync(each, "?");
    await expectRefused({}, /"zone" cannot be opened: it is damaged/);
  });

  test("a store that cannot be reached is named, without its path", async () => {
    writeFileSync(`${folder}/file`, "");
    const store = fileStore(`${folder}/file/saves`);
    await expectRefused({ persist: { store } }, /cannot be opened: the store cannot be reached \(ENOTDIR\)$/);
  });

  test("a damaged `restore` gives its client the reason", async () => {
    const restore = new World(new Grid(4, 4)).save().with(40, 1);
    await expect(joinOrCreate(define(hostRoomClass({ restore })))).rejects.toThrow("the save is damaged");
  });

  test("what `world.save()` gave opens from the store's folder", async () => {
    writeFileSync(`${folder}/zone.room`, readFileSync(new URL("../saves/fixtures/v1.save", import.meta.url)));
    const { options } = World.restore(readFileSync(`${folder}/zone.room`));
    expect((await open(options)).world.unitCount).toBeGreaterThan(10);
  });

  test("a folder that ignores letter case does not give one key another's world", async () => {
    await visit({});
    writeFileSync(`${folder}/Zone.room`, readFileSync(`${folder}/zone.room`));
    await expectRefused({ persist: { key: "Zone" } }, 'does not tell it from the key "zone"');
  });

  test("a patched map file applies, and the save from before is kept aside once", async () => {
    await visit({ map: levelFile("....", "....") }, ({ world }) =>
      world.grid.edit({ x: 0, y: 0, blocked: true }),
    );
    const before = readFileSync(`${folder}/zone.room`);
    const map = levelFile("...#.", ".....");
    for (const _ of [1, 2, 3]) {
      const { grid } = (await visit({ map })).world;
      expect([grid.width, grid.isBlocked(0, 0), grid.isBlocked(3, 0)]).toEqual([5, true, true]);
    }
    expect(Object.entries(filesIn(folder)).filter(([name]) => name.includes("before-patch"))).toEqual([
      [expect.anything(), before],
    ]);
  });

  test("a Grid serves only a new world", async () => {
    await visit({ map: new Grid(5, 5) });
    expect((await open({ map: new Grid(9, 9) })).world.grid.width).toBe(5);
  });

  test("the room's rules apply, and those that the save cannot take are refused by name", async () => {
    const classes = { boat: {} };
    await visit({ map: levelFile("#....", "....."), classes }, ({ world }) => {
      for (const x of [3.5, 4.5]) world.spawn({ x, y: 1.5, movementClass: "boat" });
    });
    await expectRefused({ classes, tileLocked: true }, "tileLocked");
    await expectRefused({ classes, tickMs: 100 }, "tickMs");
    await expectRefused({}, 'movementClass "boat"');
    await expectRefused({ classes, map: levelFile("#...", "....") }, "too small for unit 2");

    const rules = {
      classes: { ...classes, cart: {} },
      maxUnits: 1,
      transparent: ["ground"],
      opaque: ["bush"],
    };
    await visit(rules);
    const { world } = await open(rules);
    expect([world.unitCount, world.sightClear({ x: 0, y: 0 }, { x: 3, y: 0 })]).toEqual([2, true]);
    world.grid.edit({ x: 1, y: 0, terrain: "bush" });
    expect(world.sightClear({ x: 0, y: 0 }, { x: 3, y: 0 })).toBe(false);
    expect(() => world.spawn({ x: 1, y: 1, movementClass: "cart" })).toThrow("at most 1 units");
  });

  test("history is kept through a restart, for as long as the room now asks", async () => {
    await visit({}, ({ world }) => world.steer(world.spawn({ x: 0.5, y: 1.5 }), { x: 1, y: 0 }));
    const earliestX = ({ world }) => world.cast({ x: 0, y: 1.5 }, { x: 39, y: 1.5 }, { at: 0 }).point.x + 0.4;
    await visit({ historyMs: 500 }, ({ world }) => {
      for (let tick = 0; tick < 20; tick++) world.step();
      expect(earliestX({ world })).toBeCloseTo(3);
    });
    await visit({ historyMs: 200 }, (room) => expect(earliestX(room)).toBeCloseTo(4.5));
    await visit({}, (room) => expect(() => earliestX(room)).toThrow("historyMs"));
  });
});

describe("owners", () => {
  /** Ada is connected, and has a unit on patrol. */
  async function patrolling(room) {
    const player = await join(room);
    room.world.patrol([room.world.spawn({ x: 2.5, y: 2.5, owner: "ada" })], [{ x: 30.5, y: 2.5 }]);
    return player;
  }

  test("by default one who leaves is stopped, and one who was cut off is not", async () => {
    await visit({}, patrolling);
    const room = await open({ persist: { graceMs: 0 } });
    await sleep(60);
    expect(room.world.unit(1).activity).toBe("patrol");
    await (await join(room)).room.leave();
    await until(() => room.world.unit(1).activity === "idle");
  });

  test("whenOwnerLeaves waits for one who was connected at the save, through further restarts", async () => {
    const left = [];
    const whenOwnerLeaves = (...args) => left.push(args);
    await visit({ whenOwnerLeaves }, async (room) => {
      await patrolling(room);
      room.world.spawn({ x: 9, y: 9, owner: "monsters" });
    });
    await visit({ whenOwnerLeaves });
    await visit({ whenOwnerLeaves, persist: { graceMs: 300 } }, (room) => join(room).then(() => sleep(400)));
    expect(left).toEqual([]);
    await visit({ whenOwnerLeaves, persist: { graceMs: 20 } }, () => until(() => left.length));
    await visit({ whenOwnerLeaves, persist: { graceMs: 0 } }, () => sleep(60));
    expect(left).toEqual([["ada", [1]]]);
  });

  test("an army that was being despawned at the save goes after it", async () => {
    const options = { whenOwnerLeaves: "despawn", persist: { graceMs: 0 } };
    await visit(options, async (room) => {
      const player = await join(room);
      for (let count = 0; count < 1200; count++)
        room.world.spawn({ x: 2, y: 2, owner: "ada", collides: false });
      await player.room.leave();
      await until(() => room.world.unitCount === 200);
    });
    const { world } = await open(options);
    await until(() => world.unitCount === 0);
  });

  test("a hero whose key was down at the save does not walk on by itself, but the room's own steering does", async () => {
    await visit({}, async (room) => {
      const player = await join(room);
      const [hero, cart] = [2.5, 9.5].map((y) => room.world.spawn({ x: 2.5, y, owner: "ada" }));
      room.world.steer(cart, { x: 1, y: 0 });
      await player.send("nav:steer", { unit: hero, x: 1, y: 0, input: 1 });
      await room.tick();
    });
    const room = await open();
    for (let tick = 0; tick < 4; tick++) await room.tick();
    expect([1, 2].map((id) => room.world.unit(id).x)).toEqual([2.75, 3.75]);
  });
});

test("in devMode a restart goes on from the store, so a patched level applies", async () => {
  setDevMode(true);
  onTestFinished(() => setDevMode(false));
  const options = optionsWith({ map: levelFile("....") });
  const name = define(hostRoomClass(options));
  const old = await create(name);
  old.world.spawn({ x: 0.5, y: 0.5 });
  matchMaker.defineRoomType(name, hostRoomClass({ ...options, map: levelFile("...#") }));
  await matchMaker.hotReload();
  const { world, state } = matchMaker.getLocalRoomById(old.roomId);
  expect([world.grid.isBlocked(3, 0), state.nav.units.size]).toEqual([true, 1]);
});
