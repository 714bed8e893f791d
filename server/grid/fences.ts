import { checkBoolean } from "../../shared/checks.js";
import { BARS_BACK, BARS_BOTH, BARS_ON, HIDES, SIDE_BITS, SOUTH_SHIFT } from "../../shared/fences.js";
import type { FenceOptions, GridFence, Point, Rect } from "../../shared/space.js";
import { CLOSED, FENCED, OPENED } from "./change-log.js";
import { checkCell, type Size } from "./rect.js";

const BARS = BARS_BOTH | (BARS_BOTH << SOUTH_SHIFT);

export function checkFence(from: Point, to: Point, options: FenceOptions, grid: Size): GridFence {
  if (typeof options !== "object" || options === null)
    throw new TypeError("the fence's options must be an object, such as { oneWay: true }");
  const { oneWay = false, transparent = false } = options;
  const fence = {
    from: checkCell("the fence's from", from, grid),
    to: checkCell("the fence's to", to, grid),
    oneWay: checkBoolean("the fence's oneWay", oneWay),
    transparent: checkBoolean("the fence's transparent", transparent),
  };
  const [{ x, y }, end] = [fence.from, fence.to];
  if (Math.abs(end.x - x) + Math.abs(end.y - y) === 1) return fence;
  throw new RangeError(
    `a fence needs two cells that share a side, which ${x},${y} and ${end.x},${end.y} do not`,
  );
}

/** Where a plane holds a fence: in which cell's byte, in which of its bits, and as what value of those. */
export function placeOf({ from, to, oneWay, transparent }: GridFence): {
  area: Rect;
  mask: number;
  bits: number;
} {
  const shift = from.x === to.x ? SOUTH_SHIFT : 0;
  const bars = !oneWay ? BARS_BOTH : from.x + from.y < to.x + to.y ? BARS_BACK : BARS_ON;
  return {
    area: { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width: 1, height: 1 },
    mask: SIDE_BITS << shift,
    bits: (bars | (transparent ? 0 : HIDES)) << shift,
  };
}

/** Writes `values` over an area of a plane of fences, and returns the effects that this had. */
export function pasteFences(fences: Uint8Array, width: number, area: Rect, values: Uint8Array): number {
  let [added, removed] = [0, 0];
  for (let y = area.y, index = 0; y < area.y + area.height; y++) {
    const first = y * width + area.x;
    for (let cell = first; cell < first + area.width; cell++, index++) {
      added |= values[index] & ~fences[cell];
      removed |= fences[cell] & ~values[index];
      fences[cell] = values[index];
    }
  }
  return (added & BARS && CLOSED) | (removed & BARS && OPENED) | (added | removed && FENCED);
}

/** The field that plain data has for a plane: a copy, or none if the plane holds no fence. */
export const storedFences = (fenced: Uint8Array | undefined): { fences?: Uint8Array } =>
  fenced?.some(Boolean) ? { fences: fenced.slice() } : {};

/** Throws unless each side is empty or bars some step, and none lies on the grid's edge. */
export function checkFencePlane(fences: Uint8Array, { width, height }: Size): void {
  if (!(fences instanceof Uint8Array) || fences.length !== width * height)
    throw new RangeError(`the grid's fences must be ${width * height} bytes`);
  const isValid = (side: number, isInner: boolean): boolean =>
    side === 0 || (isInner && side <= (BARS_BOTH | HIDES) && side !== HIDES);
  for (let cell = 0; cell < fences.length; cell++) {
    if (fences[cell] === 0) continue;
    const [x, y] = [cell % width, Math.floor(cell / width)];
    if (
      !isValid(fences[cell] & SIDE_BITS, x < width - 1) ||
      !isValid(fences[cell] >> SOUTH_SHIFT, y < height - 1)
    )
      throw new RangeError(`the grid's fence at ${x},${y} is not a valid one`);
  }
}
