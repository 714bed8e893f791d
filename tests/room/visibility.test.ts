import { StateView, schema, t } from "@colyseus/schema";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { FilteredNavState } from "../../server/room/index.js";
import { seededRandom } from "../../shared/random.js";
import {
  create,
  define,
  fill,
  hostRoom,
  hostRoomClass,
  join,
  oneUnit,
  sorted,
  useServer,
  worstError,
} from "./harness.js";

useServer();
afterEach(() => vi.restoreAllMocks());

const westOf20 = { canSee: (_, unit) => unit.x < 20 };

describe("by the host's rule", () => {
  test("an opponent's connection carries the same bytes whether or not a hidden unit is ordered about", async () => {
    const overhear = async (isOrdered) => {
      const room = await hostRoom(westOf20);
      const [owner, opponent] = [await join(room), await join(room)];
      const unit = room.world.spawn({ x: 30.5, y: 2.5, owner: owner.id });
      opponent.frames = [];
      await opponent.send("nav:watch-routes", { units: [unit] });
      if (isOrdered) await owner.send("nav:move", { units: [unit], x: 33.5, y: 9.5 });
      for (let i = 0; i < 50; i++) await room.tick(owner, opponent);
      expect([owner.outcomes.length, opponent.seenIds]).toEqual([Number(isOrdered), []]);
      return Buffer.concat(opponent.frames).toString("hex");
    };
    expect(await overhear(true)).toBe(await overhear(false));
  });

  test("an idle unit that comes into view is in its place at once", async () => {
    let isDay = false;
    const { room, world, player } = await oneUnit({ canSee: () => isDay });
    const idler = world.spawn({ x: 30.25, y: 7.5, owner: "other" });
    for (const day of [false, true, false, true]) {
      isDay = day;
      await room.tick(player);
      expect(player.seenIds.includes(idler)).toBe(day);
      if (day) expect(player.position(idler)).toEqual({ x: 30.25, y: 7.5 });
    }
  });

  test("a unit that walks into view tells nothing of where it was", async () => {
    const { room, world, player } = await oneUnit(westOf20);
    const scout = world.spawn({ x: 35.5, y: 9.5, owner: "other" });
    world.move([scout], { x: 5.5, y: 9.5 });
    await room.tickUntil(() => player.seenIds.includes(scout), player);
    expect(player.nav.units.get(String(scout)).x).toBeLessThan(20);
  });

  test("a hidden unit cannot be followed, and a pursuit ends when its target is lost from sight", async () => {
    const { room, world, player, unit } = await oneUnit(westOf20);
    const [seen, hidden] = [18.5, 30.5].map((x) => world.spawn({ x, y: 2.5, owner: "other" }));
    for (const target of [hidden, 9999, seen])
      await player.send("nav:follow", { units: [unit], target, order: 1 });
    world.move([seen], { x: 35.5, y: 9.5 });
    await room.tickUntil(() => player.outcomes.length === 3, player);
    expect(player.outcomes.map(({ outcome, reason }) => reason ?? outcome)).toEqual([
      "no such target",
      "no such target",
      "the target is out of sight",
    ]);
    expect(world.unit(unit).x).toBeCloseTo(19.9, 0);
  });

  test("a rule that throws hides the unit, and the room plays on", async () => {
    const onError = vi.fn();
    const { room, world, player, unit } = await oneUnit({
      canSee: (_, { nothing }) => nothing.there,
      onError,
    });
    fill(world, 1000);
    await room.tick(player);
    expect(player.seenIds).toEqual([unit]);
    expect(onError).toHaveBeenCalledWith(expect.any(TypeError));
    expect(onError.mock.calls.length).toBeLessThan(200);
  });

  test("the host's own view, and what it shows, is kept", async () => {
    const Hand = schema({ card: t.string() });
    const State = schema({ nav: t.ref(FilteredNavState), hands: t.map(Hand).view() });
    const views = [];
    class Cards extends hostRoomClass(westOf20) {
      state = new State();
      onJoin(client) {
        this.state.hands.set(client.sessionId, new Hand({ card: "ace" }));
        client.view = new StateView();
        client.view.add(this.state.hands.get(client.sessionId));
        views.push(client.view);
      }
    }
    const { room, player, unit } = await oneUnit({}, Cards);
    await join(room);
    await room.tick(player);
    expect(room.clients[0].view).toBe(views[0]);
    expect([player.room.state.hands.toJSON(), player.seenIds]).toEqual([
      { [player.id]: { card: "ace" } },
      [unit],
    ]);
  });

  test("a host that clears its view on every tick loses no unit from it", async () => {
    class Rebuilding extends hostRoomClass({}, true) {
      onJoin(client) {
        client.view = new StateView(true);
      }
    }
    const { room, world, player, unit } = await oneUnit({}, Rebuilding);
    const idler = world.spawn({ x: 30.5, y: 7.5, owner: "other" });
    world.move([unit], { x: 5.5, y: 4.5 });
    for (let i = 0; i < 25; i++) {
      room.clients[0].view.clear();
      await room.tick(player);
      expect(player.seenIds).toEqual([unit, idler]);
      expect(worstError(player, world)).toBeLessThanOrEqual(0.1);
    }
  });

  test("a team that shares one view sees the units of all its members", async () => {
    const view = new StateView();
    class Team extends hostRoomClass({ canSee: () => false }) {
      onJoin(client) {
        client.view = view;
        this.world.spawn({ x: 5, y: 5, owner: client.sessionId });
      }
    }
    const room = await create(define(Team));
    const team = [await join(room), await join(room)];
    await room.tick(...team);
    for (const member of team) expect(member.seenIds).toEqual(sorted(room.world.unitIds()));
  });
});

describe("by viewport", () => {
  test("a client sees all until it gives a viewport, then what is near it and its own", async () => {
    const { room, world, player, unit } = await oneUnit({ filterByViewport: true });
    const [near, far] = [30.5, 10.5].map((x) => world.spawn({ x, y: 30.5, owner: "other" }));
    await room.tick(player);
    expect(player.seenIds).toEqual([unit, near, far]);
    await player.send("nav:viewport", { x: 28, y: 28, width: 8, height: 8 });
    await room.tick(player);
    expect(player.seenIds).toEqual([unit, near]);
  });

  test("through spawns, despawns, walks, pans and uneven patches, each client has just what it should", async () => {
    const complaints = [vi.spyOn(console, "warn"), vi.spyOn(console, "error")];
    const random = seededRandom(3);
    const place = () => ({ x: 64 * random(), y: 64 * random() });
    const room = await hostRoom({ map: new Grid(64, 64), filterByViewport: true });
    const { world } = room;
    const anyUnit = () => world.unitIds()[Math.floor(random() * world.unitCount)];
    fill(world, 80);
    const viewports = new Map();
    const pan = (player) => {
      viewports.set(player, { ...place(), width: 15, height: 15 });
      return player.send("nav:viewport", viewports.get(player));
    };
    for (let round = 0; round < 200; round++) {
      if (round % 50 === 0) await pan(await join(room));
      for (const player of viewports.keys()) if (random() < 0.1) await pan(player);
      for (let steps = Math.floor(3 * random()); steps >= 0; steps--) {
        world.move([anyUnit()], place());
        if (random() < 0.3) world.teleport(anyUnit(), place());
        if (random() < 0.3) world.despawn(anyUnit());
        if (random() < 0.3) world.spawn(place());
        if (steps > 0) room.plugins.nav.step();
      }
      await room.tick(...viewports.keys());
      for (const [player, { x, y }] of viewports) {
        const within = (reach) =>
          world.unitIds().filter((id) => {
            const unit = world.unit(id);
            return Math.max(Math.abs(unit.x - x - 7.5), Math.abs(unit.y - y - 7.5)) <= 7.5 + reach;
          });
        expect(player.seenIds).toEqual(expect.arrayContaining(within(2)));
        expect(within(7)).toEqual(expect.arrayContaining(player.seenIds));
        expect(worstError(player, world, player.seenIds)).toBeLessThanOrEqual(0.1);
      }
    }
    expect(complaints.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });
});

describe("with a rule that shows everything", () => {
  test("a client's walker finds its way round a long blockade", async () => {
    const { room, world, player, unit } = await oneUnit({ map: new Grid(80, 70), canSee: () => true });
    world.teleport(unit, { x: 10.5, y: 35.5 });
    world.hold(Array.from({ length: 65 }, (_, y) => world.spawn({ x: 20.5, y: 2.5 + y, owner: "other" })));
    await player.send("nav:move", { units: [unit], x: 30.5, y: 35.5 });
    for (let tick = 0; tick < 1200 && world.unit(unit).activity !== "idle"; tick++) await room.tick();
    expect(world.unit(unit)).toMatchObject({ x: 30.5, y: 35.5 });
  });

  test("a client cannot build on another's unit", async () => {
    const { room, world } = await oneUnit({ canSee: () => true });
    world.spawn({ x: 8.5, y: 5.5, owner: "other" });
    expect(room.plugins.nav.place(room.clients[0], { x: 8, y: 5 })).toEqual({
      reason: "a unit stands there",
    });
  });

  test("a chase goes on when its client is given a team", async () => {
    let team;
    const { room, world, player, unit } = await oneUnit({ canSee: () => true, teamOf: () => team });
    const prey = world.spawn({ x: 5.5, y: 2.5, owner: "other" });
    await player.send("nav:follow", { units: [unit], target: prey });
    team = "red";
    for (let tick = 0; tick < 40; tick++) await room.tick();
    expect(world.unit(unit).activity).toBe("follow");
  });
});
