/** A copy of `array` with room for at least `length` numbers. It doubles, so that growth is cheap on average. */
export function grown(array: Int32Array, length: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

/** `array` itself if it has room for `length` numbers, or else a larger copy. */
export function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  return length <= array.length ? array : grown(array, length);
}

/** A float as two 32-bit integers, so that it can cross threads in an answer. */
export const halvesOf = (float: number): Int32Array => new Int32Array(Float64Array.of(float).buffer);

export const floatFrom = (low: number, high: number): number =>
  new Float64Array(Int32Array.of(low, high).buffer)[0];
