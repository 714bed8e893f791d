import { SIDE_BITS, SOUTH_SHIFT, sideOf } from "../../../../shared/fences.js";
import { cellsOf, type Size } from "../../../grid/rect.js";
import type { Frame } from "./frame.js";

type Fenced = Size & { fences?: Uint8Array };

function sideAt({ width, height, fences }: Fenced, x: number, y: number, isSouth: boolean): number {
  return fences && x < width && y < height ? sideOf(fences, y * width + x, isSouth) : 0;
}

/** A level's fences on a ground that may be larger, with each side on which the saved world differs from its former level. */
export function mergeFences(
  saved: Fenced,
  former: Fenced,
  level: Fenced,
  ground: Size,
  frame: Frame,
): Uint8Array | undefined {
  if (!(saved.fences || former.fences || level.fences)) return undefined;
  const merged = new Uint8Array(cellsOf(ground));
  for (let y = 0; level.fences && y < level.height; y++)
    merged.set(level.fences.subarray(y * level.width, (y + 1) * level.width), y * ground.width);
  const keepSide = (x: number, y: number, isSouth: boolean): void => {
    const side = sideAt(saved, x, y, isSouth);
    if (side === sideAt(former, x, y, isSouth)) return;
    const pair = { x, y, width: isSouth ? 1 : 2, height: isSouth ? 2 : 1 };
    // One that the world removed needs no room.
    if (side === 0 && !frame.holds(pair)) return;
    const moved = frame.keep("a fence", pair);
    const [cell, shift] = [moved.y * ground.width + moved.x, isSouth ? SOUTH_SHIFT : 0];
    merged[cell] = (merged[cell] & ~(SIDE_BITS << shift)) | (side << shift);
  };
  for (let y = 0; y < saved.height; y++) {
    for (let x = 0; x < saved.width; x++) {
      keepSide(x, y, false);
      keepSide(x, y, true);
    }
  }
  return merged;
}
