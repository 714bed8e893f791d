import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/browser.js";
import { crc32 } from "../../server/world/base/hash.js";
import { encode, joinBytes } from "../../server/world/saves/encode.js";
import { seal } from "../../server/world/saves/file.js";
import { Recorder } from "../../server/world/saves/recording.js";
import { ARRAY, LIST, MAX_WORDS } from "../../server/world/saves/tokens.js";
import { documentsOf, fileOf } from "./documents.js";

function march() {
  const world = new World(new Grid(20, 10));
  const id = world.spawn({ x: 1.5, y: 1.5 });
  const recording = world.record();
  world.move([id], { x: 18.5, y: 8.5 });
  for (let tick = 0; tick < 10; tick++) world.step();
  return { save: world.save(), recording: recording.stop() };
}

const refusal = (code: string, words: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(words) });

/** With another number in its header, and a checksum to match. */
function withField(file: Uint8Array, offset: number, value: number) {
  const copy = Buffer.from(file);
  copy.writeUInt32LE(value, offset);
  copy.writeUInt32LE(crc32(copy.subarray(16)), 12);
  return copy;
}

describe.each([
  ["save", "recording", World.restore],
  ["recording", "save", World.replay],
] as const)("a %s", (kind, otherKind, open) => {
  const { [kind]: file, [otherKind]: other } = march();

  test("that is cut short anywhere says so", () => {
    for (let length = 0; length < file.length; length += length < 30 ? 1 : 13)
      expect(() => open(file.subarray(0, length))).toThrow(refusal("truncated", /cut short/));
  });

  test("with any byte changed is refused", () => {
    for (let at = 0; at < file.length; at += at < 30 ? 1 : 13)
      expect(() => open(file.with(at, file[at] ^ 1))).toThrow(/damaged|cut short|newer format/);
  });

  test("of a newer format, or of the other kind, says so", () => {
    expect(() => open(withField(file, 8, 2))).toThrow(refusal("newer", /newer format \(2\)/));
    expect(() => open(other)).toThrow(refusal("foreign", new RegExp(`this is a ${otherKind}`)));
  });

  test("that claims more than the limits is refused before the memory is taken", () => {
    const tooMuch = refusal("damaged", /more than any world can/);
    expect(() => open(withField(file, 20, 2 ** 32 - 1))).toThrow(tooMuch);
    expect(() => open(withField(file, 20, 10))).toThrow(/more than its header says/);

    const index = Buffer.from(
      JSON.stringify({ strings: [], columns: [{ bytes: 5, shapes: [], fields: [] }] }),
    );
    const token = (MAX_WORDS * 4 + ARRAY) * 8 + LIST;
    const leb128 = [0, 1, 2, 3, 4].map((place) => ((token >>> (7 * place)) & 127) | (place < 4 ? 128 : 0));
    const endless = joinBytes([
      Uint8Array.of(0, 0, 0, 0, index.length, 0, 0, 0),
      index,
      Uint8Array.from(leb128),
    ]);
    expect(() => open(seal(kind, [encode({ simulation: "", ticks: 0 }), endless, encode({})]))).toThrow(
      tooMuch,
    );
  });

  test("opens from the middle of a larger buffer, and shares nothing with it", () => {
    const buffer = Buffer.concat([Buffer.alloc(3), file]);
    const opened = open(buffer.subarray(3));
    const world = opened instanceof World ? opened : opened.world;
    const hash = world.hash();
    buffer.fill(1);
    expect(world.hash()).toBe(hash);
  });
});

test("a patrol without the start of its trip is refused, rather than throw in a later step", () => {
  const world = new World(new Grid(20, 10));
  world.patrol([world.spawn({ x: 1.5, y: 1.5 })], [{ x: 3.5, y: 1.5 }]);
  const documents = documentsOf("save", world.save());
  documents[2].units[0].task.tripStart = undefined;
  expect(() => World.restore(fileOf("save", documents))).toThrow(refusal("damaged", /tripStart/));
});

test("a replay that strays from its recording says so from that tick on", () => {
  const documents = documentsOf("recording", march().recording);
  documents[3].find(({ name }) => name === "move").args[1].y = 1.5;
  const replay = World.replay(fileOf("recording", documents));
  expect(replay.matches).toBe(true);
  replay.seek(3);
  expect(replay).toMatchObject({ matches: false, isFromOtherVersion: false });
});

test("a full recording takes no more, and plays up to there", () => {
  const world = new World(new Grid(20, 10));
  const id = world.spawn({ x: 1.5, y: 1.5 });
  // As `record` does, with a limit that a test can reach.
  const recorder = new Recorder(Reflect.get(world, "parts"));
  Reflect.set(world, "recorder", recorder);
  const recording = recorder.start(1000);
  const places = [];
  while (places.length < 60) {
    for (let turn = 0; turn < 100; turn++) world.steer(id, { x: 1, y: turn / 999 });
    world.step();
    places.push(world.unit(id).x);
  }
  expect(recording.isFull).toBe(true);
  expect(recording.ticks).toBeLessThan(places.length);

  const replay = World.replay(recording.stop());
  const replayed = [];
  while (replay.step()) replayed.push(replay.world.unit(id).x);
  expect([replayed, replay.matches]).toEqual([places.slice(0, recording.ticks), true]);
});
