/** A longer copy of a typed array. */
export function grown<Numbers extends Float64Array | Int32Array | Uint8Array>(
  old: Numbers,
  length: number,
): Numbers {
  const longer = new (old.constructor as new (length: number) => Numbers)(length);
  longer.set(old);
  return longer;
}
