// What the test vectors are recorded from: real rooms, each watched by a plain client.
import { Grid } from "../../server/grid/grid.js";
import { hostRoom, join, joinStream, until } from "../room/harness.js";

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

/** Patches without a tick until the player has a message, as a snapshot may take a while. */
async function nextMessages(room, player) {
  await until(async () => {
    room.broadcastPatch();
    await player.roundTrip();
    return player.messages.length > 0;
  });
  return player.messages.splice(0);
}

export async function recordGrid() {
  const map = new Grid(5, 3);
  map.edit({ x: 1, y: 0, height: 2, blocked: true });
  map.edit({ x: 3, y: 1, width: 2, penalty: 200, terrain: "swamp" });
  const stair = map.link({ x: 0, y: 0 }, { x: 4, y: 0 });
  const room = await hostRoom({
    map,
    ownerOf: () => "ada",
    teamOf: () => "blue",
    fog: { walls: true },
    classes: { boat: { "*": "forbidden", swamp: { cost: 5, speed: 0.5 } } },
  });
  const { world } = room;
  const { grid } = world;
  const player = await join(room);
  const steps = [];
  /** With a note for each message that the next patch brings. */
  async function record(...notes: string[]) {
    for (const { type, body } of await nextMessages(room, player)) {
      const patches = body.patches.map((patch) => ({ ...patch, cells: toHex(patch.cells) }));
      steps.push({ note: notes.shift(), message: type, body: { ...body, patches } });
    }
  }

  await player.send("nav:watch-grid");
  await record("The whole grid, in three planes: a wall, a swamp and a link.");

  grid.edit({ x: 2, y: 1, width: 2, height: 2, penalty: 7, terrain: "road" });
  grid.edit({ x: 1, y: 0, blocked: false });
  await record("Two rectangles change, and there is a new kind of terrain.");

  grid.unlink(stair);
  grid.link({ x: 4, y: 2 }, { x: 0, y: 1 }, { cost: 2.5, oneWay: true, durationMs: 500, classes: ["boat"] });
  const tower = world.place({ x: 2, y: 0, width: 2, height: 1 }).id;
  world.place({ x: 1, y: 2, width: 1, height: 1 }, { team: "blue", gate: true });
  await record("One link goes and another comes. A building and a gate are placed.");

  await player.send("nav:watch-grid");
  await record(
    "Asked again, the server sends an older grid, which replaces the client's copy and its lists.",
    "Edits follow at once, and bring it up to date.",
  );

  grid.fence({ x: 2, y: 1 }, { x: 3, y: 1 });
  grid.fence({ x: 2, y: 1 }, { x: 2, y: 2 }, { transparent: true });
  grid.fence({ x: 3, y: 2 }, { x: 4, y: 2 }, { oneWay: true });
  grid.fence({ x: 4, y: 1 }, { x: 4, y: 0 }, { oneWay: true, transparent: true });
  await record("The first fences bring a fourth plane: solid, transparent, one-way east and one-way north.");

  world.demolish(tower);
  grid.unfence({ x: 2, y: 1 }, { x: 3, y: 1 });
  await record("The building and the solid fence go.");
  return { steps };
}

/** A streaming room and its one recorded client, whose first snapshot has not been sent yet. */
async function streamScene(options = {}, beforeJoin = (_room) => {}) {
  const room = await hostRoom({ sync: "stream", map: new Grid(400, 20), classes: { boat: {} }, ...options });
  beforeJoin(room);
  const player = await join(room);
  // Units that are there already come into the client's view, so that it is told of their crossings.
  room.broadcastPatch();
  await player.send("nav:watch-units", { version: 1 });
  const steps = [];
  return {
    room,
    world: room.world,
    player,
    steps,
    /** Takes some ticks and records the patch, which arrives on time unless it is `lateMs`. */
    async patch(note: string, ticks = 1, lateMs = 0) {
      for (let tick = 0; tick < ticks; tick++) room.plugins.nav.step();
      const atMs = room.world.tick * room.world.tickMs + lateMs;
      for (const { type, body } of await nextMessages(room, player))
        steps.push({
          atMs,
          message: type,
          ...(type === "nav:stream" ? { note, hex: toHex(body) } : { body }),
        });
    },
    /** Frames, each so long after the last message. */
    draw(...delaysMs: number[]) {
      const { atMs } = steps.at(-1);
      for (const delayMs of delaysMs) steps.push({ atMs: atMs + delayMs });
    },
  };
}

async function oneWalk() {
  const { world, steps, patch, draw } = await streamScene();
  const id = world.spawn({ x: 2.5, y: 1.5, owner: "ada" });
  await patch("A snapshot of one unit at rest.", 10);
  world.steer(id, { x: 1, y: 0 });
  await patch("It sets off east.");
  draw(25);
  await patch("It keeps to its line, so there are no records.");
  draw(25);
  world.steer(id, { x: -0.6, y: 0.8 });
  await patch("It turns south-west.");
  draw(25);
  world.stop([id]);
  await patch("It stops.", 2);
  draw(25, 75, 500);
  return steps;
}

async function everyRecord() {
  const { world, steps, patch, draw } = await streamScene();
  const first = world.spawn({ x: 1.5, y: 1.5, owner: "ada" });
  const second = world.spawn({ x: 3.3, y: 1.7, owner: "ada", heading: -2, data: { name: "Zoë ⚔" } });
  await patch("Two adds, the second with an empty text that repeats the first's traits, and data in UTF-8.");
  world.push(second, { x: -1, y: 1 }, { durationMs: 100 });
  world.setUnit(second, { data: { name: undefined } });
  await patch("A push makes the second unit slide, and its data is cleared.");
  world.despawn(first);
  const traits = { team: "red", movementClass: "boat", radius: 1.25, collides: false, layers: 6, speed: 7 };
  const flyer = world.spawn({ x: 350.3, y: 10.7, owner: "bob", flies: true, ...traits });
  world.steer(flyer, { x: -0.8, y: -0.6 });
  await patch(
    "A remove and a rest, then a rewind: a moving unit with every trait takes the free slot. Its place needs 33 bits.",
    3,
  );
  draw(25);
  world.face(flyer, 1);
  await patch("Told which way to face, the flyer is added again with a new trait, and slides.");
  world.despawn(flyer);
  world.pause([second]);
  await patch("The flyer goes. The paused unit is added again, with a top speed of 0.");
  draw(25);
  return steps;
}

async function everyActivity() {
  const { world, steps, patch } = await streamScene();
  const [id, target] = [1.5, 9.5].map((x) => world.spawn({ x, y: 1.5, owner: "ada", speed: 0 }));
  const goal = { x: 5.5, y: 1.5 };
  world.follow([id], target);
  world.hold([target]);
  await patch("Follow and hold. With a speed of 0, the units do not move.");
  world.move([id], goal);
  world.patrol([target], [{ x: 12.5, y: 1.5 }]);
  await patch("Move and patrol.");
  world.approach([id], { x: 5, y: 1 });
  world.stop([target]);
  await patch("Approach and idle.");
  return steps;
}

async function snapshots() {
  const { room, world, player, steps, patch } = await streamScene({ tickMs: 25 });
  // While another client follows the same units, the server keeps their slots.
  await joinStream(room);
  const ids = Array.from({ length: 18 }, (_, x) => world.spawn({ x: x + 0.5, y: 1.5, owner: "ada" }));
  await patch("");
  steps.length = 0;
  for (const id of ids.slice(1, -1)) world.despawn(id);
  await patch("A message that comes before the first snapshot is ignored.", 130);
  await player.send("nav:watch-units", { version: 1 });
  await patch(
    "A snapshot with shorter ticks and a finer scale. The head of the add for slot 17 takes two bytes.",
  );
  world.despawn(ids[0]);
  world.steer(ids[17], { x: 0, y: 1 });
  await player.send("nav:watch-units", { version: 1 });
  await patch("A second snapshot. The unit that it leaves out is gone.");
  return steps;
}

async function jumpsAndDelays() {
  const { world, steps, patch, draw } = await streamScene();
  world.grid.link({ x: 3, y: 1 }, { x: 9, y: 5 }, { oneWay: true, durationMs: 200 });
  world.grid.link({ x: 10, y: 5 }, { x: 15, y: 5 }, { oneWay: true });
  const id = world.spawn({ x: 1.85, y: 1.5, owner: "ada" });
  world.steer(id, { x: 1, y: 0 });
  await patch("A snapshot of a unit that walks east. From here on, a patch covers two ticks or more.", 4);
  draw(40);
  await patch("It has entered a link that takes four ticks.", 2);
  draw(40);
  await patch("It is inside the link. This patch is late.", 2, 45);
  draw(10);
  await patch("It has come out, and has crossed a second link that takes no time.", 2);
  draw(20, 70);
  await patch("It walks on.", 2);
  draw(20, 70);
  world.teleport(id, { x: 30.5, y: 9.5 });
  world.steer(id, { x: 1, y: 0 });
  await patch("It has been teleported.", 2);
  draw(20, 120, 900);
  await patch("After two seconds of silence, the drawn tick jumps ahead.", 40);
  draw(20);
  return steps;
}

async function edgeOfMap() {
  const { world, steps, patch } = await streamScene();
  const id = world.spawn({ x: 1.5, y: 1.5, owner: "ada", heading: 3, speed: 4.9 });
  await patch("A unit rests with a heading that is not 0.");
  world.steer(id, { x: -1, y: 0 });
  await patch("It sets off west. The move record leaves its heading as it was.");
  world.steer(id, { x: 0, y: 1 });
  await patch("It has turned south. The old line has reached a negative x, which is rounded down.", 9);
  return steps;
}

async function whereLegsStart() {
  const { world, steps, patch, draw } = await streamScene({ tickMs: 100 });
  const id = world.spawn({ x: 5.5, y: 5.5, owner: "ada" });
  await patch("Ticks take 100 ms, so `delayMs` is one tick.");
  world.steer(id, { x: 1, y: 0 });
  await patch("The unit sets off. Its joining leg starts at T - 3.", 5);
  draw(50);
  await patch("It keeps to its line.", 2);
  draw(190);
  world.steer(id, { x: 0, y: 1 });
  await patch("It turns. The joining leg starts at the tick that the last frame drew.", 1, 130);
  draw(10);
  await patch("It keeps to its line, and no frame is drawn.", 2);
  await patch("Again no frame is drawn.");
  world.stop([id]);
  await patch(
    "It stops. After so long without a frame, the joining leg starts `delayMs` before `base`.",
    1,
    150,
  );
  draw(10);
  await patch("It rests.", 2);
  world.setUnit(id, { owner: "bob" });
  await patch("It is added again. Only the tick of its line changes, and that starts a leg.");
  world.steer(id, { x: -1, y: 0 });
  await patch("It sets off. The joining leg starts where the last leg does.");
  draw(10, 150);
  return steps;
}

async function unevenPatches() {
  const { world, steps, patch, draw } = await streamScene({ tickMs: 100 });
  await patch("A room without units.");
  await patch("A patch of 16 ticks raises `ticksPerPatch`.", 16);
  await patch("A late patch of one tick. The clock is far ahead, and slows to the lowest rate.", 1, 500);
  draw(100);
  await patch("A late patch of two ticks.", 2, 500);
  const id = world.spawn({ x: 1.5, y: 1.5, owner: "ada" });
  await patch("A patch with the same tick adds a unit, and leaves the clock alone.", 0, 600);
  world.teleport(id, { x: 5.5, y: 1.5 });
  await patch("Another with the same tick changes the line, which is joined as usual.", 0, 700);
  draw(50, 900);
  return steps;
}

async function brokenCrossings() {
  const { world, steps, patch, draw } = await streamScene({}, ({ world }) => {
    world.spawn({ x: 1.85, y: 1.5, owner: "ada" });
  });
  const [id] = world.unitIds();
  const linkEast = (x: number, toX: number, durationMs: number) =>
    world.grid.link({ x, y: 1 }, { x: toX, y: 1 }, { oneWay: true, durationMs });
  /** Steers the unit from just outside a link's cell into the link. */
  const enterAt = (x: number) => {
    world.teleport(id, { x: x - 0.15, y: 1.5 });
    world.steer(id, { x: 1, y: 0 });
  };

  linkEast(2, 6, 200);
  enterAt(2);
  await patch("The crossing came before the unit was known, so it is ignored.", 3);
  draw(500);

  const removed = linkEast(10, 15, 200);
  enterAt(10);
  await patch("The unit has been set down by another link, and has entered that link.", 3, 500);
  world.grid.unlink(removed);
  world.stop([id]);
  await patch(
    "The link has gone, and the unit has stayed at the entrance. This is the tick when it was due.",
    2,
    500,
  );
  draw(10, 500);

  const slow = linkEast(20, 30, 500);
  linkEast(40, 43, 100);
  enterAt(20);
  await patch("It has entered a slow link.", 3, 1000);
  world.grid.unlink(slow);
  enterAt(40);
  await patch(
    "Before it was due, it has crossed a quick link, so its legs are not in the order of their ticks.",
    3,
    1000,
  );
  await patch("It walks on, past the tick when it was due at the end of the slow link.", 7, 1000);
  draw(500);
  return steps;
}

async function restart() {
  const before = await streamScene();
  const id = before.world.spawn({ x: 1.5, y: 1.5, owner: "ada" });
  before.world.steer(id, { x: 1, y: 0 });
  await before.patch("A unit walks east, and the world is saved.", 10);
  const saved = before.room.onCacheRoom();
  await before.patch("It walks on.", 10);
  before.draw(50);
  const after = await streamScene({}, (room) => room.onRestoreRoom(saved));
  await after.patch("The server has restarted from the save, so the tick is lower.", 1, 2000);
  after.draw(25, 500);
  return [...before.steps, ...after.steps];
}

export async function recordStream() {
  const scenes = {
    "one walk": oneWalk,
    "every record": everyRecord,
    "every activity": everyActivity,
    snapshots,
    "jumps and delays": jumpsAndDelays,
    "the edge of the map": edgeOfMap,
    "where legs start": whereLegsStart,
    "uneven patches": unevenPatches,
    "broken crossings": brokenCrossings,
    restart,
  };
  const cases = [];
  for (const [name, scene] of Object.entries(scenes)) cases.push({ name, steps: await scene() });
  return { delayMs: 100, cases };
}
