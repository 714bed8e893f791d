import type { Game } from "../game.js";
import { MARKER_MS, type Marker } from "../orders.js";
import { type Context, TAU } from "./canvas.js";

const MARKER_COLORS: Record<Marker["kind"], string> = {
  move: "#c8ffb0",
  follow: "#ffd866",
  patrol: "#8fd8ff",
  blocked: "#ff8272",
};
const MARKER_PIXELS = 22;
const WASH = "rgb(255 255 255 / 0.16)";

/** Draws what answers the player's input before the server does, in CSS pixels. */
export function drawFeedback(context: Context, game: Game, nowMs: number): void {
  const { camera, brush, box } = game;
  for (const marker of game.orders.markers) drawMarker(context, game, marker, nowMs);

  context.fillStyle = WASH;
  context.strokeStyle = "#fff";
  context.lineWidth = 1.5;
  context.beginPath();
  const cursor = game.input === "keyboard" ? camera.middle : game.pointer;
  const footprints = cursor && game.brushName ? [brush.footprintAt(camera.toWorld(cursor))] : [];
  for (const area of [...brush.unanswered, ...footprints]) {
    const { x, y } = camera.toScreen(area);
    context.rect(x, y, area.width * camera.zoom, area.height * camera.zoom);
  }
  if (box) context.rect(box.x, box.y, box.width, box.height);
  context.fill();
  if (game.input === "keyboard") addCross(context, camera.middle.x, camera.middle.y, 5, 13);
  context.stroke();
}

function drawMarker(context: Context, { camera }: Game, { at, kind, sinceMs }: Marker, nowMs: number): void {
  const left = 1 - Math.max(0, nowMs - sinceMs) / MARKER_MS;
  if (left <= 0) return;
  const { x, y } = camera.toScreen(at);
  const radius = MARKER_PIXELS * (0.35 + 0.65 * left ** 3);
  context.globalAlpha = Math.min(1, 2 * left);
  context.strokeStyle = MARKER_COLORS[kind];
  context.lineWidth = 2.5;
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  addCross(context, x, y, radius, radius + 6);
  context.stroke();
  context.globalAlpha = 1;
}

function addCross(context: Context, x: number, y: number, inner: number, outer: number): void {
  for (const [dx, dy] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    context.moveTo(x + dx * inner, y + dy * inner);
    context.lineTo(x + dx * outer, y + dy * outer);
  }
}
