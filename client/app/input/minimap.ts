import type { Minimap } from "../draw/minimap.js";
import { listenerFor } from "../hud/dom.js";
import type { View } from "../view.js";
import { isSecondary, SLACK } from "./pointer.js";

/** A right-click, or a press with a tool that gives orders, acts as it would on the map. Any other looks there. */
export function listenToMinimap(minimap: Minimap, view: View, signal: AbortSignal): void {
  const { canvas } = minimap;
  const on = listenerFor(canvas, signal);
  let isLooking = false;
  const drag = (event: PointerEvent): void => {
    if (isLooking && event.buttons === 1 && canvas.hasPointerCapture(event.pointerId))
      view.camera.lookAt(minimap.locate(event).at);
  };
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    isLooking = !isSecondary(event) && (view.tool === "select" || view.toolInHand.builds === true);
    if (isLooking) return drag(event);
    const { at, cellsPerPixel } = minimap.locate(event);
    const slack = SLACK[event.pointerType === "mouse" ? "mouse" : "touch"] * cellsPerPixel;
    view.act({ at, slack, shift: event.shiftKey, intent: isSecondary(event) ? "order" : "either" });
  });
  on("pointermove", drag);
  on("contextmenu", (event) => event.preventDefault());
}
