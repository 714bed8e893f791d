// The envelope of a save or a recording: a header, then the body as a raw DEFLATE stream.
import { deflateSync, Inflate } from "fflate";
import { crc32 } from "../base/hash.js";
import { joinBytes } from "./encode.js";

export type FileKind = "save" | "recording";

const FORMAT = 1;
const MAGIC: Record<FileKind, string> = { save: "GRIDMSAV", recording: "GRIDMREC" };
/** Where the header's 32-bit fields lie. The checksum is of all that follows it. */
const AT = { format: 8, checksum: 12, fileLength: 16, bodyLength: 20, stream: 24 };
export const MAX_BODY_BYTES = 256 * 2 ** 20;
/** A slice inflates to about a thousand times its size at most. */
const INFLATED_SLICE = 16_384;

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
    throw new FileError("damaged", `the ${kind} is damaged: ${(cause as Error).message}`, { cause });
  }
}

const magicOf = (file: Uint8Array): string => String.fromCharCode(...file.subarray(0, AT.format));

export const isSave = (file: Uint8Array): boolean => magicOf(file) === MAGIC.save;

export function bodyOf(kind: FileKind, file: Uint8Array): Uint8Array {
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
  if (file.length < field("fileLength")) throw cutShort(String(field("fileLength")));
  return reading(kind, () => {
    if (field("format") === 0 || field("checksum") !== crc32(file.subarray(AT.fileLength)))
      throw new Error("its checksum does not match");
    return inflate(file.subarray(AT.stream), field("bodyLength"));
  });
}

function inflate(stream: Uint8Array, length: number): Uint8Array {
  if (length > MAX_BODY_BYTES) throw new RangeError("it holds more than any world can");
  const body = new Uint8Array(length);
  let filled = 0;
  const inflater = new Inflate((piece) => {
    if (filled + piece.length > length) throw new RangeError("it holds more than its header says");
    body.set(piece, filled);
    filled += piece.length;
  });
  for (let at = 0; at < stream.length; at += INFLATED_SLICE)
    inflater.push(stream.subarray(at, at + INFLATED_SLICE), at + INFLATED_SLICE >= stream.length);
  if (filled < length) throw new RangeError("it holds less than its header says");
  return body;
}
