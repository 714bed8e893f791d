// Feeds spoiled files to both readers, and prints what went wrong as JSON. It runs in a process of its own, so that
// its memory can be capped: `node --import tsx tests/saves/fuzz.ts FIRST_SEED COUNT`.
import { runInNewContext } from "node:vm";
import { Grid, World } from "../../server/browser.js";
import { FileError, type FileKind, Misfit, seal } from "../../server/world/saves/file.js";
import { seededRandom } from "../../shared/random.js";
import { ManualPool } from "../support/manual-pool.js";
import { bytesOf, documentsOf, fileOf } from "./documents.js";
import { Game, misbehave, viewOf } from "./game.js";

const CASE_LIMIT_MS = 10_000;
const CASES_PER_GAME = 100;
const ODD_VALUES = [
  ...[undefined, null, true, false, "", "x", "__proto__", [], [0], [[]], {}, new Set(), new Map()],
  ...[0, 1, -1, 2, 0.5, 29.99, 719, 720, 1e6, 2 ** 31, 2 ** 53, -1e9, 1e300, 1e-300, Infinity, Number.NaN],
];

function filesOf(seed: number) {
  const pool = new ManualPool();
  const game = new Game(seed, pool as never);
  const play = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) {
      game.world.step();
      game.tell();
      misbehave(pool, game);
    }
  };
  play(80);
  const [save, recording] = [game.world.save(), game.world.record()];
  play(20);
  return { save, recording: recording.stop() };
}

/** Each spoils a file, and says how. All but the first leave it with a good checksum. */
function spoilers(kind: FileKind, file: Uint8Array, random: () => number) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const scramble = (bytes: Uint8Array) => {
    const copy = bytes.slice(0, random() < 0.1 ? random() * bytes.length : undefined);
    for (let left = pick([1, 1, 2, 8]); left > 0; left--)
      copy[Math.floor(random() * copy.length)] ^= 1 + Math.floor(random() * 255);
    return copy;
  };
  const changeValue = (simulation?: string) => {
    const documents = documentsOf(kind, file);
    if (simulation) documents[0].simulation = simulation;
    // By path, so that a field of few values is hit as often as a field of many.
    const places = new Map<string, [object, string][]>();
    const visit = (parent, path: string) => {
      for (const key of Object.keys(parent)) {
        const inner = `${path}.${key.replace(/^\d+$/, path ? "*" : key)}`;
        if (!places.get(inner)?.push([parent, key])) places.set(inner, [[parent, key]]);
        if (Object(parent[key]) === parent[key] && !(parent[key] instanceof Uint8Array))
          visit(parent[key], inner);
      }
    };
    visit(documents, "");
    const [path, alike] = pick([...places]);
    const [parent, key] = pick(alike);
    const [other, otherKey] = pick(alike);
    const near = typeof parent[key] === "number" ? parent[key] + pick([-1, 1]) : undefined;
    const value = pick([pick(ODD_VALUES), pick(ODD_VALUES), other[otherKey], near]);
    parent[key] = ArrayBuffer.isView(parent) ? Number(value) : value;
    return [`${path} = ${value}`, fileOf(kind, documents)];
  };
  return [
    () => ["bytes of the file", scramble(file)],
    () => ["bytes of the body", seal(kind, [scramble(bytesOf(kind, file))])],
    () => changeValue("another"),
    ...Array(5).fill(() => changeValue()),
  ];
}

function openOnLevel(file: Uint8Array, { width, height, directions }: Grid) {
  try {
    World.restore(file, { level: new Grid(width, height + (file.length % 2), { directions }) }).step();
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
  }
}

/** A file that opens must give a world that works. */
function use(kind: FileKind, file: Uint8Array) {
  const replay = kind === "recording" ? World.replay(file) : undefined;
  while (replay?.step());
  const world = replay?.world ?? World.restore(file);
  if (!replay) openOnLevel(file, world.grid);
  for (let tick = 0; tick < 25; tick++) world.step();
  if (viewOf(world).units.some(({ x, y }) => world.grid.cellAt(x, y) < 0))
    throw new Error("a unit left the map");
}

const [first, count] = process.argv.slice(2).map(Number);
const report = { opened: 0, refused: 0, faults: [] as string[] };
let files: ReturnType<typeof filesOf> | undefined;
for (let seed = first; seed < first + count; seed++) {
  if (!files || seed % CASES_PER_GAME === 0) files = filesOf(1 + Math.floor(seed / CASES_PER_GAME));
  const random = seededRandom(seed);
  const kind = seed % 3 === 0 ? "recording" : "save";
  const [how, file] = spoilers(kind, files[kind], random)[seed % 8]();
  try {
    runInNewContext("run()", { run: () => use(kind, file) }, { timeout: CASE_LIMIT_MS });
    report.opened++;
  } catch (error) {
    if (error instanceof FileError) report.refused++;
    else report.faults.push(`${seed}, ${kind}, ${how}: ${error.stack.split(/\n\s*/, 2).join(" ")}`);
  }
}
console.log(JSON.stringify({ ...report, peakMegabytes: process.resourceUsage().maxRSS / 1024 }, null, 1));
