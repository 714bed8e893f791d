import { Decoder } from "../../server/world/saves/decode.js";
import { encode } from "../../server/world/saves/encode.js";
import { bodyOf, type FileKind, seal } from "../../server/world/saves/file.js";

/** A file's contents: its header, the meaning, the detail, and for a recording lists of entries. */
export function documentsOf(kind: FileKind, file: Uint8Array) {
  const decoder = new Decoder(bodyOf(kind, file));
  const documents = [];
  while (!decoder.isAtEnd) documents.push(decoder.next());
  return documents;
}

/** All its documents, inflated. */
export function bytesOf(kind: FileKind, file: Uint8Array) {
  const body = bodyOf(kind, file);
  body.fillTo(body.bytes.length);
  return body.bytes;
}

/** With a good checksum, whatever it holds. */
export const fileOf = (kind: FileKind, documents: unknown[]) => seal(kind, documents.map(encode));

/** As if from a release with other internals: nothing of its detail can be used. */
export function fromOtherVersion(kind: FileKind, file: Uint8Array) {
  const [header, meaning, , ...entries] = documentsOf(kind, file);
  return fileOf(kind, [{ ...header, simulation: "another" }, meaning, { unheardOf: [1, 2] }, ...entries]);
}
