// Turns the mouse and fingers into moves of the camera, and into clicks and boxes on the field.
import type { Point } from "gridmarch/client";
import type { Camera } from "./camera.js";
import { type BuildingKind, distance } from "./rules.js";

/** How far a pointer may slip in a click, in pixels. */
const SLIP = 10;

const pixelOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
const midway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const spread = (a: Point, b: Point): number => Math.max(1, distance(a, b));

type Pointer = "left" | "right" | "finger";

/** What the player is doing. Points are in cells. */
export interface Pointing {
  selected: number[];
  /** Left out while no mouse or finger is over the field. */
  at?: Point;
  boxFrom?: Point;
  /** The building that the next click places, or "box" if a finger's next drag selects. */
  tool?: BuildingKind | "box";
  /** Where the last order was aimed, and when. */
  ordered?: Point & { atMs: number };
}

export interface Gestures {
  click(at: Point, by: Pointer): void;
  box(from: Point, to: Point): void;
}

export function watchGestures(
  canvas: HTMLCanvasElement,
  camera: Camera,
  pointing: Pointing,
  on: Gestures,
): void {
  /** The pixel of each pointer that is down. */
  const held = new Map<number, Point>();
  let press: { pixel: Point; by: Pointer; isDrag: boolean };

  canvas.onpointerdown = (event) => {
    const pixel = pixelOf(event);
    const by = event.pointerType === "touch" ? "finger" : event.button === 0 ? "left" : "right";
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixel);
    // A second finger makes it a pinch, which neither selects nor orders. The middle button only pans.
    press = { pixel, by, isDrag: held.size > 1 || event.button === 1 };
    const drawsBox = !press.isDrag && (by === "left" ? !pointing.tool : pointing.tool === "box");
    pointing.at = camera.toField(pixel);
    pointing.boxFrom = drawsBox ? pointing.at : undefined;
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    const last = held.get(event.pointerId);
    if (last) {
      const other = [...held.values()].find((each) => each !== last);
      held.set(event.pointerId, pixel);
      // A mouse often moves during a quick right-click, which must still give its order.
      press.isDrag ||= press.by !== "right" && distance(press.pixel, pixel) > SLIP;
      if (other)
        camera.drag(midway(last, other), midway(pixel, other), spread(pixel, other) / spread(last, other));
      else if (press.isDrag && !pointing.boxFrom) camera.drag(last, pixel);
    }
    pointing.at = camera.toField(pixel);
  };
  canvas.onpointerup = (event) => {
    if (!held.delete(event.pointerId)) return;
    const at = camera.toField(pixelOf(event));
    if (!press.isDrag) on.click(at, press.by);
    else if (pointing.boxFrom) on.box(pointing.boxFrom, at);
    pointing.boxFrom = undefined;
  };
  canvas.onpointerleave = ({ pointerId }) => {
    held.delete(pointerId);
    pointing.at = pointing.boxFrom = undefined;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.drag(pixelOf(event), pixelOf(event), 2 ** (-event.deltaY / 500));
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
}
