// Two rooms that differ only in units that Ada never sees or touches must tell her just the same.
import { afterEach, expect, test, vi } from "vitest";
import { REQUESTS } from "../../server/app/room/requests.js";
import { Spawner } from "../../server/app/room/spawner.js";
import { Grid } from "../../server/grid/grid.js";
import { DEFAULT_LIMITS } from "../../server/room/limits.js";
import { TokenBucket } from "../../server/room/token-bucket.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { seededRandom } from "../../shared/random.js";
import { seeds } from "../saves/game.js";
import { create, define, hostRoomClass, join, joinStream, until, useServer } from "./harness.js";

useServer();
afterEach(() => vi.restoreAllMocks());

const [WIDTH, HEIGHT, SIGHT, TICKS] = [90, 60, 5, 240];
/** Hidden units keep this far beyond Ada's sight of any place where she ever is. */
const MARGIN = 1.5;

/** Answers after a delay that depends on the question alone. */
class LatePool {
  private jobs = new Map();

  openSession = () => ({
    submit: (job) => void this.jobs.set(job, (job.query.goal?.x ?? 0) % 4),
    cancel: (job) => void this.jobs.delete(job),
    close: () => this.jobs.clear(),
  });

  tick() {
    for (const [job, ticks] of [...this.jobs]) {
      this.jobs.set(job, ticks - 1);
      if (ticks > 0) continue;
      this.jobs.delete(job);
      const { grid, query } = job;
      const finder = new Pathfinder(grid);
      const timing = { waitMs: 0, searchMs: 0, answeredAt: performance.now() };
      if (query.start) job.answer({ cells: finder.reachable(query.start, query.budget, query) });
      else job.answer({ routes: finder.routes(query), gridVersion: grid.version, timing });
    }
  }
}

/** One's own room, which also takes the ready-made room's requests. Ada joins first, and Eve second. */
async function open(options, sync) {
  const owners = ["ada", "eve"];
  const teams = ["red", "blue"];
  const room = await create(
    define(
      hostRoomClass({
        ...{ sync: "both", stats: true, canEdit: () => true, canInspect: () => true },
        ownerOf: () => owners.shift(),
        teamOf: () => teams.shift(),
        canCommand: (client, unit) =>
          unit.owner === (client === room.clients[0] ? "ada" : "eve") || `${unit.owner}'s`,
        ...options,
      }),
    ),
  );
  room.clock.clear();
  const { world, plugins } = room;
  const spawner = new Spawner(world);
  const seat = {
    player: { team: "red" },
    spawnBucket: new TokenBucket(2000),
    editBucket: new TokenBucket(200),
  };
  for (const [type, handle] of Object.entries(REQUESTS)) {
    room.onMessage(type, async (client, body) => {
      const context = {
        ...{
          seat,
          world,
          spawner,
          setup: { edits: true, limits: DEFAULT_LIMITS, map: { grid: options.map } },
        },
        spawn: (count, near) => spawner.spawn(count, near, { owner: "ada", team: "red", sight: SIGHT }),
        place: (rect, how) => plugins.nav.place(client, rect, how),
      };
      const reason = await (async () => void (await handle(body, context as never)))().catch(
        ({ message }) => message,
      );
      plugins.nav.answer(client, body.order, reason);
    });
  }
  const ada = await (sync === "stream" ? joinStream(room) : join(room));
  ada.room.onMessage("nav:stream", (bytes) => ada.messages.push({ type: "nav:stream", body: [...bytes] }));
  const eve = await join(room);
  for (const type of ["nav:watch-grid", "nav:watch-units", "nav:watch-stats"])
    await ada.send(type, { version: 1, enabled: true });
  return { room, world, spawner, ada, eve };
}

/** Every message that a client can send. `secrets` are the ids of the hidden units in the room that has them. */
function messageFor(random, ada, world, secrets) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const own = world.unitIds("ada");
  const units = own.filter(() => random() < 0.4).concat(pick(own), random() < 0.2 ? pick(secrets) : []);
  const unit = random() < 0.8 ? pick(own) : pick(secrets);
  const far = () => ({ x: WIDTH * random(), y: HEIGHT * random() });
  const near = () => ({ x: 10 + 25 * random(), y: 20 + 20 * random() });
  const cell = ({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) });
  const anywhere = pick([near, near, far])();
  const beside = world.unit(pick(own));
  const queue = random() < 0.2;
  const formation = world.options.tileLocked ? undefined : pick([undefined, undefined, "line"]);
  const target = pick([...ada.seenIds, ...ada.seenIds.filter((id) => !own.includes(id)), pick(secrets)]);
  const anyIds = [...own, ...ada.seenIds, ...secrets];
  return pick([
    ...Array(5).fill(["nav:move", { units, ...anywhere, queue, formation, range: pick([0, 0, 3]) }]),
    ...Array(3).fill(["nav:follow", { units, target, queue, range: pick([undefined, 3]) }]),
    ["nav:approach", { units, ...cell(anywhere), width: 3, queue }],
    ["nav:patrol", { units, points: [near(), anywhere], queue }],
    ["nav:hold", { units: units.slice(-2), queue }],
    ["nav:stop", { units: units.slice(-2) }],
    ["nav:steer", { unit, input: world.tick, x: 1, y: 0 }],
    ["nav:preview", { unit, ...far() }],
    ["nav:reachable", { unit, budget: 20 }],
    ["nav:edit", { ...cell(far()), ...pick([{ penalty: 20 }, { terrain: "mud" }]) }],
    ["nav:viewport", { ...near(), width: 40, height: 30 }],
    ...Array(2).fill(["nav:watch-routes", { units: anyIds }]),
    ["nav:watch-plans", { units: pick([anyIds, own.slice(0, 4)]) }],
    ...["watch-grid", "watch-units", "list-orders", "ping"].map((name) => [`nav:${name}`, { version: 1 }]),
    ["nav:watch-stats", { enabled: true }],
    ["nav:spawn", { count: 2, x: beside.x, y: beside.y }],
    ["nav:rename", { name: "Ada" }],
    ["nav:link", { from: cell(near()), to: cell(near()) }],
    ["nav:unlink", { link: 1 }],
    ["nav:place", { x: 25 + (world.tick % 10), y: world.tick % 15, width: 2, height: 2 }],
    ["nav:place", { ...cell({ x: beside.x + 2, y: beside.y }), gate: random() < 0.5 }],
    ["nav:demolish", { structure: pick([1, 2]) }],
  ]);
}

/** Plays a game, and gives all that Ada was told and everywhere that she was. `hideouts` fills with hidden units. */
async function play(seed, sync, hideouts = []) {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const [random, hiddenRandom] = [seededRandom(seed), seededRandom(-seed)];
  const pool = new LatePool();
  const map = Grid.from(WIDTH, HEIGHT, () => random() < 0.03);
  const options = {
    ...{
      map,
      pool,
      fog: { walls: seed % 2 === 0 },
      tileLocked: seed % 4 === 3,
      filterByViewport: seed % 3 === 0,
    },
    ...(seed % 5 === 0 && { canSee: (_, { id }) => id % 7 !== 0 }),
  };
  let { room, world, spawner, ada, eve } = await open(options, sync);
  const hide = (index) =>
    world.spawn({ ...hideouts[index], owner: "eve", team: "blue", speed: 0, sight: index ? 9 : 15 });
  const hidden = hideouts.slice(0, -40).map((_, index) => hide(index));
  for (let count = 0; count < 6; count++)
    world.spawn({ x: 15, y: 30, owner: "ada", team: "red", sight: SIGHT });
  const guard = (y) => world.spawn({ x: 22.5, y, owner: "guards", team: "blue", sight: 0 });
  world.hold(Array.from({ length: 11 }, (_, row) => guard(25.5 + row)));
  world.patrol(
    [guard(22.5), guard(38.5)],
    [
      { x: 12, y: 27 },
      { x: 5, y: 45 },
    ],
  );
  const secrets = await firstIdsOfEve();

  const told = [];
  const places = [];
  const links = new Set<Grid["allLinks"][number]>();
  for (let tick = 0; tick < TICKS; tick++) {
    now += 50;
    if (tick === TICKS / 2) {
      const restore = world.save();
      await room.disconnect();
      ({ room, world, spawner, ada, eve } = await open({ ...options, restore }, sync));
    }
    pool.tick();
    await ada.roundTrip();
    if (random() < 0.5) {
      const [type, body] = messageFor(random, ada, world, secrets);
      await ada.send(type, { ...body, order: random() < 0.7 ? tick : undefined });
    }
    if (hidden.length > 0) {
      const units = hidden.slice(0, 40).filter(() => hiddenRandom() < 0.2);
      const [target] = world.unitIds("ada");
      const goal = world.ordersOf(target)[0]?.points[0] ?? { x: 1, y: 1 };
      await eve.send(
        ...[
          ["nav:move", { units, ...goal }],
          ["nav:follow", { units, target }],
          ["nav:hold", { units }],
        ][tick % 3],
      );
      // A unit with no speed stands as firm as one that holds.
      if (tick % 10 === 0) world.despawn(hidden.splice(40, 1)[0]);
      if (tick % 6 === 0) hidden.push(hide(hideouts.length - 1 - tick / 6));
    }
    spawner.tick();
    if (tick % 20 === 19) room.plugins.nav.navigation.report();
    await room.tick(ada);
    // The grid is compressed on another thread, so the tick on which it comes would be a matter of timing.
    await until(() => !room.plugins.nav.navigation.gridFeed.isCompressing);
    places.push(...world.unitIds("ada").map((id) => world.unit(id)));
    for (const link of world.grid.allLinks) links.add(link);
    told.push({
      messages: ada.messages.splice(0).map(withoutTimings),
      units: [...ada.nav.units].map(asJson),
    });
  }
  await room.disconnect();
  return { told, places, links, map };
}

async function firstIdsOfEve() {
  const { world } = await create(define(hostRoomClass({ fog: true })));
  return Array.from({ length: 5 }, () => world.spawn({ x: 1, y: 1, owner: "eve", team: "blue" }));
}

const asJson = ([id, unit]) => [id, unit.toJSON()];

/** `bytesSent` counts Colyseus's reference ids. */
function withoutTimings({ type, body }) {
  if (type !== "nav:stats") return { type, body };
  const { busyShare: _, bytesSent: __, missingCores: ___, ...counts } = body;
  return { type, body: counts };
}

test.each(seeds(6).map((seed) => [seed, seed % 4 < 2 ? "schema" : "stream"]))(
  "Ada is told the same with and without hidden units: seed %i, by the %s",
  async (seed, sync) => {
    const { told, places, links, map } = await play(seed, sync);
    const random = seededRandom(seed);
    const awayFromAda = ({ x, y }) =>
      Math.min(...places.map((place) => Math.hypot(place.x - x, place.y - y)));
    // Even a unit with no speed takes a link that it stands on, which could bring it into sight.
    const ends = [...links].flatMap(({ from, to }) => [from, to]);
    const isByLink = ({ x, y }) => ends.some((end) => Math.hypot(end.x + 0.5 - x, end.y + 0.5 - y) < MARGIN);
    const cells = Array.from({ length: WIDTH * HEIGHT }, (_, cell) => ({
      x: (cell % WIDTH) + 0.5,
      y: Math.floor(cell / WIDTH) + 0.5,
    }));
    // East of the guards' beat, which Ada does see.
    const hideouts = cells.filter(
      (cell) =>
        cell.x > 24 &&
        !map.isBlocked(cell.x, cell.y) &&
        random() < 0.5 &&
        awayFromAda(cell) > SIGHT + MARGIN &&
        !isByLink(cell),
    );
    expect(hideouts.length).toBeGreaterThan(200);
    const other = await play(
      seed,
      sync,
      hideouts
        .sort((a, b) => a.x - b.x)
        .slice(0, 600)
        .sort(() => random() - 0.5),
    );
    for (const [tick, expected] of told.entries()) expect(other.told[tick], `tick ${tick}`).toEqual(expected);
    expect(new Set(told.flatMap(({ messages }) => messages.map(({ type }) => type))).size).toBeGreaterThan(
      10,
    );
  },
);
