import type { Command } from "./command.js";
import { Scene } from "./draw/scene.js";
import { byId } from "./hud/dom.js";
import { mountPlayers } from "./hud/players.js";
import { mountToolbar } from "./hud/toolbar.js";
import { mountUnitCard } from "./hud/unit-card.js";
import { KeyboardInput } from "./input/keyboard.js";
import { listenToMinimap } from "./input/minimap.js";
import { PointerInput } from "./input/pointer.js";
import { reportInterest } from "./interest.js";
import type { View } from "./view.js";

/** After a pause, as in a hidden tab, a held key must not fling the view. */
const MAX_FRAME_MS = 100;

/** Puts something on screen until `signal` aborts. */
export type Screen = (signal: AbortSignal) => void;

/** Draws a view and gives it the input, until `signal` aborts. */
export function stage<Target extends View>(
  view: Target,
  commands: Command<Target>[],
  signal: AbortSignal,
): void {
  const field = byId<HTMLCanvasElement>("field");
  const scene = new Scene(
    { terrain: byId("terrain"), fog: byId("fog"), field, minimap: byId("minimap") },
    view,
    signal,
  );
  const keyboard = new KeyboardInput(view, commands, new PointerInput(field, view, signal), signal);
  const refreshToolbar = mountToolbar(view, commands, signal);
  listenToMinimap(scene.minimap, view, signal);
  mountPlayers(view, signal);
  mountUnitCard(view, signal);
  signal.addEventListener("abort", () => view.toolInHand.putDown?.());
  view.open();
  reportInterest(view, signal);

  let lastFrameMs = performance.now();
  requestAnimationFrame(function frame(nowMs) {
    if (signal.aborted) return;
    const elapsedMs = Math.min(MAX_FRAME_MS, nowMs - lastFrameMs);
    lastFrameMs = nowMs;
    keyboard.pan(elapsedMs);
    view.nav.update(nowMs);
    view.toolInHand.update?.(elapsedMs);
    scene.draw(nowMs);
    refreshToolbar();
    requestAnimationFrame(frame);
  });
}
