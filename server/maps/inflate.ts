// Decompression that stops at the size which the map declares, so that a small file cannot take much memory.
import { unzipSync } from "node:zlib";
import { Decompress } from "fzstd";

const ZSTD_MAGIC = 0xfd2fb528;
/** What the Zstandard format asks every decoder to allow. */
const ZSTD_USUAL_WINDOW = 8 * 2 ** 20;
/** A full block holds 128 KiB, and an encoder seldom splits one far. */
const SMALL_BLOCK = 1024;

class TooLarge extends Error {
  constructor(mostBytes: number) {
    super(`the data inflates past the limit of ${mostBytes} bytes that its declared size sets`);
  }
}

const damaged = (cause: unknown): Error =>
  new Error(`the compressed data is damaged or cut off (${(cause as Error).message})`, { cause });

/** Inflates zlib or gzip data. */
export function unzip(bytes: Buffer, mostBytes: number): Buffer {
  try {
    return unzipSync(bytes, { maxOutputLength: mostBytes });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE"
      ? new TooLarge(mostBytes)
      : damaged(error);
  }
}

export function unzstd(bytes: Buffer, mostBytes: number): Buffer {
  const blocks: Uint8Array[] = [];
  let length = 0;
  try {
    const frame = measureFrame(bytes, 16 + mostBytes / SMALL_BLOCK);
    // The decoder allocates whatever window the frame asks for, before it gives any output.
    if (frame.window > Math.max(mostBytes, ZSTD_USUAL_WINDOW)) throw new TooLarge(mostBytes);
    new Decompress((block) => {
      length += block.length;
      if (length > mostBytes) throw new TooLarge(mostBytes);
      blocks.push(block);
    }).push(bytes.subarray(0, frame.length), true);
  } catch (error) {
    throw error instanceof TooLarge ? error : damaged(error);
  }
  return Buffer.concat(blocks);
}

/** The window and the length in bytes of the first Zstandard frame, from its headers alone (RFC 8878). */
function measureFrame(bytes: Buffer, mostSmallBlocks: number): { window: number; length: number } {
  const read = (offset: number, size: number): number => {
    if (offset + size > bytes.length) throw new Error("unexpected end of file");
    return bytes.subarray(offset, offset + size).reduceRight((value, byte) => value * 256 + byte, 0);
  };
  if (read(0, 4) !== ZSTD_MAGIC) throw new Error("not Zstandard");
  const descriptor = read(4, 1);
  const singleSegment = (descriptor >> 5) & 1;
  const contentSizeAt = 6 - singleSegment + [0, 1, 2, 4][descriptor & 3];
  const contentSizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
  const window = singleSegment
    ? read(contentSizeAt, contentSizeBytes)
    : 2 ** (10 + (read(5, 1) >> 3)) * (1 + (read(5, 1) & 7) / 8);
  let length = contentSizeAt + contentSizeBytes;
  for (let isLast = false, small = 0; !isLast; ) {
    const header = read(length, 3);
    // The decoder moves its whole window for each block, however little that holds.
    if (header >> 3 < SMALL_BLOCK && ++small > mostSmallBlocks) throw new Error("too many blocks");
    const repeatsOneByte = ((header >> 1) & 3) === 1;
    length += 3 + (repeatsOneByte ? 1 : header >> 3);
    isLast = (header & 1) === 1;
  }
  const checksumBytes = descriptor & 4;
  return { window, length: length + checksumBytes };
}
