import type { Point } from "../../index.js";
import { between, centroid, distance, grow } from "../geometry.js";
import { listenerFor } from "../hud/dom.js";
import { STICK_PIXELS, type View } from "../view.js";

/** How far a press may wander and still be a click, in pixels. Orders are given in haste. */
const WANDER = { primary: 9, secondary: 18, touch: 14 };
/** How far from a unit a press may land. */
export const SLACK = { mouse: 6, touch: 12 };
const LONG_PRESS_MS = 500;
const HELD_BOX_PIXELS = 48;
const WHEEL_PIXELS_PER_DOUBLING = 400;
const PIXELS_PER_WHEEL_LINE = 32;
const PRIMARY = 0;
const SECONDARY = 2;

interface Press {
  start: Point;
  button: number;
  isTouch: boolean;
  /** A finger that has rested draws a box if it then moves. If it does not, it is still a tap. */
  hasRested?: boolean;
  /** Undecided until the pointer has moved. */
  gesture?: "pan" | "box" | "stroke" | "stick";
}

const pointOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

/** Ctrl-click is the Mac's right-click. */
export const isSecondary = (event: MouseEvent): boolean => event.ctrlKey || event.button === SECONDARY;

/** Mouse, pen and touch on the map. */
export class PointerInput {
  /** While Space is down, a plain drag pans. */
  pansOnDrag = false;
  private readonly pointers = new Map<number, Point>();
  private press: Press | undefined;

  constructor(
    surface: HTMLElement,
    private readonly view: View,
    signal: AbortSignal,
  ) {
    const on = listenerFor(surface, signal);
    on("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.down(event);
    });
    on("pointermove", (event) => this.move(event));
    on("pointerup", (event) => this.up(event));
    on("pointercancel", (event) => this.release(event));
    on("pointerleave", () => {
      view.pointer = undefined;
    });
    on("contextmenu", (event) => event.preventDefault());
    on("wheel", (event) => this.wheel(event));
  }

  private down(event: PointerEvent): void {
    const start = pointOf(event);
    const isTouch = event.pointerType !== "mouse";
    this.view.input = isTouch ? "touch" : "mouse";
    this.pointers.set(event.pointerId, start);
    const press: Press = { start, button: isSecondary(event) ? SECONDARY : event.button, isTouch };
    this.press = press;
    this.dropStick();
    this.view.box = undefined;
    if (this.pointers.size > 1 || this.pansOnDrag) press.gesture = "pan";
    else if (isTouch) setTimeout(() => this.rest(press), LONG_PRESS_MS);
  }

  private rest(press: Press): void {
    if (press !== this.press || press.gesture || !this.view.toolInHand.enclose) return;
    press.hasRested = true;
    this.view.box = grow(between(press.start, press.start), HELD_BOX_PIXELS / 2);
  }

  private move(event: PointerEvent): void {
    const { view, press } = this;
    const at = pointOf(event);
    if (event.pointerType === "mouse") {
      view.pointer = at;
      view.input = "mouse";
    }
    if (!press || !this.pointers.has(event.pointerId)) return;
    const wander = WANDER[press.isTouch ? "touch" : press.button === SECONDARY ? "secondary" : "primary"];
    if (!press.gesture && distance(at, press.start) >= wander) press.gesture = this.startDrag(press, event);
    if (press.gesture === "pan") this.panAndPinch(event.pointerId, at);
    else if (press.gesture === "box") view.box = between(press.start, at);
    else if (press.gesture === "stroke") view.toolInHand.stroke?.(view.camera.toWorld(at));
    else if (press.gesture === "stick") this.tilt(press.start, at);
  }

  private tilt(base: Point, at: Point): void {
    const reach = Math.max(STICK_PIXELS, distance(base, at));
    const direction = { x: (at.x - base.x) / reach, y: (at.y - base.y) / reach };
    this.view.stick = { base, direction };
    this.view.toolInHand.steer?.(direction);
  }

  private dropStick(): void {
    if (this.view.stick) this.view.toolInHand.steer?.({ x: 0, y: 0 });
    this.view.stick = undefined;
  }

  private startDrag(press: Press, event: PointerEvent): Press["gesture"] {
    const { stroke, enclose, steer } = this.view.toolInHand;
    if (press.button !== PRIMARY) return "pan";
    if (steer) return "stick";
    if (stroke) {
      this.click(press, event);
      return "stroke";
    }
    if (press.isTouch && !press.hasRested) return "pan";
    // With a tool that only aims, a mouse may slip as far as it likes.
    return enclose && "box";
  }

  private panAndPinch(pointerId: number, at: Point): void {
    const before = [...this.pointers.values()];
    const after = [...this.pointers.set(pointerId, at).values()];
    const [from, to] = [centroid(before), centroid(after)];
    this.view.camera.drag(to.x - from.x, to.y - from.y);
    const spread = before.length > 1 ? distance(before[0], before[1]) : 0;
    if (spread > 0) this.view.camera.zoomBy(distance(after[0], after[1]) / spread, to);
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (press?.gesture === "box") this.closeBox(press, event);
    else if (press && !press.gesture) this.click(press, event);
    this.release(event);
  }

  private closeBox({ start, isTouch }: Press, event: PointerEvent): void {
    const { camera, toolInHand } = this.view;
    const end = pointOf(event);
    const isUsed = toolInHand.enclose?.(between(camera.toWorld(start), camera.toWorld(end)), event.shiftKey);
    // A finger that has boxed nothing only hesitated before it panned.
    if (isTouch && !isUsed) camera.drag(end.x - start.x, end.y - start.y);
  }

  private release(event: PointerEvent): void {
    this.pointers.delete(event.pointerId);
    this.dropStick();
    this.view.box = undefined;
    if (this.pointers.size === 0) this.press = undefined;
  }

  private click({ start, button, isTouch }: Press, { shiftKey }: PointerEvent): void {
    const { camera } = this.view;
    if (button !== PRIMARY && button !== SECONDARY) return;
    this.view.act({
      at: camera.toWorld(start),
      slack: SLACK[isTouch ? "touch" : "mouse"] / camera.zoom,
      shift: shiftKey,
      intent: button === SECONDARY ? "order" : isTouch ? "either" : "select",
    });
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels =
      event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    // A pinch on a trackpad comes as a slow wheel with Ctrl held.
    const doublings = (-pixels * (event.ctrlKey ? 4 : 1)) / WHEEL_PIXELS_PER_DOUBLING;
    this.view.camera.zoomBy(2 ** doublings, pointOf(event));
  }
}
