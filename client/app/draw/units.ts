import type { NavUnit } from "../../index.js";
import type { Game } from "../game.js";
import type { Context } from "./canvas.js";
import { drawSprite, type Sheet, SPRITE_REACH, sheetOf } from "./unit-sprites.js";

/** Below this radius in CSS pixels a heading cannot be made out, and a plain dot is far cheaper. */
const SPRITES_FROM = 2.5;
const MAX_SPRITES = 3000;
const SMALLEST_DOT = 2.5;

/** Draws the units that are on screen, in device pixels, one owner at a time to spare changes of state. */
export function drawUnits(context: Context, game: Game): void {
  const { camera, selection } = game;
  const { view, density } = camera;
  const scale = camera.zoom * density;
  const { byOwner, count } = unitsInView(game);
  for (const [owner, units] of byOwner) {
    const color = game.colorOf(owner);
    const isOwn = owner === game.nav.owner;
    context.fillStyle = color;
    let sheetRadius = 0;
    let sheets: Sheet[] = [];
    for (const unit of units) {
      const x = (unit.x - view.x) * scale;
      const y = (unit.y - view.y) * scale;
      if (count > MAX_SPRITES || unit.radius * camera.zoom < SPRITES_FROM) {
        const side = Math.max(SMALLEST_DOT * density, 1.7 * unit.radius * scale);
        context.fillRect(x - side / 2, y - side / 2, side, side);
        continue;
      }
      if (unit.radius !== sheetRadius) {
        sheetRadius = unit.radius;
        sheets = (isOwn ? [false, true] : [false]).map((selected) =>
          sheetOf(color, selected, unit.radius * scale),
        );
      }
      drawSprite(context, sheets[isOwn && selection.ids.has(unit.id) ? 1 : 0], x, y, unit.heading);
    }
  }
}

function unitsInView({ camera, nav }: Game): { byOwner: Map<string, NavUnit[]>; count: number } {
  const { width, height } = camera.view;
  const byOwner = new Map<string, NavUnit[]>();
  let count = 0;
  for (const unit of nav.units.values()) {
    const reach = unit.radius * SPRITE_REACH;
    if (Math.abs(unit.x - camera.x) > width / 2 + reach || Math.abs(unit.y - camera.y) > height / 2 + reach)
      continue;
    const units = byOwner.get(unit.owner);
    if (units) units.push(unit);
    else byOwner.set(unit.owner, [unit]);
    count++;
  }
  return { byOwner, count };
}
