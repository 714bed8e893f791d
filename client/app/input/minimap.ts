import type { Minimap } from "../draw/minimap.js";
import { listenerFor } from "../hud/dom.js";
import type { View } from "../view.js";
import { isSecondary, SLACK } from "./pointer.js";

/** A right-click, or a press with a tool in hand, acts as it would on the map. Any other press looks there. */
export function listenToMinimap(minimap: Minimap, view: View, signal: AbortSignal): void {
  const { canvas } = minimap;
  const on = listenerFor(canvas, signal);
  let isLooking = false;
  const drag = (event: PointerEvent): void => {
    if (event.buttons !== 1 || !canvas.hasPointerCapture(event.pointerId)) return;
    const { at } = minimap.locate(event);
    if (isLooking) view.camera.lookAt(at);
    else view.toolInHand.stroke?.(at);
  };
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    isLooking = !isSecondary(event) && view.tool === "select";
    if (isLooking) return drag(event);
    const { at, cellsPerPixel } = minimap.locate(event);
    const slack = SLACK[event.pointerType === "mouse" ? "mouse" : "touch"] * cellsPerPixel;
    view.act({ at, slack, shift: event.shiftKey, intent: isSecondary(event) ? "order" : "either" });
  });
  on("pointermove", drag);
  on("contextmenu", (event) => event.preventDefault());
}
