// The JSON at the head of a document, which lists its strings and columns.
import { scanJson } from "../../../shared/scan-json.js";
import { demand } from "./checks.js";
import type { Index } from "./tokens.js";

/** Its strings all differ, and so do its columns, so an index cannot shrink as far as padding does. */
const MOST = {
  bytes: (fileBytes: number) => 2 ** 25 + 640 * fileBytes,
  values: (fileBytes: number) => 2 ** 22 + 2 * fileBytes,
};
/** A list or a record takes as much as so many values. */
const VALUES_PER_OBJECT = 8;
const TOO_LARGE = "one of its indexes is larger than the file accounts for";

/** `read` gives its `length` bytes, and is called only if they are worth inflating. */
export function parseIndex(length: number, fileBytes: number, read: () => Uint8Array): Index {
  demand(length > 0, "one of its documents has no index");
  demand(length <= MOST.bytes(fileBytes), TOO_LARGE);
  const json = new TextDecoder().decode(read());
  let left = MOST.values(fileBytes);
  const spend = (values: number): void => {
    left -= values;
    demand(left >= 0, TOO_LARGE);
  };
  scanJson(json, { open: () => spend(VALUES_PER_OBJECT), comma: () => spend(1), close() {}, string() {} });
  return JSON.parse(json);
}

/** The position of the column at a path such as `units[].x`, or -1. */
export function columnAt({ columns }: Index, path: string): number {
  let position: number | undefined = 0;
  for (const step of path.match(/\[\]|\w+/g) ?? []) {
    const column: Index["columns"][number] | undefined = columns[position ?? -1];
    position = step === "[]" ? column?.items : new Map(column?.fields).get(step);
  }
  return position ?? -1;
}
