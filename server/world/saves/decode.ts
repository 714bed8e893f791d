import { Allowance, type Watchers } from "./allowance.js";
import type { FileBody } from "./body.js";
import { demand } from "./checks.js";
import { columnAt, parseIndex } from "./document-index.js";
import * as Token from "./tokens.js";

const ENDS_EARLY = "its data ends early";
const TOO_MUCH = "it holds more than any world can";
const UNEARNED = "it claims more than it holds";
/** No document has room for so many units, orders or outcomes. Only the cells of a grid may be more. */
const MAX_LIST_LENGTH = 2 ** 22;
/** As many as a `Set` takes, for the last call of a batch of entries, and the few of those before it. */
const MAX_IDS = 2 ** 24 + 2 ** 17;

export interface Guide {
  allowance?: Allowance;
  watchers?: Watchers;
  /** The path of the lists that may be of ids. Those are free, and lose their adjacent repeats. */
  ids?: string;
}

interface Cursor {
  at: number;
  end: number;
  token: number;
  repeats: number;
  integer: number;
  double: number;
  items: number | undefined;
  shapes: { keys: string[]; columns: number[]; blank: Record<string, unknown> }[];
  watcher: ((value: never) => void) | undefined;
  mayListIds: boolean;
}

/** Reads documents that lie one after another. The bytes may be anything: it throws, and never runs away. */
export class Decoder {
  /** Where the next document begins. */
  offset = 0;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private allowance = new Allowance(0);
  private cursors: Cursor[] = [];
  private strings: string[] = [];
  private stringsUsed = 0;
  private doubleAt = 0;
  private doublesEnd = 0;
  private lastDouble = 0;
  private words = 0;
  /** How many fewer than `words` count against the allowance. */
  private freeWords = 0;
  private idsLeft = 0;

  constructor(private readonly body: FileBody) {
    this.bytes = body.bytes;
    this.view = new DataView(body.bytes.buffer);
  }

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  /** What a document of this file starts with. */
  newAllowance(): Allowance {
    return new Allowance(this.body.stream.length);
  }

  next({ allowance = this.newAllowance(), watchers = {}, ids }: Guide = {}): unknown {
    const index = this.readIndex();
    this.allowance = allowance;
    this.strings = index.strings;
    this.stringsUsed = this.words = this.freeWords = 0;
    this.idsLeft = MAX_IDS;
    this.cursors = index.columns.map(({ bytes, shapes, fields, items }) => {
      const positions = new Map(fields);
      return {
        at: this.skip(bytes),
        end: this.offset,
        token: 0,
        repeats: 0,
        integer: 0,
        double: 0,
        items,
        shapes: shapes.map((keys) => ({
          keys,
          columns: keys.map((key) => positions.get(key) as number),
          // With each key its own already, assigning to `__proto__` sets a field like any other.
          blank: Object.fromEntries(keys.map((key) => [key, undefined])),
        })),
        watcher: undefined,
        mayListIds: false,
      };
    });
    const cursorAt = (path: string): Partial<Cursor> => this.cursors[columnAt(index, path)] ?? {};
    for (const [path, watcher] of Object.entries(watchers)) cursorAt(path).watcher = watcher;
    if (ids) cursorAt(ids).mayListIds = true;
    return this.read(0, 0);
  }

  /** Passes over a document without building it. */
  skipDocument(): void {
    for (const { bytes } of this.readIndex().columns) this.skip(bytes);
  }

  private readIndex(): Token.Index {
    const start = this.skip(8);
    const [doubles, length] = [start, start + 4].map((at) => this.view.getUint32(at, true));
    return parseIndex(length, this.body.stream.length, () => {
      this.doubleAt = this.skip(8 * doubles);
      this.doublesEnd = this.skip(length);
      return this.bytes.subarray(this.doublesEnd, this.offset);
    });
  }

  private skip(length: number): number {
    if (!Number.isInteger(length) || length < 0 || length > this.bytes.length - this.offset)
      throw new RangeError(ENDS_EARLY);
    this.offset += length;
    this.body.fillTo(this.offset);
    return this.offset - length;
  }

  private read(column: number, depth: number): unknown {
    const cursor = this.cursors[column];
    if (!cursor || depth > Token.MAX_DEPTH) throw new RangeError("its columns do not form a tree");
    const value = this.readValue(cursor, depth);
    cursor.watcher?.(value as never);
    return value;
  }

  private readValue(cursor: Cursor, depth: number): unknown {
    const token = this.nextToken(cursor);
    const payload = token >>> 3;
    switch (token & 7) {
      case Token.SIMPLE:
        return payload < Token.NEW_DOUBLE ? Token.CONSTANTS[payload] : this.readDouble(cursor, payload);
      case Token.INTEGER:
      case Token.HALF:
        cursor.integer += (payload >>> 1) ^ -(payload & 1);
        return (token & 7) === Token.HALF ? cursor.integer + 0.5 : cursor.integer;
      case Token.STRING:
        return this.readString(payload);
      case Token.RECORD:
        return this.readRecord(cursor, payload, depth);
      case Token.LIST:
        return this.readList(cursor, payload >>> 2, payload & 3, depth);
      default:
        this.spend(0);
        cursor.at += payload;
        if (cursor.at > cursor.end) throw new RangeError(ENDS_EARLY);
        return this.bytes.slice(cursor.at - payload, cursor.at);
    }
  }

  private nextToken(cursor: Cursor): number {
    if (cursor.repeats-- > 0) return cursor.token;
    let token = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      if (cursor.at === cursor.end) throw new RangeError(ENDS_EARLY);
      byte = this.bytes[cursor.at++];
      token |= (byte & 127) << shift;
    }
    const isRepeat = (token & 7) === Token.REPEAT;
    cursor.repeats = isRepeat ? (token >>> 3) - 1 : 0;
    if (!isRepeat) cursor.token = token;
    return cursor.token;
  }

  private readDouble(cursor: Cursor, which: number): number {
    if (which === Token.SAME_DOUBLE) return cursor.double;
    if (which === Token.NEW_DOUBLE) {
      if (this.doubleAt === this.doublesEnd) throw new RangeError(ENDS_EARLY);
      this.lastDouble = this.view.getFloat64(this.doubleAt, true);
      this.doubleAt += 8;
    }
    cursor.double = this.lastDouble;
    return cursor.double;
  }

  private readString(payload: number): string {
    const string = this.strings[payload === 0 ? this.stringsUsed++ : payload - 1];
    if (typeof string !== "string") throw new RangeError("one of its strings is missing");
    return string;
  }

  private readRecord(cursor: Cursor, shape: number, depth: number): object {
    if (shape >= cursor.shapes.length) throw new RangeError("one of its records has no fields listed");
    const { keys, columns, blank } = cursor.shapes[shape];
    this.spend(keys.length);
    const record = { ...blank };
    for (let index = 0; index < keys.length; index++)
      record[keys[index]] = this.read(columns[index], depth + 1);
    return record;
  }

  private readList(cursor: Cursor, length: number, type: number, depth: number): object {
    const column = cursor.items as number;
    if (cursor.mayListIds && type === Token.ARRAY) return this.readIds(column, length, depth);
    const isTyped = type === Token.INT32_ARRAY;
    // A set takes several times the room of a list.
    const free = isTyped ? Math.min(length, this.allowance.cells) : type === Token.SET ? -3 * length : 0;
    this.spend(length, free);
    demand(length <= Math.max(MAX_LIST_LENGTH, this.allowance.cells), UNEARNED);
    if (isTyped) {
      const numbers = new Int32Array(length);
      for (let index = 0; index < length; index++) numbers[index] = this.read(column, depth + 1) as number;
      return numbers;
    }
    const items: unknown[] = [];
    while (items.length < length) items.push(this.read(column, depth + 1));
    if (type === Token.MAP) return new Map(items as [unknown, unknown][]);
    return type === Token.SET ? new Set(items) : items;
  }

  /** A host may name a unit any number of times in a call, to the same effect as once. */
  private readIds(column: number, length: number, depth: number): unknown[] {
    this.spend(length, length);
    const ids: unknown[] = [];
    for (let index = 0; index < length; index++) {
      const id = this.read(column, depth + 1);
      if (index === 0 || id !== ids[ids.length - 1]) ids.push(id);
      if (ids.length > this.idsLeft) throw new RangeError(TOO_MUCH);
    }
    this.idsLeft -= ids.length;
    return ids;
  }

  private spend(values: number, free = 0): void {
    this.words += Token.WORDS_PER_OBJECT + values;
    this.freeWords += free;
    demand(this.words <= Token.MAX_WORDS, TOO_MUCH);
    demand(this.words - this.freeWords <= this.allowance.words, UNEARNED);
  }
}
