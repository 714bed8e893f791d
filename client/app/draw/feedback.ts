import { MARKER_MS, type Marker, STICK_PIXELS, type View } from "../view.js";
import { type Context, fillCircle, TAU } from "./canvas.js";

export const MARKER_COLORS: Record<Marker["kind"], string> = {
  move: "#c8ffb0",
  follow: "#ffd866",
  chase: "#ff5a4d",
  patrol: "#8fd8ff",
  blocked: "#ff8272",
};
const MARKER_PIXELS = 22;
const WASH = "rgb(255 255 255 / 0.16)";

/** Draws what answers the player's input before the server does, in CSS pixels. */
export function drawFeedback(context: Context, view: View, nowMs: number): void {
  const { camera, box } = view;
  for (const marker of view.markers) drawMarker(context, view, marker, nowMs);

  context.fillStyle = WASH;
  context.strokeStyle = "#fff";
  context.lineWidth = 1.5;
  context.beginPath();
  const cursor = view.input === "keyboard" ? camera.middle : view.pointer;
  for (const area of view.toolInHand.outlines?.(cursor && camera.toWorld(cursor)) ?? []) {
    const { x, y } = camera.toScreen(area);
    context.rect(x, y, area.width * camera.zoom, area.height * camera.zoom);
  }
  if (box) context.rect(box.x, box.y, box.width, box.height);
  context.fill();
  const { steer } = view.toolInHand;
  if (view.input === "keyboard" && !steer) addCross(context, camera.middle.x, camera.middle.y, 5, 13);
  context.stroke();
  if (steer && (view.stick || view.input === "touch")) drawStick(context, view);
}

/** It comes to wherever the finger does. Until then it rests under the right thumb, as a hint. */
function drawStick(context: Context, { stick, camera }: View): void {
  const base = stick?.base ?? { x: camera.width - 1.6 * STICK_PIXELS, y: 0.56 * camera.height };
  const { x, y } = stick?.direction ?? { x: 0, y: 0 };
  fillCircle(context, base.x, base.y, STICK_PIXELS, "rgb(16 21 27 / 0.35)");
  context.stroke();
  fillCircle(
    context,
    base.x + x * STICK_PIXELS,
    base.y + y * STICK_PIXELS,
    0.45 * STICK_PIXELS,
    "rgb(255 255 255 / 0.7)",
  );
}

function drawMarker(context: Context, { camera }: View, { at, kind, sinceMs }: Marker, nowMs: number): void {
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
