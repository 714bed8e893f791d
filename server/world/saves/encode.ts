import { type Coroutine, finish } from "../../search/coroutine.js";
import { ITEMS_PER_SLICE } from "./slices.js";
import * as Token from "./tokens.js";

/** What to store in place of some fields, by their path. A list hands its lens on to its items. */
export type Lens = { [field: string]: Lens | ((value: never) => unknown) | undefined };

const { SIMPLE, INTEGER, HALF, STRING, RECORD, LIST, BYTES, REPEAT } = Token;
const { NEW_DOUBLE, SAME_DOUBLE, ECHOED_DOUBLE } = Token;
/** Below this, a token has room for the difference between two integers. */
const INTEGER_LIMIT = 2 ** 26;

class Document {
  readonly columns: Column[] = [];
  readonly strings = new Map<string, number>();
  doubles = new DataView(new ArrayBuffer(1024));
  doubleCount = 0;
  lastDouble = 0.1;
  objects = 0;

  addDouble(value: number): void {
    if (8 * this.doubleCount === this.doubles.byteLength) {
      const larger = new Uint8Array(4 * this.doubles.byteLength);
      larger.set(new Uint8Array(this.doubles.buffer));
      this.doubles = new DataView(larger.buffer);
    }
    this.doubles.setFloat64(8 * this.doubleCount++, value, true);
    this.lastDouble = value;
  }
}

/** The fields that a record has had so far. Records of one column nearly always go on alike. */
class Shape {
  number = -1;
  likely: Shape | undefined = undefined;
  readonly longer = new Map<string, Shape>();

  constructor(
    private readonly shorter: Shape | undefined,
    readonly lastKey: string,
    readonly column: Column,
  ) {}

  get keys(): string[] {
    const keys: string[] = [];
    for (let shape: Shape = this; shape.shorter; shape = shape.shorter) keys.push(shape.lastKey);
    return keys.reverse();
  }
}

class Column {
  readonly position: number;
  readonly shapes: string[][] = [];
  readonly fields = new Map<string, Column>();
  items: Column | undefined = undefined;
  bytes = new Uint8Array(16);
  length = 0;
  values = 0;
  private token = -1;
  private repeats = 0;
  private integer = 0;
  private double = Number.NaN;
  private string: string | undefined = undefined;
  private stringNumber = 0;
  private readonly noFields: Shape = new Shape(undefined, "", this);

  constructor(
    private readonly document: Document,
    private readonly depth: number,
    private readonly lens: Lens | undefined,
    private readonly convert: ((value: never) => unknown) | undefined,
  ) {
    if (depth > Token.MAX_DEPTH) throw new RangeError("the data is nested too deeply to be stored");
    this.position = document.columns.push(this) - 1;
  }

  add(value: unknown): void {
    if (typeof value === "number") this.addNumber(value);
    else if (value === undefined) this.put(SIMPLE);
    else if (typeof value === "boolean") this.put(((value ? 3 : 2) << 3) | SIMPLE);
    else if (typeof value === "string") this.addString(value);
    else if (typeof value !== "object" || value === null) this.put((1 << 3) | SIMPLE);
    else this.addObject(value);
  }

  /** As `add`, for a document's value. It pauses within the long lists near the top. */
  *addInSlices(value: unknown): Coroutine<void> {
    const list = value instanceof Map ? [...value] : value;
    if (Array.isArray(list)) {
      this.document.objects++;
      const items = this.beginList(list.length, list === value ? Token.ARRAY : Token.MAP);
      for (let index = 0; index < list.length; index++) {
        items.add(list[index]);
        if (index % ITEMS_PER_SLICE === 0) yield;
      }
    } else if (this.depth < 2 && value?.constructor === Object) {
      this.document.objects++;
      let shape = this.noFields;
      for (const [key, field] of Object.entries(value)) {
        shape = this.lengthen(shape, key);
        yield* shape.column.addInSlices(field);
        yield;
      }
      this.putShape(shape);
    } else this.add(value);
  }

  endRun(): void {
    if (this.repeats > 0) this.write(this.repeats === 1 ? this.token : (this.repeats << 3) | REPEAT);
    this.values += this.repeats;
    this.repeats = 0;
  }

  private addNumber(value: number): void {
    const whole = Math.floor(value);
    const isSmall = whole < INTEGER_LIMIT && whole > -INTEGER_LIMIT;
    if (isSmall && whole === value && !Object.is(value, -0)) this.addInteger(whole | 0, INTEGER);
    else if (isSmall && whole + 0.5 === value) this.addInteger(whole | 0, HALF);
    else if (value === this.double) this.put((SAME_DOUBLE << 3) | SIMPLE);
    else if (Number.isNaN(value)) this.put((4 << 3) | SIMPLE);
    else {
      const isEcho = value === this.document.lastDouble && this.document.doubleCount > 0;
      if (!isEcho) this.document.addDouble(value);
      this.double = value;
      this.put(((isEcho ? ECHOED_DOUBLE : NEW_DOUBLE) << 3) | SIMPLE);
    }
  }

  private addInteger(value: number, kind: number): void {
    const difference = value - this.integer;
    this.integer = value;
    this.put((((difference << 1) ^ (difference >> 31)) << 3) | kind);
  }

  private addString(value: string): void {
    const { strings } = this.document;
    const known = value === this.string ? this.stringNumber : strings.get(value);
    if (known === undefined) strings.set(value, strings.size + 1);
    this.string = value;
    this.stringNumber = known ?? strings.size;
    this.put(((known ?? 0) << 3) | STRING);
  }

  private addObject(value: object): void {
    this.document.objects++;
    if (Array.isArray(value)) this.addList(value, Token.ARRAY);
    else if (value.constructor === Object) this.addRecord(value as Record<string, unknown>);
    else if (value instanceof Int32Array) this.addNumbers(value, Token.INT32_ARRAY);
    else if (value instanceof Float64Array) this.addNumbers(value, Token.ARRAY);
    else if (value instanceof Uint8Array) this.addBytes(value);
    else if (value instanceof Set) this.addList([...value], Token.SET);
    else if (value instanceof Map) this.addList([...value], Token.MAP);
    else this.addRecord(value as Record<string, unknown>);
  }

  private addRecord(record: Record<string, unknown>): void {
    let shape = this.noFields;
    for (const key in record) {
      shape = shape.likely?.lastKey === key ? shape.likely : this.lengthen(shape, key);
      const { column } = shape;
      column.add(column.convert ? column.convert(record[key] as never) : record[key]);
    }
    this.putShape(shape);
  }

  private putShape(shape: Shape): void {
    if (shape.number < 0) shape.number = this.shapes.push(shape.keys) - 1;
    this.put((shape.number << 3) | RECORD);
  }

  private lengthen(shape: Shape, key: string): Shape {
    shape.likely = shape.longer.get(key) ?? new Shape(shape, key, this.columnOf(key));
    shape.longer.set(key, shape.likely);
    return shape.likely;
  }

  private columnOf(key: string): Column {
    const lens = this.lens && Object.hasOwn(this.lens, key) ? this.lens[key] : undefined;
    const [inner, convert] = typeof lens === "function" ? [undefined, lens] : [lens, undefined];
    const column = this.fields.get(key) ?? new Column(this.document, this.depth + 1, inner, convert);
    this.fields.set(key, column);
    return column;
  }

  private beginList(length: number, type: number): Column {
    this.put((((length << 2) | type) << 3) | LIST);
    this.items ??= new Column(this.document, this.depth + 1, this.lens, undefined);
    return this.items;
  }

  private addList(list: unknown[], type: number): void {
    const items = this.beginList(list.length, type);
    for (let index = 0; index < list.length; index++) items.add(list[index]);
  }

  private addNumbers(list: Int32Array | Float64Array, type: number): void {
    const items = this.beginList(list.length, type);
    for (let index = 0; index < list.length; index++) items.addNumber(list[index]);
  }

  private addBytes(bytes: Uint8Array): void {
    this.put((bytes.length << 3) | BYTES);
    this.token = -1;
    if (this.length + bytes.length > this.bytes.length) this.grow(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  private put(token: number): void {
    if (token === this.token) this.repeats++;
    else {
      this.endRun();
      this.write(token);
      this.token = token;
      this.values++;
    }
  }

  private write(token: number): void {
    if (this.length + 5 > this.bytes.length) this.grow(5);
    let rest = token;
    for (; rest > 127; rest >>= 7) this.bytes[this.length++] = rest | 128;
    this.bytes[this.length++] = rest;
  }

  private grow(more: number): void {
    const larger = new Uint8Array(4 * this.length + more);
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
  }
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}

export const encode = (value: unknown): Uint8Array => finish(encodeInSlices(value));

/** Equal data gives equal bytes. Throws rather than write what `Decoder` would refuse. */
export function* encodeInSlices(value: unknown, lens?: Lens): Coroutine<Uint8Array> {
  const document = new Document();
  yield* new Column(document, 0, lens, undefined).addInSlices(value);
  const { columns, doubleCount, objects } = document;
  for (const column of columns) column.endRun();
  if (columns.reduce((sum, { values }) => sum + values, objects * Token.WORDS_PER_OBJECT) > Token.MAX_WORDS)
    throw new RangeError("the world is too large to be stored");
  const index: Token.Index = {
    strings: [...document.strings.keys()],
    columns: columns.map(({ length, shapes, fields, items }) => ({
      bytes: length,
      shapes,
      fields: Array.from(fields, ([key, { position }]) => [key, position]),
      items: items?.position,
    })),
  };
  const json = new TextEncoder().encode(JSON.stringify(index));
  const lengths = new DataView(new ArrayBuffer(8));
  lengths.setUint32(0, doubleCount, true);
  lengths.setUint32(4, json.length, true);
  return joinBytes([
    new Uint8Array(lengths.buffer),
    new Uint8Array(document.doubles.buffer, 0, 8 * doubleCount),
    json,
    ...columns.map(({ bytes, length }) => bytes.subarray(0, length)),
  ]);
}
