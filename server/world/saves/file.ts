// The envelope of a save or a recording: a header, then the body as a raw DEFLATE stream.
import { deflateSync } from "fflate";
import {
  AT,
  type FileKind,
  MAGIC,
  MAX_BODY_BYTES,
  MAX_FILE_BYTES,
  magicOf,
} from "../../../shared/file-header.js";
import { crc32 } from "../base/hash.js";
import { FileBody } from "./body.js";
import { joinBytes } from "./encode.js";

export type { FileKind };

const FORMAT = 1;

/** Why some bytes cannot be opened. */
export class FileError extends Error {
  constructor(
    readonly code: "foreign" | "truncated" | "damaged" | "newer",
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A sound save cannot be opened on this level, or under these rules. */
export class Misfit extends RangeError {}

export function seal(kind: FileKind, documents: Uint8Array[]): Uint8Array {
  const length = bodyLengthOf(documents);
  return withHeader(kind, length, deflateSync(joinBytes(documents), { level: 1 }));
}

/** The platform compresses on another thread. */
export async function sealInBackground(kind: FileKind, documents: Uint8Array[]): Promise<Uint8Array> {
  const length = bodyLengthOf(documents);
  const { readable, writable } = new CompressionStream("deflate-raw");
  const write = async (writer = writable.getWriter()): Promise<void> => {
    for (const document of documents) await writer.write(document as Uint8Array<ArrayBuffer>);
    await writer.close();
  };
  const read = async (reader = readable.getReader()): Promise<Uint8Array> => {
    const pieces: Uint8Array[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) pieces.push(next.value);
    return joinBytes(pieces);
  };
  const [stream] = await Promise.all([read(), write()]);
  return withHeader(kind, length, stream);
}

function bodyLengthOf(documents: Uint8Array[]): number {
  const length = documents.reduce((sum, document) => sum + document.length, 0);
  if (length > MAX_BODY_BYTES) throw new RangeError("the world is too large to be stored");
  return length;
}

function withHeader(kind: FileKind, bodyLength: number, stream: Uint8Array): Uint8Array {
  const file = joinBytes([new Uint8Array(AT.stream), stream]);
  const header = new DataView(file.buffer);
  file.set(new TextEncoder().encode(MAGIC[kind]));
  header.setUint32(AT.format, FORMAT, true);
  header.setUint32(AT.fileLength, file.length, true);
  header.setUint32(AT.bodyLength, bodyLength, true);
  header.setUint32(AT.checksum, crc32(file.subarray(AT.fileLength)), true);
  return file;
}

/** Whatever else goes wrong while a file's contents are read is the file's fault. */
export function reading<Result>(kind: FileKind, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof FileError || cause instanceof Misfit) throw cause;
    // The message may quote the file.
    const problem = (cause as Error).message.slice(0, 200).replace(/\p{Cc}+/gu, " ");
    throw new FileError("damaged", `the ${kind} is damaged: ${problem}`, { cause });
  }
}

export const isSave = (file: Uint8Array): boolean => magicOf(file) === MAGIC.save;

export function bodyOf(kind: FileKind, file: Uint8Array): FileBody {
  if (!ArrayBuffer.isView(file) || file.BYTES_PER_ELEMENT !== 1)
    throw new TypeError(`a ${kind} must be a Uint8Array`);
  const magic = magicOf(file);
  const other = kind === "save" ? "recording" : "save";
  if (magic === MAGIC[other]) throw new FileError("foreign", `this is a ${other}, not a ${kind}`);
  if (!MAGIC[kind].startsWith(magic))
    throw new FileError("foreign", `this is not a Gridmarch ${kind}, or its start is damaged`);
  const cutShort = (whole: string): Error =>
    new FileError("truncated", `the ${kind} is cut short: it has ${file.length} bytes of ${whole}`);
  if (file.length < AT.stream) throw cutShort(`at least ${AT.stream}`);

  const header = new DataView(file.buffer, file.byteOffset, AT.stream);
  const field = (name: keyof typeof AT): number => header.getUint32(AT[name], true);
  if (field("format") > FORMAT) {
    const formats = `a newer format (${field("format")}) than this version of Gridmarch reads (${FORMAT})`;
    throw new FileError("newer", `the ${kind} is of ${formats}`);
  }
  return reading(kind, () => {
    if (field("fileLength") > MAX_FILE_BYTES || field("bodyLength") > MAX_BODY_BYTES)
      throw new RangeError("it holds more than any world can");
    if (file.length < field("fileLength")) throw cutShort(String(field("fileLength")));
    if (file.length > field("fileLength")) throw new RangeError("it is longer than its header says");
    if (field("format") === 0 || field("checksum") !== crc32(file.subarray(AT.fileLength)))
      throw new Error("its checksum does not match");
    // A copy, since a replay reads on after the caller has its bytes back.
    return new FileBody(new Uint8Array(file.subarray(AT.stream)), field("bodyLength"));
  });
}
