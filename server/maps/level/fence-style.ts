// What names and properties say about fences, and the lines along which a thing is then fenced.
import type { Point, Rect } from "../../../shared/space.js";
import { quote } from "../problems.js";
import { add, corners, scale, subtract } from "./geometry.js";
import {
  directionsIn,
  meansFence,
  meansFenceAlone,
  meansGuideLine,
  meansOneWay,
  meansSides,
  meansTransparent,
} from "./names.js";
import { type Properties, type Property, truthOf } from "./properties.js";
import { SLACK, snapTo } from "./snap.js";

export interface FenceLine {
  /** In tiles. */
  points: Point[];
  /** The way that units may cross it. True is towards the right hand of one who follows its points. */
  oneWay: Point | boolean;
  transparent: boolean;
}

/** A thing's own, over that of its layers. */
export interface FenceStyle {
  /** What makes its lines and thin shapes fences, if anything does. */
  madeBy?: "name" | "property" | "option";
  /** Whether it, or its layer, is named as something else, so that no name makes a fence of it. */
  isGuideLine?: boolean;
  /** The sides of its box that are fenced, each as the step out of it. */
  sides: Point[];
  /** Those by which Grid Engine lets a unit leave, but not enter. */
  exits: Point[];
  oneWay?: Property;
  transparent: boolean;
}

/** Where a direction points once its tile is flipped. */
export type Turn = (direction: Point) => Point;

export const NO_FENCE: FenceStyle = { sides: [], exits: [], transparent: false };

/** In tiles. */
const MAX_THICKNESS = 0.5;
const GRID_ENGINE_SIDE = /^ge_collide_(up|down|left|right)$/;

const unturned: Turn = (direction) => direction;

export function readFenceStyle(names: string[], properties: Properties, general: FenceStyle): FenceStyle {
  const isGuideLine = general.isGuideLine || names.some(meansGuideLine);
  const isNamed = !general.madeBy && names.some(meansFence);
  if (!isNamed && !isGuideLine && properties.size === 0) return general;
  const style: FenceStyle = { ...general, isGuideLine, madeBy: isNamed ? "name" : general.madeBy };
  if (isGuideLine && style.madeBy === "name") style.madeBy = undefined;
  for (const [key, property] of properties) {
    if (key.includes(".") || String(property.value) === "") continue;
    const name = property.name.slice(property.name.lastIndexOf(".") + 1);
    const truth = truthOf(property.value);
    if (GRID_ENGINE_SIDE.test(key)) {
      if (truth) style.exits = [...style.exits, ...directionsIn(key)];
    } else if (meansOneWay(name)) style.oneWay = property;
    else if (meansTransparent(name)) style.transparent = truth ?? false;
    else if (meansFenceAlone(name) && truth !== undefined) {
      if (truth && style.madeBy !== "option") style.madeBy = "property";
      if (!truth && !property.isInherited) style.madeBy = undefined;
    } else if (meansFenceAlone(name) || (style.madeBy && meansSides(name))) {
      style.sides = [...style.sides, ...directionsIn(String(property.value))];
    } else if (truth && meansFence(name)) style.sides = [...style.sides, ...directionsIn(name)];
  }
  return style;
}

/** Only an option makes a fence of what blocks, and a name alone makes none of what is said not to collide. */
export function fencesShapes({ madeBy }: FenceStyle, blocks: boolean, isPassable: boolean): boolean {
  if (madeBy === undefined || (isPassable && madeBy !== "property")) return false;
  return !blocks || madeBy === "option";
}

export function lineOf(points: Point[], style: FenceStyle, turn = unturned): FenceLine {
  const oneWay = oneWayOf(style);
  return {
    points,
    oneWay: typeof oneWay === "boolean" ? oneWay : turn(oneWay),
    transparent: style.transparent,
  };
}

/** Grid Engine does not turn its properties with a flipped tile, so neither are they turned here. */
export function sideLines(box: Rect, style: FenceStyle, turn = unturned): FenceLine[] {
  const { sides, exits, transparent } = style;
  if (sides.length + exits.length === 0) return [];
  const ends = corners(box);
  // Anticlockwise, so that the right hand is outside.
  const along = ({ x, y }: Point): Point[] => {
    const first = y < 0 ? 0 : x > 0 ? 1 : y > 0 ? 2 : 3;
    return [ends[(first + 1) % 4], ends[first]];
  };
  return [
    ...sides.map((side) => lineOf(along(turn(side)), style, turn)),
    ...exits.map((side) => ({ points: along(side), oneWay: true, transparent })),
  ];
}

/**
 * The line along a thin box, given its corners, or nothing if it is not thin. It lies on any side of a tile that the
 * box touches, and reaches the corner where another box would begin. Its right hand is the box's bottom or right.
 */
export function spineOf([topLeft, topRight, , bottomLeft]: Point[]): Point[] | undefined {
  const [across, down] = [subtract(topRight, topLeft), subtract(bottomLeft, topLeft)];
  const [width, height] = [Math.hypot(across.x, across.y), Math.hypot(down.x, down.y)];
  const thickness = Math.min(width, height);
  if (thickness > MAX_THICKNESS + 1e-9 || Math.max(width, height) <= 1.5 * thickness) return undefined;
  const [start, length] =
    width > height
      ? [add(topLeft, scale(down, 0.5)), across]
      : [add(bottomLeft, scale(across, 0.5)), scale(down, -1)];
  const [sideways, lengthways] = [thickness / 2 + SLACK, Math.min(thickness, 0.25) + SLACK];
  const [reachX, reachY] =
    Math.abs(length.x) > Math.abs(length.y) ? [lengthways, sideways] : [sideways, lengthways];
  return [start, add(start, length)].map(({ x, y }) => ({ x: snapTo(x, reachX), y: snapTo(y, reachY) }));
}

function oneWayOf({ oneWay }: FenceStyle): Point | boolean {
  if (!oneWay) return false;
  const text = String(oneWay.value);
  const directions = directionsIn(text);
  const meaning =
    directions.length === 1 ? directions[0] : /^(none|both)$/i.test(text) ? false : truthOf(text);
  if (meaning !== undefined) return meaning;
  throw new Error(
    `a fence's ${quote(oneWay.name)} must be true, false, up, down, left or right, not ${quote(text)}`,
  );
}
