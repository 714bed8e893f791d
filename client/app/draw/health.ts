import type { NavUnit } from "../../index.js";
import { type Camera, clamp } from "../camera.js";
import type { Context } from "./canvas.js";

/** What `data.health` is out of, unless `data.maxHealth` says. */
const FULL_HEALTH = 100;
const BARS_FROM_ZOOM = 8;
/** From nearly dead to whole. */
const COLORS = ["#ff5a4d", "#ffd23f", "#62d48a"];

/** Draws a bar over each of these units, into a context whose unit is the device pixel. */
export function drawHealthBars(context: Context, camera: Camera, units: NavUnit[]): void {
  if (camera.zoom < BARS_FROM_ZOOM) return;
  const { view, density } = camera;
  const scale = camera.zoom * density;
  const height = Math.round(clamp(0.14 * camera.zoom, 2, 5) * density);
  for (const { x, y, radius, data } of units) {
    const share = clamp(data.health / (data.maxHealth > 0 ? data.maxHealth : FULL_HEALTH), 0, 1);
    const width = Math.round(2 * radius * scale);
    const left = Math.round((x - radius - view.x) * scale);
    const top = Math.round((y - 1.25 * radius - view.y) * scale) - height;
    context.fillStyle = "#11161c";
    context.fillRect(left - 1, top - 1, width + 2, height + 2);
    context.fillStyle = COLORS[Math.floor(share * (COLORS.length - 0.01))];
    context.fillRect(left, top, width * share, height);
  }
}
