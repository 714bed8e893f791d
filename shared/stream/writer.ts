import { ADD, KINDS, REWIND } from "./format.js";

const utf8 = new TextEncoder();
/** Most texts are the traits or data of many units, and encoding one takes a microsecond. */
const encodedTexts = new Map<string, Uint8Array>();
const MOST_KEPT_TEXTS = 1024;

/** Bytes are copied this many at a time, so a buffer keeps as many spare. */
const WORD = 4;

/** Builds one message of the stream. */
export class StreamWriter {
  private bytes = new Uint8Array(256);
  private view = new DataView(this.bytes.buffer);
  length = 0;
  private slot = 0;
  /** Those of the last unit added, which the next need not repeat. */
  private traits = "";

  /** Good until the next `clear`. */
  get message(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  clear(): this {
    this.length = this.slot = 0;
    this.traits = "";
    return this;
  }

  /** Starts a record. */
  record(kind: number, slot: number): this {
    if (slot < this.slot) {
      this.whole(REWIND);
      this.slot = 0;
    }
    this.whole((slot - this.slot) * KINDS + kind);
    this.slot = slot;
    return this;
  }

  add(slot: number, id: number, traitsJson: string): this {
    this.record(ADD, slot)
      .whole(id)
      .text(traitsJson === this.traits ? "" : traitsJson);
    this.traits = traitsJson;
    return this;
  }

  whole(value: number): this {
    this.reserve(8);
    let rest = value;
    for (; rest >= 128; rest = rest < 2 ** 30 ? rest >> 7 : Math.floor(rest / 128))
      this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
    return this;
  }

  /** Two signed numbers as one whole one, which is small if both are (Szudzik's pairing). */
  pair(x: number, y: number): this {
    const a = x < 0 ? -2 * x - 1 : 2 * x;
    const b = y < 0 ? -2 * y - 1 : 2 * y;
    return this.whole(a < b ? b * b + a : a * a + a + b);
  }

  int16(value: number): this {
    const offset = this.take(2);
    this.view.setInt16(offset, value, true);
    return this;
  }

  float32(value: number): this {
    const offset = this.take(4);
    this.view.setFloat32(offset, value, true);
    return this;
  }

  float64(value: number): this {
    const offset = this.take(8);
    this.view.setFloat64(offset, value, true);
    return this;
  }

  text(value: string): this {
    if (value === "") return this.whole(0);
    if (!encodedTexts.has(value)) {
      if (encodedTexts.size === MOST_KEPT_TEXTS) encodedTexts.clear();
      encodedTexts.set(value, utf8.encode(value));
    }
    const encoded = encodedTexts.get(value) as Uint8Array;
    const offset = this.whole(encoded.length).take(encoded.length);
    this.bytes.set(encoded, offset);
    return this;
  }

  /** Appends part of what another writer holds, so that a record's body is encoded once for all who get it. */
  copy({ view }: StreamWriter, start: number, end: number): this {
    const offset = this.take(end - start) - start;
    for (let at = start; at < end; at += WORD) this.view.setInt32(offset + at, view.getInt32(at, true), true);
    return this;
  }

  private take(count: number): number {
    this.reserve(count);
    this.length += count;
    return this.length - count;
  }

  private reserve(count: number): void {
    if (this.length + count + WORD <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count + WORD));
    larger.set(this.bytes);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}
