import { sideOf } from "../../../shared/fences.js";
import type { NavGrid } from "../../index.js";

/**
 * Labels connected open cells, only to colour them: each gets 1 + the index of its region's first cell, and
 * blocked cells 0. Side neighbours are enough, as a diagonal step needs both cells beside it open.
 */
export function labelRegions({
  blocked,
  fenced,
  width,
}: Pick<NavGrid, "blocked" | "fenced" | "width">): Int32Array {
  const labels = new Int32Array(blocked.length);
  const rootOf = (cell: number): number => {
    let root = cell;
    while (labels[root] - 1 !== root) {
      labels[root] = labels[labels[root] - 1];
      root = labels[root] - 1;
    }
    return root;
  };
  for (let cell = 0; cell < blocked.length; cell++) {
    if (blocked[cell]) continue;
    const joinsLeft = cell % width > 0 && !blocked[cell - 1] && !(fenced && sideOf(fenced, cell - 1, false));
    labels[cell] = joinsLeft ? labels[cell - 1] : cell + 1;
    if (cell < width || blocked[cell - width]) continue;
    if (fenced ? sideOf(fenced, cell - width, true) : joinsLeft && !blocked[cell - width - 1]) continue;
    const [own, above] = [rootOf(cell), rootOf(cell - width)];
    labels[Math.max(own, above)] = Math.min(own, above) + 1;
  }
  // Every cell points at an earlier one, so a single pass in order finishes the job.
  for (let cell = 0; cell < labels.length; cell++) if (labels[cell]) labels[cell] = labels[labels[cell] - 1];
  return labels;
}
