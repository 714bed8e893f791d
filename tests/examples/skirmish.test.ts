import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { loadMap, World } from "gridmarch";
import { NavClient } from "gridmarch/client";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { playComputer } from "../../examples/skirmish/computer.js";
import { Match } from "../../examples/skirmish/match.js";
import { BASES, BUILDINGS, TRAINING } from "../../examples/skirmish/rules.js";
import { State } from "../../examples/skirmish/state.js";
import { PROJECT_ROOT, startListening } from "../support/server.js";

describe("the rules, without a clock or a socket", () => {
  async function newMatch({ isEmpty = false } = {}) {
    const legend = { T: { blocked: true }, R: { blocked: true } };
    const { grid } = await loadMap(join(PROJECT_ROOT, "examples/skirmish/field.txt"), { legend });
    const world = new World(grid);
    const state = new State();
    const news = [];
    const match = new Match(world, state, (team, text) => news.push(`${team}: ${text}`));
    if (isEmpty) for (const id of world.unitIds()) world.despawn(id);
    const run = (isDone, eachTick = () => {}) => {
      for (const limit = world.tick + 4000; !isDone() && world.tick < limit; match.step()) eachTick();
      expect(isDone()).toBeTruthy();
    };
    const wait = (seconds) => {
      const end = world.tick + 20 * seconds;
      run(() => world.tick === end);
    };
    /** A worker raises it for free, and is gone afterwards. */
    const raise = (team, kind, corner) => {
      const worker = match.enlist("worker", team, BASES[team].camp);
      state[team].gold += BUILDINGS[kind].gold;
      match.town.build(team, [worker], kind, corner);
      run(() => state[team].plans.size === 0);
      world.despawn(worker);
    };
    return { match, world, state, town: match.town, news, run, wait, raise };
  }

  test("an army breaks the gate, the guard and the hall, and then the match stands still", async () => {
    const { match, world, state, town, run, wait, raise } = await newMatch();
    raise("red", "gate", BASES.red.exit);
    raise("blue", "barracks", { x: 7, y: 17 });
    const fighters = Array.from({ length: 16 }, (_, index) =>
      match.enlist(index < 10 ? "soldier" : "archer", "blue", BASES.blue.camp),
    );
    match.army.attackMove(fighters, { x: 33, y: 11 }, "box");
    run(() => state.winner);
    expect([state.winner, state.ending]).toEqual(["blue", "The red hall has fallen."]);
    expect(town.sitesOf("gate", "red")).toEqual([]);

    const scene = () => [state.toJSON(), world.unitIds().map((id) => [world.unit(id).x, world.unit(id).y])];
    const atTheEnd = scene();
    wait(7);
    match.lose("blue", "Too late.");
    expect(scene()).toEqual(atTheEnd);
  });

  test.each([
    ["blue", "red"],
    ["red", "blue"],
  ])("the computer mines, builds and wins as %s against an idle %s", async (team, idle) => {
    const { match, state, town, world, run, raise } = await newMatch();
    raise(idle, "gate", BASES[idle].exit);
    world.stop(world.unitIds(team));
    run(
      () => state.winner,
      () => playComputer(match, team),
    );
    expect(state.winner).toBe(team);
    expect([town.sitesOf("barracks", team).length, town.sitesOf("gate", team).length]).toEqual([1, 1]);
  });

  test.each([
    ["in its exit", "blue", { x: 10, y: 10 }, []],
    ["just inside its exit", "blue", { x: 9, y: 10 }, ["red"]],
    ["just outside its own gate", "blue", { x: 12, y: 10 }, ["blue", "red"]],
    ["just outside the enemy's gate", "red", { x: 12, y: 10 }, ["blue", "red"]],
    ["just inside the red gate", "red", { x: 29, y: 10 }, ["red"]],
  ])("a barracks may not plug a base %s", async (_, team, corner, gated) => {
    const { state, town, news, raise } = await newMatch({ isEmpty: true });
    for (const side of gated) raise(side, "gate", BASES[side].exit);
    state[team].gold = 0;
    raise(team, "barracks", corner);
    expect(news).toEqual([`${team}: No barracks: it would block the way. You have your 80 gold back.`]);
    expect(state[team].gold).toBe(80);

    raise(team, "barracks", { ...corner, x: corner.x === 10 ? 9 : corner.x, y: 11 });
    expect(town.sitesOf("barracks", team)).toHaveLength(1);
  });

  test("one worker takes build orders in turn, and then goes back to the mine", async () => {
    const { match, state, town, news, run } = await newMatch({ isEmpty: true });
    const worker = match.enlist("worker", "blue", { x: 6, y: 7 });
    town.build("blue", [worker], "gate", BASES.blue.exit);
    town.build("blue", [worker], "gate", BASES.blue.exit);
    town.build("blue", [worker], "barracks", { x: 7, y: 17 });
    town.build("blue", [worker], "barracks", { x: 7, y: 3 });
    town.build("blue", [], "gate", { x: 7, y: 3 });
    run(() => state.blue.gold > 0);
    expect([town.sitesOf("gate", "blue").length, town.sitesOf("barracks", "blue").length]).toEqual([1, 1]);
    expect(news).toEqual([
      "blue: No gate: a building is planned there already.",
      "blue: No barracks: it costs 80 gold, and you had 0.",
      "blue: No gate: you have no worker left.",
    ]);
  });

  test("workers share build orders, and gold comes back for each building that is not raised", async () => {
    const { match, world, state, town, news, run } = await newMatch({ isEmpty: true });
    const workers = [1, 2, 3].map(() => match.enlist("worker", "blue", { x: 6, y: 7 }));
    state.blue.gold = 150;
    for (const x of [15, 17, -100, 19, 21]) town.build("blue", workers, "gate", { x, y: 11 });
    expect([...state.blue.plans.values()].map(({ worker }) => workers.indexOf(worker))).toEqual([
      0, 1, 2, 0, 1,
    ]);
    world.despawn(workers[0]);
    world.move([workers[1]], { x: 6, y: 18 });
    run(() => state.blue.plans.size === 0);
    expect([state.blue.gold, town.sitesOf("gate", "blue")]).toEqual([150, []]);
    expect(news.filter((text) => text.includes("called away or killed"))).toHaveLength(4);
    expect(news[4]).toContain("there is no way there");
  });

  test("a barracks draws a wage for each fighter, and stops without gold or at the limit", async () => {
    const { world, state, wait, raise } = await newMatch({ isEmpty: true });
    raise("blue", "barracks", { x: 7, y: 17 });
    state.blue.gold = 2 * TRAINING.wage + 1;
    wait(3 * TRAINING.seconds);
    expect([state.blue.gold, world.unitIds("blue").length]).toEqual([1, 2]);
    while (world.unitCount < TRAINING.maxUnits - 1)
      world.spawn({ x: 6, y: 6, owner: "blue", data: { kind: "worker" } });
    state.blue.gold = 100;
    wait(2 * TRAINING.seconds);
    expect([state.blue.gold, world.unitCount]).toEqual([100 - TRAINING.wage, TRAINING.maxUnits]);
  });

  test("an archer shoots a building in the open, and none through a wall", async () => {
    const { match, world, state, wait, raise } = await newMatch({ isEmpty: true });
    raise("red", "barracks", { x: 30, y: 3 });
    state.red.gold = 0;
    const barracks = [...state.buildings.values()].at(-1);
    const archer = match.enlist("archer", "blue", { x: 27, y: 4 });
    world.pause([archer]);
    wait(3);
    expect(barracks.health).toBe(BUILDINGS.barracks.health);
    world.teleport(archer, { x: 31, y: 8 });
    wait(3);
    expect(barracks.health).toBeLessThan(BUILDINGS.barracks.health);
  });

  test("an archer does not shoot a unit through the corner of a wall", async () => {
    const { match, world, wait } = await newMatch({ isEmpty: true });
    const archer = match.enlist("archer", "blue", { x: 9.7, y: 9.2 });
    const target = match.enlist("worker", "red", { x: 13.5, y: 11.2 });
    world.pause([archer, target]);
    expect(world.sightClear(world.unit(archer), world.unit(target))).toBe(true);
    wait(2);
    expect(world.unit(target).data.health).toBe(8);
    world.teleport(archer, { x: 9.7, y: 11 });
    wait(1);
    expect(world.unit(target).data.health).toBeLessThan(8);
  });
});

describe("players, over sockets", () => {
  let server;
  const players = [];
  const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

  async function enter(secret, joinRoom = (client) => client.joinOrCreate("game")) {
    const client = new Client(server.url);
    client.auth.token = secret;
    const room = await joinRoom(client);
    room.reconnection.enabled = false;
    const news = [];
    room.onMessage("news", (text) => news.push(text));
    const nav = new NavClient(room);
    await nav.ready;
    const ids = () => [...nav.units.keys()].sort();
    const player = { room, nav, news, ids, state: room.state, closeTab: () => room.leave(false) };
    players.push(player);
    return player;
  }

  beforeAll(async () => {
    const command = [process.execPath, "--import", "tsx", "examples/skirmish/play.ts"];
    server = await startListening(command, { cwd: PROJECT_ROOT, env: { ...process.env, PORT: "0" } });
  });
  // A match that is over takes nobody in, so the next test starts with none.
  afterEach(async () => {
    for (const { room, nav, state } of players.splice(0)) {
      if (nav.status === "closed") continue;
      room.send("give up");
      await until(() => expect(state.winner).toBeTruthy());
      await room.leave();
    }
  });
  afterAll(() => server.stop());

  test("the second takes red, a third gets another match, and the computer takes a side back", async () => {
    const ann = await enter("ann");
    expect([ann.nav.team, ann.state.commanders.get("red")]).toEqual(["blue", "computer"]);
    const bob = await enter("bob");
    const cat = await enter("cat");
    expect([bob.nav.team, bob.room.roomId]).toEqual(["red", ann.room.roomId]);
    expect([cat.nav.team, cat.room.roomId === ann.room.roomId]).toEqual(["blue", false]);
    await until(() => expect(ann.state.commanders.get("red")).toBe("player"));
    await expect(enter("dan", (client) => client.joinById(ann.room.roomId))).rejects.toThrow("are taken");
    await expect(enter(undefined)).rejects.toThrow("secret");

    const army = ann.ids();
    await ann.room.leave();
    await until(() => expect(bob.state.commanders.get("blue")).toBe("computer"));
    await until(() => expect(bob.nav.structures.filter(({ team }) => team === "blue")).toHaveLength(3));
    const back = await enter("ann");
    expect([back.nav.team, back.ids()]).toEqual(["blue", expect.arrayContaining(army)]);
  });

  test("a closed tab keeps its side from newcomers, and its player finds it among other matches", async () => {
    const ann = await enter("ann");
    const bob = await enter("bob");
    const army = bob.ids();
    await bob.closeTab();
    await until(() => expect(ann.state.commanders.get("red")).toBe("away"));
    expect((await enter("cat")).room.roomId).not.toBe(ann.room.roomId);
    const back = await enter("bob");
    expect([back.room.roomId, back.nav.team]).toEqual([ann.room.roomId, "red"]);
    expect(back.ids()).toEqual(expect.arrayContaining(army));
    await until(() => expect(ann.state.commanders.get("red")).toBe("player"));
  });

  test("a player neither commands nor learns of what is the other's", async () => {
    const ann = await enter("ann");
    const bob = await enter("bob");
    expect(ann.ids().filter((id) => bob.ids().includes(id))).toEqual([]);
    const places = () => {
      ann.nav.update();
      const fighters = [...ann.nav.units.values()].filter(({ data }) => data.kind !== "worker");
      return fighters.map(({ x }) => Math.round(x));
    };
    const before = places();

    for (const _ of [1, 2]) ann.room.send("build", { units: [], kind: "gate", x: 20, y: 12 });
    await until(() => expect([...ann.state.blue.plans.keys()]).toEqual(["20,12"]));
    const units = ann.ids();
    bob.room.send("attack", { units, x: 1, y: 14, formation: "box" });
    bob.room.send("gather", { units });
    const [{ outcome }] = await bob.nav.move(units, { x: 1, y: 14 });
    expect(outcome).toBe("rejected");
    expect([bob.state.toJSON().blue, ann.state.toJSON().red]).toEqual([{}, {}]);
    expect(bob.state.red.gold).toBeDefined();

    await until(() => expect(ann.nav.structures.some(({ x }) => x === 20)).toBe(true));
    expect(places()).toEqual(before);
    expect([ann.news, bob.news]).toEqual([["No gate: a building is planned there already."], []]);
  });

  test("a finished match takes no orders and no players, and keeps no place", async () => {
    const ann = await enter("ann");
    const bob = await enter("bob");
    bob.room.send("give up");
    await until(() =>
      expect([ann.state.winner, ann.state.ending]).toEqual(["blue", "The red side gave up."]),
    );
    ann.room.send("build", { units: [], kind: "gate", x: 11, y: 10 });
    await ann.nav.stop(ann.ids());
    expect(ann.state.blue.plans.size).toBe(0);

    await bob.closeTab();
    await expect(new Client(server.url).reconnect(bob.room.reconnectionToken)).rejects.toThrow("expired");
    const next = await enter("bob");
    expect([next.room.roomId === ann.room.roomId, next.state.winner]).toEqual([false, undefined]);
  });
});
