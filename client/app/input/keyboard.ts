import type { Command } from "../commands.js";
import type { Game } from "../game.js";
import type { PointerInput } from "./pointer.js";

const PAN_PIXELS_PER_MS = 0.8;
const ZOOM_STEP = Math.SQRT2;
const CROSSHAIR_SLACK_PIXELS = 10;
const DOUBLE_PRESS_MS = 400;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Shortcuts, control groups, and a crosshair that lets the whole game be played without a pointer. */
export class KeyboardInput {
  private readonly heldArrows = new Set<string>();
  private lastRecall = { group: "", atMs: 0 };

  constructor(
    private readonly game: Game,
    private readonly commands: Command[],
    private readonly pointer: PointerInput,
    private readonly showHelp: () => void,
  ) {
    addEventListener("keydown", (event) => {
      if (!isForControl(event) && this.press(event)) event.preventDefault();
    });
    addEventListener("keyup", ({ key }) => {
      this.heldArrows.delete(key);
      if (key === "Tab" && document.activeElement?.id === "field") game.input = "keyboard";
      if (key === " ") pointer.pansOnDrag = false;
    });
    addEventListener("blur", () => {
      this.heldArrows.clear();
      pointer.pansOnDrag = false;
    });
  }

  pan(elapsedMs: number): void {
    const pixels = elapsedMs * PAN_PIXELS_PER_MS;
    for (const key of this.heldArrows)
      this.game.camera.drag(ARROWS[key][0] * pixels, ARROWS[key][1] * pixels);
  }

  /** False if the key is left to the browser. */
  private press(event: KeyboardEvent): boolean {
    const { key, shiftKey } = event;
    const hasControl = event.ctrlKey || event.metaKey;
    // By position, as Shift changes the character.
    const digit = event.code.match(/^Digit([1-9])$/)?.[1];
    if (event.altKey || (hasControl && !digit && key !== "a")) return false;
    const command = this.commands.find((candidate) => candidate.key === key.toUpperCase());
    if (digit) this.useGroup(digit, hasControl || shiftKey, event.timeStamp);
    else if (!command) return this.pressOther(key, shiftKey);
    else if (!event.repeat) command.run(this.game, shiftKey);
    return true;
  }

  private pressOther(key: string, shift: boolean): boolean {
    const { game } = this;
    const { camera, selection } = game;
    if (key in ARROWS) {
      this.heldArrows.add(key);
      game.input = "keyboard";
      return true;
    }
    switch (key.toLowerCase()) {
      case "enter":
        game.input = "keyboard";
        game.activate({ x: camera.x, y: camera.y }, CROSSHAIR_SLACK_PIXELS / camera.zoom, shift);
        break;
      case "escape":
        if (game.tool === "select") selection.select([]);
        game.tool = "select";
        break;
      case " ":
        this.pointer.pansOnDrag = true;
        break;
      case "+":
      case "=":
        camera.zoomBy(ZOOM_STEP);
        break;
      case "-":
        camera.zoomBy(1 / ZOOM_STEP);
        break;
      case "n":
        selection.selectNext();
        game.lookAtSelection();
        break;
      case "c":
        game.lookAtSelection();
        break;
      case "?":
        this.showHelp();
        break;
      default:
        return false;
    }
    return true;
  }

  private useGroup(group: string, saves: boolean, atMs: number): void {
    const { game, lastRecall } = this;
    if (saves) {
      game.selection.saveGroup(group);
      game.tell(`Saved as group ${group}`);
    } else if (!game.selection.recallGroup(group)) {
      game.tell(`Group ${group} is empty: Shift+${group} saves the selection`);
    } else if (lastRecall.group === group && atMs - lastRecall.atMs < DOUBLE_PRESS_MS) {
      game.lookAtSelection();
    }
    this.lastRecall = { group: saves ? "" : group, atMs };
  }
}

/** Typing in a field or a dialog, or pressing a focused button. */
function isForControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  return target.closest(key === "Enter" || key === " " ? "input, dialog, button" : "input, dialog") !== null;
}
