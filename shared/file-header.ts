// The first bytes of a save or a recording, which tell a reader how many more are worth fetching.
export type FileKind = "save" | "recording";

export const MAGIC: Record<FileKind, string> = { save: "GRIDMSAV", recording: "GRIDMREC" };
/** Where the header's 32-bit fields lie. The checksum is of all that follows it. */
export const AT = { format: 8, checksum: 12, fileLength: 16, bodyLength: 20, stream: 24 };
export const HEADER_BYTES = AT.stream;
export const MAX_BODY_BYTES = 256 * 2 ** 20;
/** DEFLATE adds a little to what it cannot shrink. */
export const MAX_FILE_BYTES = MAX_BODY_BYTES + 2 ** 22;

export const magicOf = (file: Uint8Array): string => String.fromCharCode(...file.subarray(0, AT.format));

/** From a file's header: how many of its bytes it takes to open it, or to say what is wrong with it. */
export function bytesToRead(kind: FileKind, start: Uint8Array): number {
  if (start.length < HEADER_BYTES || magicOf(start) !== MAGIC[kind]) return HEADER_BYTES;
  const length = new DataView(start.buffer, start.byteOffset).getUint32(AT.fileLength, true);
  // One more shows a file that goes on past its end.
  return length > MAX_FILE_BYTES ? HEADER_BYTES : Math.max(HEADER_BYTES, length + 1);
}
