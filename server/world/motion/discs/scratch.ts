// Memory that lasts one tick serves every world of the thread, so that among many small ones it stays in the cache.
import { grown } from "../../base/grown.js";

type Numbers = Uint8Array | Int32Array | Float64Array;

/** An array that only ever grows, and whose contents are whatever its last user left. */
export class Scratch<T extends Numbers> {
  constructor(public array: T) {}

  /** It keeps its contents if it has to grow. */
  atLeast(length: number): T {
    if (this.array.length < length) this.array = grown(this.array, 2 * length);
    return this.array;
  }

  zeros(length: number): T {
    return this.atLeast(length).fill(0, 0, length) as T;
  }
}

export const bytes = (): Scratch<Uint8Array> => new Scratch(new Uint8Array(0));
export const integers = (): Scratch<Int32Array> => new Scratch(new Int32Array(0));
export const floats = (): Scratch<Float64Array> => new Scratch(new Float64Array(0));
