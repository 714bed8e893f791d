import type { NavUnit } from "../../index.js";
import type { View } from "../view.js";
import type { Context } from "./canvas.js";
import { CrowdBuffer, MAX_STAMP_SIDE } from "./crowd-buffer.js";
import { drawHealthBars } from "./health.js";
import { drawSprite, type Look, SPRITE_REACH, sheetOf } from "./unit-sprites.js";

/** However far the view is zoomed out, in CSS pixels. */
const SMALLEST_RADIUS = 2;
/** With more units than this on screen, they are stamped: on whole pixels, but far cheaper. */
const CROWD_FROM = 400;
/** The same, where stamping would also cost sharpness. */
const COARSE_CROWD_FROM = 1200;
/** A crowd is stamped at the screen's own density only if that takes no more pixels than this. */
const MAX_CROWD_PIXELS = 2_500_000;

/** Units that look alike. */
interface Batch extends Look {
  radius: number;
  units: NavUnit[];
}

let crowd: CrowdBuffer | undefined;

/** Draws the units that are on screen, into a context whose unit is the device pixel. */
export function drawUnits(context: Context, view: View): void {
  const { view: area, zoom, density, width, height } = view.camera;
  const { bySide, count, withHealth } = batchesInView(view);
  const crowdDensity = width * height * density ** 2 > MAX_CROWD_PIXELS ? 1 : density;
  const isCrowd = count > (crowdDensity < density ? COARSE_CROWD_FROM : CROWD_FROM);
  const buffer = isCrowd ? crowdBuffer(width * crowdDensity, height * crowdDensity) : undefined;

  for (const [side, batches] of bySide) {
    for (const batch of batches) {
      const { radius, units } = batch;
      const cssRadius = Math.max(SMALLEST_RADIUS, radius * zoom);
      const isStamped = buffer && 2 * SPRITE_REACH * cssRadius * crowdDensity < MAX_STAMP_SIDE;
      const pixelRatio = isStamped ? crowdDensity : density;
      const scale = zoom * pixelRatio;
      const sheet = sheetOf(view.colorOf(side), batch, cssRadius * pixelRatio);
      const stamps = isStamped ? buffer.stampsOf(sheet) : undefined;
      for (const unit of units) {
        const x = (unit.x - area.x) * scale;
        const y = (unit.y - area.y) * scale;
        if (stamps) buffer?.stamp(stamps, x, y, unit.heading);
        else drawSprite(context, sheet, x, y, unit.heading);
      }
    }
  }
  buffer?.flush(context, density / crowdDensity);
  drawHealthBars(context, view.camera, withHealth);
}

function crowdBuffer(width: number, height: number): CrowdBuffer {
  const [columns, rows] = [Math.ceil(width), Math.ceil(height)];
  if (crowd?.width !== columns || crowd.height !== rows) crowd = new CrowdBuffer(columns, rows);
  return crowd;
}

function batchesInView(view: View): { bySide: Map<string, Batch[]>; count: number; withHealth: NavUnit[] } {
  const { camera, nav, selection } = view;
  const { x, y } = camera;
  const { width, height } = camera.view;
  const bySide = new Map<string, Batch[]>();
  const withHealth: NavUnit[] = [];
  let count = 0;
  let side: string | undefined;
  let batches: Batch[] = [];
  for (const unit of nav.units.values()) {
    const { radius } = unit;
    const reach = radius * SPRITE_REACH;
    if (Math.abs(unit.x - x) > width / 2 + reach || Math.abs(unit.y - y) > height / 2 + reach) continue;
    if (view.sideOf(unit) !== side) {
      side = view.sideOf(unit);
      batches = bySide.get(side) ?? [];
      bySide.set(side, batches);
    }
    batchOf(batches, radius, selection.ids.has(unit.id), unit.activity === "hold").units.push(unit);
    if (typeof unit.data.health === "number") withHealth.push(unit);
    count++;
  }
  return { bySide, count, withHealth };
}

function batchOf(batches: Batch[], radius: number, isSelected: boolean, isHolding: boolean): Batch {
  for (const batch of batches) {
    if (batch.radius === radius && batch.isSelected === isSelected && batch.isHolding === isHolding)
      return batch;
  }
  batches.push({ radius, isSelected, isHolding, units: [] });
  return batches[batches.length - 1];
}
