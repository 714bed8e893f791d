import { type Context, fillCircle, newContext, TAU } from "./canvas.js";

/** A sprite's half side in unit radii: room for the shadow and the selection ring. */
export const SPRITE_REACH = 1.3;
const HEADINGS = 32;
const COLUMNS = 8;
/** A larger unit is drawn by enlarging a sprite of this side. */
const MAX_SIDE = 192;
/** Zooming and new players make new sheets; past this many pixels, all are painted afresh. */
const MAX_CACHED_PIXELS = 16_000_000;
/** Below this radius in pixels an arrow only muddies the colour. */
const ARROW_FROM = 3.5;
const INK = "#11161c";

/** One look of a unit, at every heading. */
export interface Sheet {
  context: Context;
  /** The side of one sprite as painted, and as drawn, in pixels. */
  side: number;
  drawnSide: number;
}

const sheets = new Map<string, Sheet>();
let cachedPixels = 0;

export interface Look {
  isSelected: boolean;
  /** It stands on a square, as on a plinth. */
  isHolding: boolean;
}

export function sheetOf(color: string, look: Look, radiusPixels: number): Sheet {
  const drawnSide = Math.round(2 * SPRITE_REACH * radiusPixels);
  const key = `${color} ${look.isSelected} ${look.isHolding} ${drawnSide}`;
  const cached = sheets.get(key);
  if (cached) return cached;
  if (cachedPixels > MAX_CACHED_PIXELS) {
    sheets.clear();
    cachedPixels = 0;
  }
  const side = Math.min(MAX_SIDE, drawnSide);
  const sheet = { context: paintSprites(color, look, side), side, drawnSide };
  sheets.set(key, sheet);
  cachedPixels += HEADINGS * side * side;
  return sheet;
}

export const frameOf = (heading: number): number => Math.round((heading / TAU) * HEADINGS) & (HEADINGS - 1);
const columnOf = (frame: number): number => frame % COLUMNS;
const rowOf = (frame: number): number => Math.floor(frame / COLUMNS);

export function drawSprite(onto: Context, sheet: Sheet, x: number, y: number, heading: number): void {
  const { context, side, drawnSide } = sheet;
  const frame = frameOf(heading);
  const half = drawnSide / 2;
  onto.drawImage(
    context.canvas,
    columnOf(frame) * side,
    rowOf(frame) * side,
    side,
    side,
    x - half,
    y - half,
    drawnSide,
    drawnSide,
  );
}

/** By frame. */
export function spritePixels({ context, side }: Sheet): ImageData[] {
  // Reading a copy lets the sheet itself stay on the graphics card.
  const copy = newContext(context.canvas.width, context.canvas.height, { willReadFrequently: true });
  copy.drawImage(context.canvas, 0, 0);
  return Array.from({ length: HEADINGS }, (_, frame) =>
    copy.getImageData(columnOf(frame) * side, rowOf(frame) * side, side, side),
  );
}

function paintSprites(color: string, { isSelected, isHolding }: Look, side: number): Context {
  const context = newContext(COLUMNS * side, (HEADINGS / COLUMNS) * side);
  const radius = side / 2 / SPRITE_REACH;
  const arrow = new Path2D("M.62 0L-.36 .46L-.12 0L-.36 -.46z");
  for (let frame = 0; frame < HEADINGS; frame++) {
    context.setTransform(radius, 0, 0, radius, (columnOf(frame) + 0.5) * side, (rowOf(frame) + 0.5) * side);
    fillCircle(context, 0.12, 0.2, 1, "rgb(0 0 0 / 0.3)");
    if (isHolding) {
      context.fillStyle = isSelected ? "#fff" : color;
      context.fillRect(-1.16, -1.16, 2.32, 2.32);
      context.fillStyle = INK;
      context.fillRect(-1, -1, 2, 2);
    } else if (isSelected) fillCircle(context, 0, 0, 1.16, "#fff");
    fillCircle(context, 0, 0, isSelected ? 0.97 : 1, INK);
    fillCircle(context, 0, 0, 0.86, color);
    if (radius < ARROW_FROM) continue;
    context.rotate((frame / HEADINGS) * TAU);
    context.fillStyle = "rgb(10 14 20 / 0.72)";
    context.fill(arrow);
  }
  return context;
}
