// A plane holds one byte for each cell of a grid, row by row.
import type { Rect } from "../../shared/space.js";

export const wordsOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The planes' bytes over `area`, one plane after the other. */
export function readPlanes(planes: Uint8Array[], width: number, area: Rect, into: Uint8Array): void {
  const rowsAtOnce = area.width === width ? area.height : 1;
  const length = rowsAtOnce * area.width;
  let offset = 0;
  for (const plane of planes) {
    for (let y = area.y; y < area.y + area.height; y += rowsAtOnce, offset += length) {
      const first = y * width + area.x;
      into.set(plane.subarray(first, first + length), offset);
    }
  }
}

/** Writes `values` over an area, and returns the effects that this had. */
export function paste(
  plane: Uint8Array,
  width: number,
  area: Rect,
  values: Uint8Array,
  ifRaised: number,
  ifLowered: number,
): number {
  let effects = 0;
  for (let y = area.y, index = 0; y < area.y + area.height; y++) {
    const first = y * width + area.x;
    for (let cell = first; cell < first + area.width; cell++, index++) {
      if (values[index] === plane[cell]) continue;
      effects |= values[index] > plane[cell] ? ifRaised : ifLowered;
      plane[cell] = values[index];
    }
  }
  return effects;
}

/** For each row in which two sets of planes differ, the stretch from its first difference to its last. */
export function differingRuns(planes: Uint8Array[], others: Uint8Array[], width: number): Rect[] {
  const runs: Rect[] = [];
  for (let y = 0, start = 0; start < planes[0].length; y++, start += width) {
    let [first, last] = [width, -1];
    for (const [index, plane] of planes.entries()) {
      const other = others[index];
      for (let x = 0; x < width; x++) {
        if (plane[start + x] === other[start + x]) continue;
        first = Math.min(first, x);
        last = Math.max(last, x);
      }
    }
    if (last >= 0) runs.push({ x: first, y, width: last + 1 - first, height: 1 });
  }
  return runs;
}
