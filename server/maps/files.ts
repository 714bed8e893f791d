import { isAscii } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { checkHeap, checkJsonBulk } from "./bulk.js";

const NEWLINE = 10;
const MAX_FILE_MIB = 256;
/** A spreadsheet may save a million blank rows, and a scenario has as many full ones. */
const MAX_LINES = 2 ** 21;

/** A system error's cause in words, without its code and the path. */
export function fileProblem(error: unknown): Error {
  const description = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return description ? new Error(description, { cause: error }) : (error as Error);
}

export async function readBytes(file: string): Promise<Buffer> {
  try {
    const stats = await stat(file);
    if (stats.isDirectory()) throw new Error("this is a folder, not a file");
    if (!stats.isFile()) throw new Error("this is not a regular file");
    if (stats.size > MAX_FILE_MIB * 2 ** 20)
      throw new Error(`the file is past the limit of ${MAX_FILE_MIB} MiB`);
    // The system's own files, as in /proc, have no size and may have no end.
    return stats.size === 0 ? Buffer.alloc(0) : await readFile(file);
  } catch (error) {
    throw fileProblem(error);
  }
}

/** The file that `referrer` names by a relative path, which may have been written on Windows. */
export const beside = (referrer: string, path: string): string =>
  resolve(dirname(referrer), path.replaceAll("\\", "/"));

export function decodeText(bytes: Uint8Array): string {
  checkHeap(isAscii(bytes) ? bytes.length : 2 * bytes.length);
  return new TextDecoder().decode(bytes);
}

export interface Line {
  /** Counted from 1, blank lines included, as an editor shows it. */
  number: number;
  text: string;
}

/** The lines that are not blank, one at a time, so that a reader can refuse a file without splitting it all. */
export function* filledLines(text: string, spacesCount = false): Generator<Line, void> {
  let number = 0;
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r{0,2}\n|\r|$)/g)) {
    if (++number > MAX_LINES) throw new Error(`the file is past the limit of ${MAX_LINES} lines`);
    if ((spacesCount ? line : line.trim()) !== "") yield { number, text: line };
  }
}

export function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = 0; at < position; at++) if (text.charCodeAt(at) === NEWLINE) line++;
  return line;
}

export function parseJson(text: string): unknown {
  checkJsonBulk(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const end = text.trimEnd().length;
    const position = faultPosition(text, message);
    if (position >= end) throw new Error(`line ${lineAt(text, end)}: the JSON is cut off`);
    const cause = message.replace(/( in JSON)? at position.*|, (\.{3})?".*/s, "");
    throw new Error(`line ${lineAt(text, position)}: invalid JSON: ${cause}`);
  }
}

/** The text of a file that a level names. It may be any file at all, so nothing of it may be quoted yet. */
export async function readNamedText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  return bytes.includes(0) ? "" : decodeText(bytes);
}

/** As `parseJson`, for such a text. Anything but a record gives an empty one. */
export function parseNamedJson(text: string): Record<string, unknown> {
  try {
    return /^\s*\{/.test(text) ? (parseJson(text) as Record<string, unknown>) : {};
  } catch (error) {
    throw new Error((error as Error).message.replace(/(invalid JSON).*/s, "$1"));
  }
}

/** `JSON.parse` gives a position for some faults. For others it quotes the text, from ten characters before. */
function faultPosition(text: string, message: string): number {
  const quoted = /^Unexpected token '(.)', (\.{3})?"(.*)"/s.exec(message);
  if (quoted) return text.indexOf(quoted[3]) + (quoted[2] ? 10 : quoted[3].indexOf(quoted[1]));
  return message.includes("end of JSON") ? text.length : Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
}
