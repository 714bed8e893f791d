import { describe, expect, test } from "vitest";
import { World } from "../../server/index.js";
import { ManualPool } from "../support/manual-pool.js";
import { all, between, openWorld, scene } from "../support/scene.js";
import { crossingsUntil, rectOf, TURNS, turnedScene } from "./variations.js";

const built = { id: expect.any(Number) };
const refused = (reason: string) => ({ reason: expect.stringContaining(reason) });

describe("place", () => {
  test.each([
    [{ x: -1, y: 0, width: 2, height: 1 }, "on the map"],
    [{ x: 4, y: 1, width: 1, height: 3 }, "on the map"],
    [{ x: 2, y: 0, width: 2, height: 1 }, "not open"],
    [{ x: 0, y: 0, width: 2, height: 2 }, "a unit"],
  ])("refuses %o, and changes nothing", (rect, reason) => {
    const { world } = scene("u..#. / ..... / .....", { u: {} });
    const before = world.hash();
    expect(world.place(rect)).toEqual(refused(reason));
    expect(world.hash()).toBe(before);
  });

  test("minds a unit's whole disc, but not a flyer", () => {
    const { world } = openWorld(9, 9);
    world.spawn({ x: 2.7, y: 2.5 });
    world.spawn({ x: 6.5, y: 6.5, flies: true });
    expect(world.place({ x: 3, y: 2 })).toEqual(refused("a unit"));
    expect(world.place({ x: 1, y: 2 })).toEqual(built);
    expect(world.place({ x: 6, y: 6 })).toEqual(built);
  });

  test("and demolish give back the ground as it was, once", () => {
    const { world, grid } = openWorld(6, 4);
    grid.edit({ x: 1, y: 1, width: 2, terrain: "road", penalty: 7 });
    const cells = () => [grid.blocked, grid.penalty, grid.terrain].map((plane) => [...plane]);
    const before = cells();
    const { id } = world.place({ x: 2, y: 0, width: 2, height: 3 }, { team: "red" });
    expect(world.structures()).toEqual([{ id, x: 2, y: 0, width: 2, height: 3, team: "red", gate: false }]);
    expect(world.place({ x: 3, y: 2 })).toEqual(refused("not open"));
    expect([world.demolish(id), world.demolish(id)]).toEqual([true, false]);
    expect(cells()).toEqual(before);
    expect(world.place({ x: 2, y: 0 }).id).toBeGreaterThan(id);
  });

  test("an edit changes the ground under a structure, which stands until it is demolished", () => {
    const { watched, world, grid, ids, at } = scene("..#.. / e...G / ..#..", { e: { team: "blue" } });
    const { id } = world.place({ x: 2, y: 1 }, { gate: true, team: "red" });
    grid.edit({ x: 0, y: 1, width: 5, blocked: false, terrain: "road" });
    world.move(ids.e, at.G[0]);
    expect(watched.runUntilOutcomes(1)).toEqual(["partial"]);
    const walled = World.restore(world.save());
    world.demolish(id);
    expect([grid.isBlocked(2, 1), grid.terrainAt(2, 1)]).toEqual([false, "road"]);
    walled.grid.edit({ x: 2, y: 1, blocked: true });
    walled.demolish(id);
    expect(walled.grid.isBlocked(2, 1)).toBe(true);
  });

  test("with displace, it sets units beside it at once, and covers walls but no other structure", () => {
    const { watched, world, grid, ids } = scene("....... / .uu#... / .uu.... / .......", { u: {} });
    const site = { x: 1, y: 1, width: 3, height: 2 };
    expect(world.place(site)).toEqual(refused("not open"));
    const { id } = world.place(site, { displace: true });
    expect(world.overlap({ x: 1.01, y: 1.01, width: 2.98, height: 1.98 })).toEqual([]);
    expect(world.place({ x: 3, y: 2, width: 2 }, { displace: true })).toEqual(refused("a structure"));
    for (const unit of ids.u) watched.excused.add(unit);
    watched.run(5);
    world.demolish(id);
    expect([grid.isBlocked(2, 1), grid.isBlocked(3, 1)]).toEqual([false, true]);
  });

  test("a gate that is built onto a wall opens a way for its team alone, until it goes", () => {
    const { watched, world, ids, at } = scene("r.#.G / b.#..", { r: { team: "red" }, b: { team: "blue" } });
    world.place({ x: 0, y: 0 }, { gate: true, team: "red", displace: true });
    world.move([...ids.r, ...ids.b], at.G[0]);
    watched.step();
    const { id } = world.place({ x: 2, y: 0 }, { gate: true, team: "red", displace: true });
    watched.runUntilOutcomes(2);
    expect([world.unit(ids.r[0]).x > 3, world.unit(ids.b[0]).x > 3]).toEqual([true, false]);
    world.move(ids.r, at.b[0], { partial: false });
    watched.step();
    world.demolish(id);
    expect(watched.runUntilOutcomes(3)[2]).toBe("unreachable");
  });

  test.each([
    [null, {}, "rect.x"],
    [{ x: 1, y: 1, width: 0 }, {}, "width"],
    [{ x: 1, y: 1, height: 1.5 }, {}, "height"],
    [{ x: 1, y: 1 }, { gate: true }, "a gate needs a team"],
    [{ x: 1, y: 1 }, { team: 3 }, "team"],
    [{ x: 1, y: 1 }, { keepConnected: [{ x: 1 }] }, "keepConnected[0].y"],
  ])("throws for %o with %o", (rect, options, message) => {
    const { world } = openWorld(4, 4);
    expect(() => world.place(rect, options)).toThrow(message);
    expect(world.structures()).toEqual([]);
  });
});

describe("keepConnected", () => {
  const DOORS = "A...#...... / ....d...... / ....#..BB.. / ....e..BB.. / ....#......";

  test.each(TURNS)("keeps the last door to a point inside a building, in turn %i", (turn) => {
    const { world, grid, at } = turnedScene(turn, DOORS);
    if (turn % 2) world.place(rectOf(at.B));
    else grid.edit({ ...rectOf(at.B), blocked: true });
    const keepConnected = [at.A[0], at.B[0]];
    expect(world.place(at.d[0], { keepConnected })).toEqual(built);
    expect(world.place(at.e[0], { keepConnected })).toEqual(refused("block the way"));
    expect(world.tryPlace(at.e[0], { keepConnected })).toBe(false);
    expect(world.place(at.A[0], { keepConnected })).toEqual(refused("block the way"));
  });

  test.each(["a structure", "a wall"])("does not let towers ring a base that is %s", (kind) => {
    const { world, grid, at } = scene("A...... / ...t... / ..tBt.. / ...t... / .......");
    if (kind === "a structure") world.place(at.B[0]);
    else grid.edit({ ...at.B[0], blocked: true });
    const results = at.t.map((site) => world.place(site, { keepConnected: [at.A[0], at.B[0]] }));
    expect(results).toEqual([built, built, built, refused("block the way")]);
  });

  test("does not take the far side of a wall for a side of the structure that leans on it", () => {
    const { world, at } = scene("A..#B. / ...#.. / ...d..");
    world.place(at.B[0]);
    expect(world.place(at.d[0], { keepConnected: [at.A[0], at.B[0]] })).toEqual(refused("block the way"));
  });

  test("counts links, each in its own direction", () => {
    const { world, grid, at } = scene("A.a#b.B / ...d...");
    const keepConnected = [at.A[0], at.B[0]];
    grid.link(at.a[0], at.b[0], { oneWay: true });
    expect(world.place(at.d[0], { keepConnected })).toEqual(refused("block the way"));
    grid.link(at.b[0], at.a[0], { oneWay: true });
    expect(world.place(at.d[0], { keepConnected })).toEqual(built);
    expect(world.place(at.b[0], { keepConnected })).toEqual(refused("block the way"));
  });

  test("keeps a way through a gate, also while its team has no unit", () => {
    const { world, at } = scene("A.g.d.B");
    world.place(at.g[0], { gate: true, team: "red" });
    expect(world.place(at.d[0], { keepConnected: [at.A[0], at.B[0]] })).toEqual(refused("block the way"));
  });

  test("does not mind points that were apart already", () => {
    const { world, at } = scene("A.d.#.B");
    expect(world.place(at.d[0], { keepConnected: [at.A[0], at.B[0]] })).toEqual(built);
  });
});

describe("a gate", () => {
  const WALL = "r...#..... / b...g...G. / n...g..... / ....#.....";
  const kinds = { r: { team: "red" }, b: { team: "blue" }, n: {} };
  function gated(turn = 0, options = {}, units: object = kinds) {
    const stage = turnedScene(turn, WALL, units, options);
    return { ...stage, gate: stage.world.place(rectOf(stage.at.g), { gate: true, team: "red" }).id };
  }

  test.each(TURNS)("lets its team through, and no other until it is demolished, in turn %i", (turn) => {
    const { watched, world, at, ids, gate } = gated(turn, {
      directions: turn % 3 ? 8 : 4,
      tileLocked: turn > 5,
    });
    world.move(world.unitIds(), at.G[0], { partial: false });
    expect(watched.runUntilOutcomes(3)).toEqual(["unreachable", "unreachable", "arrived"]);
    expect(watched.outcomes[2].unit).toBe(ids.r[0]);
    world.demolish(gate);
    world.move([...ids.b, ...ids.n], at.G[0], { range: 2.5 });
    expect(watched.runUntilOutcomes(5).slice(3)).toEqual(all(2, "arrived"));
  });

  test("serves every size and class of its team, with a pool", () => {
    const pool = new ManualPool();
    const { watched, world, at } = gated(0, { pool, classes: { cart: {} } }, {});
    for (const options of [{ radius: 0.9 }, { movementClass: "cart" }])
      world.move([watched.spawn({ ...at.b[0], team: "red", ...options })], at.G[0], { range: 2 });
    crossingsUntil(watched, () => pool.deliverAll() ?? watched.outcomes.length === 2);
    expect(watched.runUntilOutcomes(2, 0)).toEqual(all(2, "arrived"));
  });

  test("that is built across a walk stops the others alone", () => {
    const { watched, world, at, ids } = scene(WALL, kinds);
    for (const id of [...ids.r, ...ids.b]) world.move([id], at.G[0]);
    watched.run(3);
    expect(world.place(rectOf(at.g), { gate: true, team: "red" })).toEqual(built);
    watched.runUntilOutcomes(2);
    expect(watched.outcomes.toSorted((a, b) => a.order - b.order)).toMatchObject([
      { unit: ids.r[0], outcome: "arrived" },
      { unit: ids.b[0], outcome: "partial" },
    ]);
    expect(world.unit(ids.b[0]).x).toBeLessThan(4);
  });

  test("that is replaced by another team's, or by a building, shuts out its old one", () => {
    for (const options of [{ gate: true, team: "blue" }, { team: "red" }]) {
      const { watched, world, at, ids, gate } = gated(0, {}, { r: kinds.r });
      world.move(ids.r, at.G[0]);
      watched.run(3);
      world.demolish(gate);
      world.place(rectOf(at.g), options);
      expect(watched.runUntilOutcomes(1)).toEqual(["partial"]);
    }
  });

  test("opens to a unit that joins its team, and puts out one that leaves it", () => {
    const { watched, world, at, ids } = gated(0, {}, { b: kinds.b });
    const [id] = ids.b;
    world.move([id], at.g[0]);
    watched.run(3);
    world.setUnit(id, { team: "red" });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    world.setUnit(id, { team: "blue" });
    watched.excused.add(id);
    watched.run(5);
    expect(Math.abs(world.unit(id).x - 4.5)).toBeGreaterThan(0.89);
  });

  test("opens to a follower that had given up, once it joins the team", () => {
    const { watched, world, ids } = gated(0, {}, { b: kinds.b, G: {} });
    world.follow(ids.b, ids.G[0]);
    watched.run(100);
    world.setUnit(ids.b[0], { team: "red" });
    watched.run(60);
    expect(between(watched, ids.b[0], ids.G[0])).toBeLessThan(1.1);
  });

  test("is a wall to others that are steered or pushed, or shoved by a crowd", () => {
    const { watched, world, at, ids } = gated();
    world.steer(ids.b[0], { x: 1, y: 0 });
    world.push(ids.n[0], { x: 6, y: 0 }, { durationMs: 1000 });
    world.move(watched.spawnMany(6, { ...at.r[0], team: "red" }), at.G[0]);
    watched.run(200);
    for (const id of [...ids.b, ...ids.n]) expect(world.unit(id).x).toBeLessThan(3.61);
  });
});
