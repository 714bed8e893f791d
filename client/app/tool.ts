/**
 * What pressing on the map does. Mouse, touch, keyboard and minimap only turn their events into an `Aim`, a
 * stroke, an area or a direction; the tool in hand gives it a meaning, so that all four behave alike.
 */
import type { Point, Rect } from "../index.js";

export type Device = "mouse" | "touch" | "keyboard";

export interface Aim {
  at: Point;
  /** A unit counts as hit within this many cells of its edge. */
  slack: number;
  shift: boolean;
  /** A mouse says which by its button. A tap or Enter has to serve for both. */
  intent: "select" | "order" | "either";
}

export interface Tool {
  hint(device: Device): string;
  act(aim: Aim): void;
  /** Whether `act` takes a right-click just now. Otherwise a right-click only puts the tool down. */
  takesOrder?(): boolean;
  /** It changes single cells, which cannot be aimed at on the minimap. */
  builds?: true;
  /** If given, a drag paints: `act` where it starts, and then this along its way. */
  stroke?(to: Point): void;
  /** If given, a drag draws a box. False if the box held nothing to act on. */
  enclose?(area: Rect, shift: boolean): boolean;
  /** If given, a drag is a stick, and WASD and the arrows are too. The direction is at most 1 long. */
  steer?(direction: Point): void;
  /** The cells to outline, with the cursor there. */
  outlines?(cursor: Point | undefined): Rect[];
  /** False if it cannot be used now. */
  pickUp?(): boolean;
  putDown?(): void;
  /** Called before each frame is drawn. */
  update?(elapsedMs: number): void;
}

export const PRESS: Record<Device, string> = { mouse: "Click", touch: "Tap", keyboard: "Press Enter on" };
