import { createReadStream } from "node:fs";
import { Command } from "commander";
import { bytesToRead, HEADER_BYTES } from "../../shared/file-header.js";

const HASHES_DIFFER = 1;

export const replayCommand = new Command("replay")
  .description("play a recording and check its hashes; the exit status is 1 if one differs")
  .argument("<file>", "a recording, from serve --record or world.record()")
  .option("--json", "print one JSON object")
  .action(async (file: string, { json }: { json?: boolean }) => {
    const report = await play(file).catch((error: Error) => {
      throw new Error(`${file}: ${error.message}`);
    });
    process.stdout.write(`${json ? JSON.stringify(report) : describe(report)}\n`);
    if (!report.matches) process.exitCode = HASHES_DIFFER;
  });

interface Report {
  ticks: number;
  /** The world's, after the last tick. */
  hash: string;
  matches: boolean;
  /** How many ticks had been played when a hash first differed. */
  firstMismatch?: number;
  isFromOtherVersion: boolean;
}

async function play(file: string): Promise<Report> {
  const { World } = await import("../world/world.js");
  const replay = World.replay(await readRecording(file));
  let firstMismatch: number | undefined;
  do if (!replay.matches) firstMismatch ??= replay.played;
  while (replay.step());
  const { ticks, matches, isFromOtherVersion } = replay;
  return { ticks, hash: replay.world.hash(), matches, firstMismatch, isFromOtherVersion };
}

/** Reads no further than its header says, since it may be anything, or a pipe without an end. */
async function readRecording(file: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let [length, wanted] = [0, Infinity];
  for await (const piece of createReadStream(file, { highWaterMark: 2 ** 20 })) {
    pieces.push(piece);
    length += piece.length;
    if (wanted === Infinity && length >= HEADER_BYTES)
      wanted = bytesToRead("recording", Buffer.concat(pieces));
    if (length >= wanted) break;
  }
  return Buffer.concat(pieces);
}

function describe({ ticks, hash, matches, firstMismatch = ticks, isFromOtherVersion }: Report): string {
  const finding = matches ? "Every hash matches." : `The hashes differ after ${firstMismatch} ticks.`;
  const version = isFromOtherVersion
    ? " Another version of Gridmarch made it, which may simulate differently."
    : "";
  return `Played ${ticks} ticks, to the hash ${hash}. ${finding}${version}`;
}
