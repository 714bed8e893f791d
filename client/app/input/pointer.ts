import type { Point } from "../../index.js";
import type { Game } from "../game.js";
import { between, centroid, distance } from "../geometry.js";

/** How far a press may wander and still be a click, and how far from a unit it may land, in pixels. */
const SLOP = { mouse: 6, touch: 12 };
const LONG_PRESS_MS = 350;
const WHEEL_PIXELS_PER_DOUBLING = 400;
const PIXELS_PER_WHEEL_LINE = 32;
const PRIMARY = 0;
const SECONDARY = 2;

interface Press {
  start: Point;
  button: number;
  isTouch: boolean;
  /** Undecided until the pointer has moved or been held. */
  gesture?: "pan" | "box" | "paint";
}

const pointOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

/** Mouse, pen and touch on the map. */
export class PointerInput {
  /** While Space is down, a plain drag pans. */
  pansOnDrag = false;
  private readonly pointers = new Map<number, Point>();
  private press: Press | undefined;

  constructor(
    surface: HTMLElement,
    private readonly game: Game,
  ) {
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.down(event);
    });
    surface.addEventListener("pointermove", (event) => this.move(event));
    surface.addEventListener("pointerup", (event) => this.up(event));
    surface.addEventListener("pointercancel", (event) => this.release(event));
    surface.addEventListener("pointerleave", () => {
      game.pointer = undefined;
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  private down(event: PointerEvent): void {
    const start = pointOf(event);
    const isTouch = event.pointerType !== "mouse";
    this.game.input = isTouch ? "touch" : "mouse";
    this.pointers.set(event.pointerId, start);
    // Ctrl-click is the Mac's right-click.
    const press: Press = { start, button: event.ctrlKey ? SECONDARY : event.button, isTouch };
    this.press = press;
    this.game.box = undefined;
    if (this.pointers.size > 1 || this.pansOnDrag) press.gesture = "pan";
    else if (isTouch && !this.game.brushName) setTimeout(() => this.held(press), LONG_PRESS_MS);
  }

  private held(press: Press): void {
    if (press !== this.press || press.gesture || this.game.tool !== "select") return;
    press.gesture = "box";
    this.game.box = { x: press.start.x - 24, y: press.start.y - 24, width: 48, height: 48 };
  }

  private move(event: PointerEvent): void {
    const { game, press } = this;
    const at = pointOf(event);
    if (event.pointerType === "mouse") {
      game.pointer = at;
      game.input = "mouse";
    }
    if (!press || !this.pointers.has(event.pointerId)) return;
    if (!press.gesture) {
      if (distance(at, press.start) < SLOP[press.isTouch ? "touch" : "mouse"]) return;
      press.gesture = this.startDrag(press);
    }
    if (press.gesture === "pan") this.panAndPinch(event.pointerId, at);
    else if (press.gesture === "box") game.box = between(press.start, at);
    else if (game.brushName) game.brush.strokeTo(game.brushName, game.camera.toWorld(at));
  }

  private startDrag({ button, isTouch, start }: Press): Press["gesture"] {
    const { brush, brushName, camera } = this.game;
    if (button !== PRIMARY) return "pan";
    if (!brushName) return isTouch ? "pan" : "box";
    brush.start(brushName, camera.toWorld(start));
    return "paint";
  }

  private panAndPinch(pointerId: number, at: Point): void {
    const before = [...this.pointers.values()];
    const after = [...this.pointers.set(pointerId, at).values()];
    const [from, to] = [centroid(before), centroid(after)];
    this.game.camera.drag(to.x - from.x, to.y - from.y);
    const spread = before.length > 1 ? distance(before[0], before[1]) : 0;
    if (spread > 0) this.game.camera.zoomBy(distance(after[0], after[1]) / spread, to);
  }

  private up(event: PointerEvent): void {
    const { press, game } = this;
    const { box, camera } = game;
    if (press && !press.gesture) this.click(press, event.shiftKey);
    else if (box) {
      const corner = { x: box.x + box.width, y: box.y + box.height };
      game.selection.selectWithin(between(camera.toWorld(box), camera.toWorld(corner)), event.shiftKey);
    }
    this.release(event);
  }

  private release(event: PointerEvent): void {
    this.pointers.delete(event.pointerId);
    this.game.box = undefined;
    if (this.pointers.size === 0) this.press = undefined;
  }

  private click({ start, button, isTouch }: Press, shift: boolean): void {
    const { game } = this;
    const at = game.camera.toWorld(start);
    if (button === PRIMARY) {
      game.activate(at, SLOP[isTouch ? "touch" : "mouse"] / game.camera.zoom, shift);
    } else if (button === SECONDARY) {
      if (game.tool === "select") game.command(at, shift);
      else game.tool = "select";
    }
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels =
      event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    // A pinch on a trackpad comes as a slow wheel with Ctrl held.
    const doublings = (-pixels * (event.ctrlKey ? 4 : 1)) / WHEEL_PIXELS_PER_DOUBLING;
    this.game.camera.zoomBy(2 ** doublings, pointOf(event));
  }
}
