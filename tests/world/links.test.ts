import { describe, expect, test } from "vitest";
import { ManualPool } from "../support/manual-pool.js";
import { all, between, scene, secondsOf } from "../support/scene.js";
import { crossingsUntil, TURNS, turnedScene } from "./variations.js";

const TWO_ROOMS = "u....#..... / .....#..... / ..a..#..b.. / .....#..... / .....#....G";
const HALLS = Array.from({ length: 13 }, (_, y) =>
  y === 6 ? "..S......a..#.b......G...." : "............#.............",
).join("/");

function rooms(options = {}, worldOptions = {}, unit = {}, turn = 0) {
  const stage = turnedScene(turn, TWO_ROOMS, { u: unit }, worldOptions);
  const { grid, at, ids } = stage;
  return { ...stage, id: ids.u[0], goal: at.G[0], link: grid.link(at.a[0], at.b[0], options) };
}

function halls(options = {}, worldOptions = {}) {
  const stage = scene(HALLS, {}, worldOptions);
  stage.grid.link(stage.at.a[0], stage.at.b[0], options);
  return stage;
}

const untilOutcomes = (watched, count = 1, seconds = 30) =>
  crossingsUntil(watched, () => watched.outcomes.length >= count, seconds);

function enterLink({ watched, world, id, goal }) {
  world.move([id], goal);
  crossingsUntil(watched, () => world.plan(id).waiting === "in a link");
}

describe("a unit", () => {
  test.each(TURNS)("walks to a link, crosses once and goes on, in turn %i", (turn) => {
    const options = { directions: turn % 3 ? 8 : 4, tileLocked: turn > 5 };
    const { watched, world, id, goal, link } = rooms({}, options, {}, turn);
    world.move([id], goal);
    expect(untilOutcomes(watched)).toMatchObject([{ unit: id, link }]);
    expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
    expect(world.unit(id)).toMatchObject(goal);
    expect(world.crossed).toEqual([]);
    expect(secondsOf(watched)).toBeLessThan(2);
  });

  test.each([16, 50, 100])("takes a link's duration, with ticks of %i ms", (tickMs) => {
    const [quick, slow] = [0, 800].map((durationMs) => {
      const { watched, world, id, goal } = rooms({ durationMs }, { tickMs });
      world.move([id], goal);
      return untilOutcomes(watched)[0].tick * tickMs;
    });
    expect(slow - quick).toBe(800);
  });

  test("is not stuck in a link that takes a minute, and nor are those that wait for it", () => {
    const { watched, world, at } = halls({ durationMs: 60_000 }, { tickMs: 200 });
    world.move(watched.spawnMany(3, at.S[0]), at.G[0]);
    expect(watched.runUntilOutcomes(3, 60)).toEqual(all(3, "arrived"));
  });

  test("does not come back up a one-way link", () => {
    const { watched, world, id, goal, at } = rooms({ oneWay: true });
    world.move([id], goal);
    world.move([id], at.u[0], { queue: true, partial: false });
    expect(watched.runUntilOutcomes(2)).toEqual(["arrived", "unreachable"]);
  });

  test.each([
    [1, 1],
    [20, 0],
  ])("weighs a link of cost %i against the walk", (cost, crossings) => {
    const { watched, world, grid, at, ids } = scene("ua........bG", { u: {} });
    grid.link(at.a[0], at.b[0], { cost });
    world.move(ids.u, at.G[0]);
    expect(untilOutcomes(watched)).toHaveLength(crossings);
  });

  test("takes the right one of several in a cell, from where it stands, and one after another", () => {
    const { watched, world, grid, at, ids } = scene("u#a#b#G", { u: {} });
    const [, first, second] = ["ua", "ub", "Gb"].map(([from, to]) => grid.link(at[from][0], at[to][0]));
    world.move(ids.u, at.G[0]);
    expect(untilOutcomes(watched).map(({ link }) => link)).toEqual([first, second]);
    expect(world.unit(ids.u[0])).toMatchObject({ ...at.G[0], activity: "idle" });
  });

  test("takes only the links of its class, also after a change of class", () => {
    const classes = { climber: {}, cart: {} };
    const { watched, world, id, goal } = rooms({ classes: ["climber"] }, { classes });
    for (const [index, movementClass] of [null, "cart", "climber"].entries()) {
      world.setUnit(id, { movementClass });
      world.move([id], goal, { partial: false });
      watched.runUntilOutcomes(index + 1);
    }
    expect(watched.runUntilOutcomes(3)).toEqual(["unreachable", "unreachable", "arrived"]);
  });

  test.each([
    [0.9, "arrived"],
    [1.9, "unreachable"],
  ])("of radius %f needs room at both ends", (radius, outcome) => {
    const { watched, world, id, at } = rooms({}, {}, { radius });
    world.move([id], at.b[0], { partial: false, range: 1 });
    expect(watched.runUntilOutcomes(1)).toEqual([outcome]);
  });

  test("that flies has no use for one", () => {
    const { watched, world, id, goal } = rooms({ cost: 0 }, {}, { flies: true });
    world.move([id], goal);
    expect(untilOutcomes(watched)).toEqual([]);
    expect(world.unit(id)).toMatchObject(goal);
  });

  test("patrols and approaches through one", () => {
    const { watched, world, id, goal } = rooms();
    world.patrol([id], [goal]);
    expect(crossingsUntil(watched, () => false, 6).length).toBeGreaterThanOrEqual(4);
    world.approach([id], { x: 10, y: 0, width: 1, height: 1 });
    expect(watched.runUntilOutcomes(2)).toEqual(["superseded", "arrived"]);
    expect(world.unit(id).x).toBeGreaterThan(9);
  });
});

describe("an edit", () => {
  test.each(["unlink", "a", "b"])("that closes the link (%s) has a walker take another", (how) => {
    const { watched, world, grid, id, goal, link, at } = rooms();
    const other = grid.link({ x: 0, y: 4 }, { x: 6, y: 0 }, { cost: 9 });
    world.move([id], goal);
    watched.run(3);
    if (how === "unlink") grid.unlink(link);
    else grid.edit({ ...at[how][0], blocked: true });
    expect(untilOutcomes(watched)).toMatchObject([{ link: other }]);
    expect(world.unit(id)).toMatchObject(goal);
  });

  test.each(["unlink", "b"])("that closes it (%s) under a unit leaves that at the entrance", (how) => {
    const stage = rooms({ durationMs: 1000 });
    const { watched, world, grid, id, link, at } = stage;
    enterLink(stage);
    if (how === "unlink") grid.unlink(link);
    else grid.edit({ ...at.b[0], blocked: true });
    expect(watched.runUntilOutcomes(1)).toEqual(["partial"]);
    expect(world.unit(id).x).toBeLessThan(5);
  });

  test.each(["move", "follow"])("that adds one opens the way for a %s", (order) => {
    const { watched, world, grid, at, ids } = scene(TWO_ROOMS, { u: { speed: 2 }, G: {} });
    if (order === "move") world.move(ids.u, at.b[0]);
    else world.follow(ids.u, ids.G[0]);
    watched.run(order === "move" ? 10 : 200);
    grid.link(at.a[0], at.b[0]);
    watched.run(100);
    expect(world.unit(ids.u[0]).x).toBeGreaterThan(8);
  });

  test("that removes one during the search is noticed", () => {
    const pool = new ManualPool();
    const { watched, world, grid, id, goal, link } = rooms({}, { pool });
    world.move([id], goal);
    pool.search();
    grid.unlink(link);
    const isOver = () => pool.deliverAll() ?? watched.outcomes.length > 0;
    expect(crossingsUntil(watched, isOver)).toEqual([]);
    expect(watched.outcomes).toMatchObject([{ outcome: "partial" }]);
  });
});

describe("a unit inside a link", () => {
  test.each([false, true])("comes out, and then obeys a new order (tile-locked: %s)", (tileLocked) => {
    const stage = rooms({ durationMs: 500 }, { tileLocked });
    const { watched, world, id, at } = stage;
    enterLink(stage);
    world.move([id], at.u[0]);
    expect(untilOutcomes(watched, 2)).toHaveLength(2);
    expect(watched.runUntilOutcomes(2)).toEqual(["superseded", "arrived"]);
    expect(world.unit(id)).toMatchObject(at.u[0]);
  });

  test.each(["stop", "hold"])("comes out and stays there on %s", (order) => {
    const stage = rooms({ durationMs: 500 });
    enterLink(stage);
    stage.world[order]([stage.id]);
    stage.watched.run(40);
    expect(stage.world.unit(stage.id)).toMatchObject(stage.at.b[0]);
  });

  test("waits while paused, and never comes out once teleported", () => {
    const stage = rooms({ durationMs: 500 });
    const { watched, world, id } = stage;
    enterLink(stage);
    world.pause([id]);
    expect(crossingsUntil(watched, () => false, 2)).toEqual([]);
    world.resume([id]);
    world.teleport(id, { x: 7.5, y: 0.5 });
    watched.excused.add(id);
    expect(untilOutcomes(watched)).toEqual([]);
    expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
  });
});

describe("a crowd", () => {
  test.each([
    [{}, {}],
    [{ durationMs: 250, oneWay: true }, {}],
    [{}, { directions: 4 }],
    [{ durationMs: 250 }, { tileLocked: true }],
  ])("takes turns at a link with %o, in a world with %o", (options, worldOptions) => {
    const { watched, world, at } = halls(options, worldOptions);
    const ids = watched.spawnMany(24, at.S[0]);
    world.move(ids, at.G[0]);
    const crossings = untilOutcomes(watched, 24, 25);
    expect(watched.runUntilOutcomes(24, 0)).toEqual(all(24, "arrived"));
    expect(crossings.map(({ unit }) => unit).sort((a, b) => a - b)).toEqual(ids);
  });

  test.each([false, true])("passes one that comes the other way (tile-locked: %s)", (tileLocked) => {
    const { watched, world, at } = halls({ durationMs: 200 }, { tileLocked });
    world.move(watched.spawnMany(12, at.S[0]), at.G[0]);
    world.move(watched.spawnMany(12, at.G[0]), at.S[0]);
    expect(watched.runUntilOutcomes(24)).toEqual(all(24, "arrived"));
  });

  test.each([false, true])("all comes out where its goal is the exit (tile-locked: %s)", (tileLocked) => {
    const { watched, world, at } = halls({}, { tileLocked });
    const ids = watched.spawnMany(30, at.S[0]);
    world.move(ids, at.b[0], { range: 5 });
    expect(watched.runUntilOutcomes(30, 60)).toEqual(all(30, "arrived"));
  });

  test("follows a unit through a link and back", () => {
    const { watched, world, at } = halls({ durationMs: 100 });
    const leader = watched.spawn(at.S[0]);
    const pack = watched.spawnMany(5, at.S[0]);
    world.follow(pack, leader);
    for (const [goal] of [at.G, at.S]) {
      world.move([leader], goal);
      watched.run(160);
      expect(Math.max(...pack.map((id) => between(watched, id, leader)))).toBeLessThan(3);
    }
  });
});

test.each([false, true])("enemies on the exit hold a link (tile-locked: %s)", (tileLocked) => {
  const kinds = { u: { team: "red" }, e: { team: "blue" } };
  const { watched, world, grid, at, ids } = scene("u.a#ee...G", kinds, { tileLocked });
  grid.link(at.a[0], at.e[0]);
  world.move(ids.u, at.G[0]);
  expect(untilOutcomes(watched)).toEqual([]);
  expect(watched.outcomes).toMatchObject([{ outcome: "stuck" }]);
});

test.each([false, true])("idle friends packed round the exit hold none (tile-locked: %s)", (tileLocked) => {
  const { watched, world, at } = halls({}, { tileLocked });
  watched.spawnMany(20, at.b[0]);
  world.move(watched.spawnMany(3, at.S[0]), at.G[0]);
  expect(watched.runUntilOutcomes(3, 12)).toEqual(all(3, "arrived"));
});

describe.each([8, 4] as const)("with %i directions, a walker takes another way", (directions) => {
  /** Links lead from a to A and from b to B. Enemies hold the cells of the given letters. */
  function walkPast(picture: string, held: string, options = {}) {
    const { watched, world, grid, at, ids } = scene(picture, { u: { team: "red" } }, { directions });
    const [a, b] = ["a", "b"].map(
      (from) => at[from] && grid.link(at[from][0], at[from.toUpperCase()][0], options),
    );
    world.hold(
      [...held].flatMap((letter) => at[letter]).map((spot) => watched.spawn({ ...spot, team: "blue" })),
    );
    world.move(ids.u, at.G[0]);
    const taken = untilOutcomes(watched).map(({ link }) => ({ [a]: "a", [b]: "b" })[link]);
    return [watched.outcomes[0]?.outcome, ...taken].join(" ");
  }
  const far = (rows: string) => rows.replaceAll("|", "#".repeat(300));

  test("past a held entrance", () => {
    expect(walkPast(".....#..... / u...a#A..G. / .....#..... / ....b#B.... / .....#.....", "a")).toBe(
      "arrived b",
    );
  });

  test.each([0, 600])("past a held exit, of links that take %i ms", (durationMs) => {
    const picture = ".....#hh... / u...a#Ah.G. / .....#hh... / .....#..... / ....b#B....";
    expect(walkPast(picture, "Ah", { durationMs })).toBe("arrived b");
  });

  test.each(["a", "Ah"])("to exits that are far away, with %s held", (held) => {
    expect(
      walkPast(far("u...a|Ah..G / .....|hh... / .....|..... / b....|....B"), held, { oneWay: true }),
    ).toBe("arrived b");
  });

  test("on foot, past a held link", () => {
    const open = ".".repeat(70);
    expect(walkPast(`u.a${open}A.G / ...${open}...`, "a")).toBe("arrived");
  });

  test("by a link, past a held door", () => {
    const wide = ".".repeat(40);
    expect(
      walkPast(`u....h${wide}G / .....#${wide}. / .....#${wide}. / ..a..#A${wide}`, "h", { cost: 9 }),
    ).toBe("arrived a");
  });

  test("by two links in a row", () => {
    expect(walkPast("u..h...G / a.####.B / ######## / #A....b#", "h", { cost: 9 })).toBe("arrived a b");
  });

  test("round a passage that is held at both ends", () => {
    const rows = [`u.h${".".repeat(25)}h.G`, `..${"#".repeat(27)}..`, ".".repeat(31)];
    expect(walkPast(rows.join("/"), "h")).toBe("arrived");
  });
});
