import * as Token from "./tokens.js";

const ENDS_EARLY = "its data ends early";

interface Cursor {
  at: number;
  end: number;
  token: number;
  repeats: number;
  integer: number;
  double: number;
  items: number | undefined;
  shapes: { keys: string[]; columns: number[]; blank: Record<string, unknown> }[];
}

/** Reads documents that lie one after another. The bytes may be anything: it throws, and never runs away. */
export class Decoder {
  private readonly view: DataView;
  private cursors: Cursor[] = [];
  private strings: string[] = [];
  private stringsUsed = 0;
  private doubleAt = 0;
  private doublesEnd = 0;
  private lastDouble = 0;
  private words = 0;

  constructor(
    private readonly bytes: Uint8Array,
    /** Where the next document begins. */
    public offset = 0,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  next(): unknown {
    const { view } = this;
    const start = this.skip(8);
    this.doubleAt = this.skip(8 * view.getUint32(start, true));
    this.doublesEnd = this.skip(view.getUint32(start + 4, true));
    const json = new TextDecoder().decode(this.bytes.subarray(this.doublesEnd, this.offset));
    const { strings, columns }: Token.Index = JSON.parse(json);
    this.strings = strings;
    this.stringsUsed = this.words = 0;
    this.cursors = columns.map(({ bytes, shapes, fields, items }) => {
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
      };
    });
    return this.read(0, 0);
  }

  private skip(length: number): number {
    if (!Number.isInteger(length) || length < 0 || length > this.bytes.length - this.offset)
      throw new RangeError(ENDS_EARLY);
    this.offset += length;
    return this.offset - length;
  }

  private read(column: number, depth: number): unknown {
    const cursor = this.cursors[column];
    if (!cursor || depth > Token.MAX_DEPTH) throw new RangeError("its columns do not form a tree");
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
    this.spend(length);
    const items: unknown[] = [];
    while (items.length < length) items.push(this.read(cursor.items as number, depth + 1));
    if (type === Token.INT32_ARRAY) return new Int32Array(items as number[]);
    if (type === Token.MAP) return new Map(items as [unknown, unknown][]);
    return type === Token.SET ? new Set(items) : items;
  }

  private spend(values: number): void {
    this.words += Token.WORDS_PER_OBJECT + values;
    if (this.words > Token.MAX_WORDS) throw new RangeError("it holds more than any world can");
  }
}
