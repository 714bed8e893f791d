import type { NavGrid } from "../../index.js";
import type { Tint } from "../view.js";
import type { Rgb } from "./materials.js";
import type { CellColors } from "./paint-cells.js";
import { labelRegions } from "./regions.js";

/** The legend in the page repeats these. */
const HEAT_STOPS: [penalty: number, color: Rgb][] = [
  [0, [255, 247, 200]],
  [4, [250, 200, 110]],
  [10, [238, 120, 70]],
  [30, [170, 40, 110]],
  [255, [40, 10, 90]],
];
const HEAT = Array.from({ length: 256 }, (_, penalty): Rgb => {
  const upper = Math.max(
    1,
    HEAT_STOPS.findIndex(([stop]) => stop >= penalty),
  );
  const [[low, from], [high, to]] = HEAT_STOPS.slice(upper - 1);
  const mix = (channel: number): number =>
    from[channel] + ((to[channel] - from[channel]) * (penalty - low)) / (high - low);
  return [mix(0), mix(1), mix(2)];
});

/** The largest region alone is pale, so that units show on it. */
const MAINLAND_COLOR: Rgb = [235, 225, 255];
const REGION_COLORS: Rgb[] = [
  [255, 110, 60],
  [190, 80, 255],
  [255, 220, 40],
  [30, 235, 210],
  [255, 80, 160],
  [60, 110, 255],
  [170, 255, 60],
  [200, 20, 30],
  [120, 60, 10],
];

/** The colours that an overlay lays on open cells. */
export function tintOf(tint: Tint, grid: NavGrid): CellColors | undefined {
  const { width, blocked, penalty } = grid;
  if (tint === "none") return undefined;
  if (tint === "penalties")
    return (x, y) => (blocked[y * width + x] ? undefined : HEAT[penalty[y * width + x]]);
  const labels = labelRegions(grid);
  const sizes = new Int32Array(labels.length + 1);
  for (let cell = 0; cell < labels.length; cell++) sizes[labels[cell]]++;
  const colors = new Map<number, Rgb>();
  let mainland = 1;
  for (let label = 1; label < sizes.length; label++) {
    if (sizes[label] > 0) colors.set(label, REGION_COLORS[colors.size % REGION_COLORS.length]);
    if (sizes[label] > sizes[mainland]) mainland = label;
  }
  colors.set(mainland, MAINLAND_COLOR);
  return (x, y) => colors.get(labels[y * width + x]);
}
