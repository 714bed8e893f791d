/** Scratch memory that only ever grows: the array itself if it is long enough, and else a longer copy. */
export function atLeast<T extends Uint8Array | Int32Array | Float64Array>(array: T, length: number): T {
  if (array.length >= length) return array;
  const larger = new (array.constructor as new (length: number) => T)(2 * length);
  larger.set(array);
  return larger;
}
