import type { Point, Rect } from "../../index.js";
import type { Board } from "../board.js";
import { cellAt, contains, grow, overlaps } from "../geometry.js";
import type { View } from "../view.js";
import { type Context, fillCircle, TAU } from "./canvas.js";

/** Both ends of a link have one colour, so that they can be paired from afar. */
const LINK_COLORS = ["#c792ff", "#4fe3d0", "#ff9440", "#ff8fd0", "#8fd8ff"];
const CLOSED_LINK_COLOR = "rgb(214 218 224 / 0.6)";
/** Past this many links, lines between their ends would be a web over the map. */
const MOST_LINK_LINES = 64;
const SMALLEST_END_PIXELS = 4;
const BARS_FROM_ZOOM = 6;

/** Draws buildings and gates in their teams' colours, over cells that the terrain shows as walls. The unit is the cell. */
export function drawStructures(context: Context, view: View): void {
  const { view: inSight, zoom } = view.camera;
  for (const structure of view.nav.structures) {
    if (!overlaps(structure, inSight)) continue;
    const color = view.colorOfTeam(structure.team);
    const { x, y, width, height } = structure;
    context.fillStyle = structure.gate ? "#6b5436" : "#2f3440";
    context.fillRect(x, y, width, height);
    context.fillStyle = color;
    if (!structure.gate) drawRoof(context, grow(structure, -0.125));
    else if (zoom >= BARS_FROM_ZOOM) drawBars(context, structure);
    context.strokeStyle = color;
    context.lineWidth = 0.14;
    if (structure.gate) context.strokeRect(x + 0.07, y + 0.07, width - 0.14, height - 0.14);
  }
}

function drawRoof(context: Context, { x, y, width, height }: Rect): void {
  context.fillRect(x, y, width, height);
  context.fillStyle = "rgb(16 21 27 / 0.35)";
  context.fillRect(x, y, width, height);
  if (width >= height) context.fillRect(x, y + height / 2, width, height / 2);
  else context.fillRect(x + width / 2, y, width / 2, height);
}

function drawBars(context: Context, { x, y, width, height }: Rect): void {
  for (let along = 0.5; along < Math.max(width, height); along += 0.5) {
    if (width >= height) context.fillRect(x + along - 0.04, y, 0.08, height);
    else context.fillRect(x, y + along - 0.04, width, 0.08);
  }
}

/** Draws each fence as a line, paler if it can be seen through, with an arrowhead if it is one-way. The unit is the cell. */
export function drawFences(context: Context, { nav, camera }: View): void {
  if (nav.fences.length === 0) return;
  const inSight = grow(camera.view, 1);
  const [solid, transparent, arrows] = [new Path2D(), new Path2D(), new Path2D()];
  for (const fence of nav.fences) {
    const { from, to } = fence;
    if (!contains(inSight, from)) continue;
    const [x, y] = [(from.x + to.x + 1) / 2, (from.y + to.y + 1) / 2];
    const [dx, dy] = [(to.x - from.x) / 2, (to.y - from.y) / 2];
    const line = fence.transparent ? transparent : solid;
    line.moveTo(x - dy, y - dx);
    line.lineTo(x + dy, y + dx);
    if (!fence.oneWay || camera.zoom < BARS_FROM_ZOOM) continue;
    arrows.moveTo(x - dy / 2, y - dx / 2);
    arrows.lineTo(x + dx * 0.6, y + dy * 0.6);
    arrows.lineTo(x + dy / 2, y + dx / 2);
  }
  context.save();
  context.lineCap = "square";
  context.lineWidth = Math.max(0.12, 1 / camera.zoom);
  context.fillStyle = context.strokeStyle = "#2b1d10";
  context.fill(arrows);
  context.stroke(solid);
  context.strokeStyle = "#e9d9b8";
  context.stroke(transparent);
  context.restore();
}

/** A gate's cells are blocked too, but not for its team. */
function isWalledUp({ grid, structures }: Board, cell: Point): boolean {
  return grid.isBlocked(cell.x, cell.y) && !structures.some((it) => it.gate && overlaps(it, cellAt(cell)));
}

/**
 * Draws each link as two rings and a dotted line. A ring that is no way in is hollow, and a link that a wall has
 * closed is grey and has no line. The unit is the cell.
 */
export function drawLinks(context: Context, { nav, camera }: View): void {
  const inSight = grow(camera.view, 1);
  const radius = Math.max(0.62, SMALLEST_END_PIXELS / camera.zoom);
  const drawEnd = (cell: Point, color: string, isWayIn: boolean): void => {
    if (!overlaps(cellAt(cell), inSight)) return;
    const [x, y] = [cell.x + 0.5, cell.y + 0.5];
    if (isWayIn) fillCircle(context, x, y, radius, "#1c1430");
    context.lineWidth = radius / 4;
    context.beginPath();
    context.arc(x, y, radius, 0, TAU);
    context.stroke();
    if (isWayIn) fillCircle(context, x, y, radius * 0.35, color);
  };
  for (const { id, from, to, oneWay } of nav.links) {
    const isOpen = !isWalledUp(nav, from) && !isWalledUp(nav, to);
    const color = isOpen ? LINK_COLORS[id % LINK_COLORS.length] : CLOSED_LINK_COLOR;
    context.strokeStyle = color;
    if (isOpen && nav.links.length <= MOST_LINK_LINES) {
      context.lineWidth = 1.5 / camera.zoom;
      context.setLineDash([2 / camera.zoom, 7 / camera.zoom]);
      context.beginPath();
      context.moveTo(from.x + 0.5, from.y + 0.5);
      context.lineTo(to.x + 0.5, to.y + 0.5);
      context.stroke();
      context.setLineDash([]);
    }
    drawEnd(from, color, isOpen);
    drawEnd(to, color, isOpen && !oneWay);
  }
}
