import type { Command } from "../command.js";
import { byId, listenerFor } from "../hud/dom.js";
import { showHelp } from "../hud/header.js";
import type { View } from "../view.js";
import { DirectionKeys } from "./direction-keys.js";
import { type GroupKey, meaningOf } from "./key-meaning.js";
import type { PointerInput } from "./pointer.js";

const PAN_PIXELS_PER_MS = 0.8;
const ZOOM_STEP = Math.SQRT2;
const CROSSHAIR_SLACK_PIXELS = 10;
const DOUBLE_PRESS_MS = 400;

/** Gives the map the keyboard, so that Enter and Space act at the crosshair and press no button. */
export function aimByKeyboard(view: View): void {
  view.input = "keyboard";
  byId("field").focus();
}

/** Shortcuts, control groups, and a crosshair that lets the whole game be played without a pointer. */
export class KeyboardInput<Target extends View> {
  private readonly keys = new DirectionKeys();
  private lastRecall = { group: "", atMs: 0 };

  constructor(
    private readonly view: Target,
    private readonly commands: Command<Target>[],
    private readonly pointer: PointerInput,
    signal: AbortSignal,
  ) {
    const on = listenerFor(window, signal);
    on("keydown", (event) => {
      if (!isForControl(event) && this.press(event)) event.preventDefault();
    });
    on("keyup", (event) => this.release(event));
    on("blur", () => {
      this.keys.held.clear();
      this.steer();
      pointer.pansOnDrag = false;
    });
  }

  pan(elapsedMs: number): void {
    if (this.keys.held.size === 0 || this.view.toolInHand.steer) return;
    const { x, y } = this.keys.direction;
    const pixels = elapsedMs * PAN_PIXELS_PER_MS;
    this.view.camera.drag(-x * pixels, -y * pixels);
  }

  private steer(): void {
    this.view.toolInHand.steer?.(this.keys.direction);
  }

  /** False if the key is left to the browser. */
  private press(event: KeyboardEvent): boolean {
    const meaning = meaningOf(event);
    if (!meaning) return false;
    if ("group" in meaning) {
      if (!event.repeat) this.useGroup(meaning, event.timeStamp);
      return true;
    }
    if (this.keys.press(event.code, this.view.toolInHand.steer !== undefined)) {
      aimByKeyboard(this.view);
      this.steer();
      return true;
    }
    const command = this.commands.find(({ key }) => key === meaning.key);
    if (!command) return this.pressOther(meaning.key, event);
    if (!event.repeat) {
      command.run(this.view, event.shiftKey);
      if (this.view.tool !== "select") byId("field").focus();
    }
    return true;
  }

  private pressOther(key: string, { shiftKey, repeat }: KeyboardEvent): boolean {
    const { view } = this;
    switch (key) {
      case "Enter":
        if (!repeat) this.actAtCrosshair(shiftKey);
        break;
      case "Escape":
        view.cancel();
        break;
      case " ":
        this.pointer.pansOnDrag = true;
        break;
      case "+":
      case "=":
        view.camera.zoomBy(ZOOM_STEP);
        break;
      case "-":
        view.camera.zoomBy(1 / ZOOM_STEP);
        break;
      case "N":
        view.selection.selectNext();
        view.lookAtSelection();
        break;
      case "C":
        view.lookAtSelection();
        break;
      case "?":
        showHelp();
        break;
      default:
        return false;
    }
    return true;
  }

  private release({ key, code, shiftKey }: KeyboardEvent): void {
    const { view, pointer } = this;
    if (this.keys.held.delete(code)) this.steer();
    if (key === "Tab" && document.activeElement?.id === "field") view.input = "keyboard";
    if (key !== " " || !pointer.pansOnDrag) return;
    pointer.pansOnDrag = false;
    // Only now is it known that Space was not held for a drag, which would have made the mouse the input.
    if (view.input === "keyboard") this.actAtCrosshair(shiftKey);
  }

  private actAtCrosshair(shift: boolean): void {
    const { x, y, zoom } = this.view.camera;
    this.view.input = "keyboard";
    this.view.act({ at: { x, y }, slack: CROSSHAIR_SLACK_PIXELS / zoom, shift, intent: "either" });
  }

  private useGroup({ group, saves: when }: GroupKey, atMs: number): void {
    const { view, lastRecall } = this;
    const saves = when === "always" || (when === "ifEmpty" && !view.selection.hasGroup(group));
    if (saves) {
      const isSaved = view.selection.saveGroup(group);
      view.tell(isSaved ? `Saved as group ${group}` : `Select some units to save as group ${group}`);
    } else if (!view.selection.recallGroup(group)) {
      view.tell(`Group ${group} is empty: Ctrl+${group} saves the selection`);
    } else if (lastRecall.group === group && atMs - lastRecall.atMs < DOUBLE_PRESS_MS) {
      view.lookAtSelection();
    }
    this.lastRecall = { group: saves ? "" : group, atMs };
  }
}

/** Typing in a dialog, moving the focused slider, or pressing the focused button. */
function isForControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog")) return true;
  if (target instanceof HTMLInputElement) return /^(Arrow|Page|Home|End)/.test(key);
  return target instanceof HTMLButtonElement && (key === "Enter" || key === " ");
}
