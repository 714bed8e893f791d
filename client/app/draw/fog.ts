import { areFriends } from "../../../shared/alliances.js";
import { HIDES } from "../../../shared/fences.js";
import { isLineClear } from "../../../shared/supercover.js";
import type { NavGrid, Point, Rect } from "../../index.js";
import { contains, grow } from "../geometry.js";
import type { View } from "../view.js";
import { type Context, contextOf, TAU } from "./canvas.js";

/** CSS pixels to one of the canvas. */
const COARSENESS = 8;
const REFRESH_MS = 50;
/** Of the units within a square of this share of their sight, one sees for all. */
const SQUARE_SHARE = 1 / 8;
const RAYS = Array.from({ length: 48 }, (_, ray) => [Math.cos((TAU * ray) / 48), Math.sin((TAU * ray) / 48)]);
const RAY_STEP = 0.5;

/** Darkens what no unit of the player's team or its allies has in sight. It is only a picture: the server decides what is sent. */
export class FogLayer {
  private readonly context: Context;
  private drawnAtMs = Number.NEGATIVE_INFINITY;
  private drawnRevision = -1;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly view: View,
  ) {
    this.context = contextOf(canvas);
    canvas.hidden = !view.fog;
  }

  draw(nowMs: number): void {
    const { context, view } = this;
    const { camera, fog } = view;
    if (!fog || (nowMs - this.drawnAtMs < REFRESH_MS && camera.revision === this.drawnRevision)) return;
    this.drawnAtMs = nowMs;
    this.drawnRevision = camera.revision;
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side / COARSENESS));
    paintFog(context, view, camera.view, { width, height });
    context.resetTransform();
    context.globalCompositeOperation = "copy";
    context.filter = "blur(1px)";
    // A little too large, as blurring fades the picture's own edge.
    context.drawImage(context.canvas, -1, -1, width + 2, height + 2);
  }
}

/** Makes a canvas into a picture of the fog over an area, with this many pixels. */
export function paintFog(
  context: Context,
  { nav, fog }: View,
  area: Rect,
  { width, height }: Pick<Rect, "width" | "height">,
): void {
  Object.assign(context.canvas, { width, height });
  if (!fog) return;
  const { sight } = fog;
  context.scale(width / area.width, height / area.height);
  context.translate(-area.x, -area.y);
  context.fillStyle = "rgb(10 14 22 / 0.58)";
  context.fillRect(area.x, area.y, area.width, area.height);

  context.globalCompositeOperation = "destination-out";
  context.fillStyle = "#000";
  const near = grow(area, sight);
  const side = Math.max(sight * SQUARE_SHARE, area.width / width);
  const squares = new Set<number>();
  for (const unit of nav.units.values()) {
    const isOurs = unit.owner === nav.owner || (unit.team && areFriends(nav.alliances, unit.team, nav.team));
    const square = Math.floor(unit.y / side) * 2 ** 15 + Math.floor(unit.x / side);
    if (!isOurs || !contains(near, unit) || squares.has(square)) continue;
    squares.add(square);
    context.beginPath();
    if (fog.walls) traceSight(context, nav.grid, unit, sight);
    else context.arc(unit.x, unit.y, sight, 0, TAU);
    context.fill();
  }
}

/** The outline of what rays from a point reach, each up to and into the first wall or fence. */
function traceSight(context: Context, grid: NavGrid, { x, y }: Point, sight: number): void {
  const fences = { width: grid.width, fenced: grid.fenced, fenceBits: HIDES, hides: () => false };
  for (const [dx, dy] of RAYS) {
    const pointAt = (length: number): Point => ({ x: x + dx * length, y: y + dy * length });
    const goesOn = (length: number): boolean =>
      !grid.isBlocked(x + dx * length, y + dy * length) &&
      (!grid.fenced || isLineClear(fences, pointAt(length), pointAt(length + RAY_STEP)));
    let length = 0;
    while (length < sight && goesOn(length)) length += RAY_STEP;
    length = Math.min(sight, length + RAY_STEP);
    context.lineTo(x + dx * length, y + dy * length);
  }
}
