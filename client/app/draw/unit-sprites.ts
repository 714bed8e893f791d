import { type Context, fillCircle, newContext, TAU } from "./canvas.js";

export const HEADINGS = 32;
/** A sprite's half side in unit radii: room for the shadow and the selection ring. */
export const SPRITE_REACH = 1.3;
const COLUMNS = 8;
/** Zooming and new players make new sheets; past this many, all are painted afresh. */
const MAX_SHEETS = 96;
const INK = "#11161c";

/** One look of a unit, at every heading. */
export interface Sheet {
  canvas: HTMLCanvasElement;
  /** The side of one sprite, in pixels. */
  side: number;
}

const sheets = new Map<string, Sheet>();

export function sheetOf(color: string, isSelected: boolean, radiusPixels: number): Sheet {
  const side = Math.ceil(2 * SPRITE_REACH * radiusPixels);
  const key = `${color} ${isSelected} ${side}`;
  let sheet = sheets.get(key);
  if (!sheet) {
    if (sheets.size >= MAX_SHEETS) sheets.clear();
    sheet = paintSheet(color, isSelected, side);
    sheets.set(key, sheet);
  }
  return sheet;
}

export function drawSprite(
  context: Context,
  { canvas, side }: Sheet,
  x: number,
  y: number,
  heading: number,
): void {
  const frame = Math.round((heading / TAU) * HEADINGS) & (HEADINGS - 1);
  const left = (frame % COLUMNS) * side;
  const top = Math.floor(frame / COLUMNS) * side;
  context.drawImage(canvas, left, top, side, side, x - side / 2, y - side / 2, side, side);
}

function paintSheet(color: string, isSelected: boolean, side: number): Sheet {
  const context = newContext(COLUMNS * side, (HEADINGS / COLUMNS) * side);
  const radius = side / 2 / SPRITE_REACH;
  for (let frame = 0; frame < HEADINGS; frame++) {
    const [x, y] = [((frame % COLUMNS) + 0.5) * side, (Math.floor(frame / COLUMNS) + 0.5) * side];
    context.setTransform(radius, 0, 0, radius, x, y);
    fillCircle(context, 0.12, 0.2, 1, "rgb(0 0 0 / 0.3)");
    if (isSelected) fillCircle(context, 0, 0, 1.16, "#fff");
    fillCircle(context, 0, 0, isSelected ? 0.97 : 1, INK);
    fillCircle(context, 0, 0, 0.86, color);
    context.rotate((frame / HEADINGS) * TAU);
    context.fillStyle = "rgb(10 14 20 / 0.72)";
    context.fill(new Path2D("M.62 0L-.36 .46L-.12 0L-.36 -.46z"));
  }
  return { canvas: context.canvas, side };
}
