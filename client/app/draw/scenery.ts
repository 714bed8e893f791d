import type { Rect } from "../../index.js";
import { grow } from "../geometry.js";
import { type Context, fillCircle } from "./canvas.js";
import { type Material, noise } from "./materials.js";

type MaterialAt = (x: number, y: number) => Material;
type Painter = (context: Context, x: number, y: number, at: MaterialAt) => void;

/** How far, in cells, a cell's scenery and its effect on its neighbours' can reach. */
export const SCENERY_REACH = 2;
const SHADOW = "rgb(8 16 20 / 0.28)";
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const LEAVES = ["#2f5c3c", "#376844", "#2b5439", "#42734a"];
const STONES = ["#807e80", "#8b898a", "#78767a", "#979493"];

const pick = (choices: string[], x: number, y: number): string =>
  choices[Math.floor(noise(y, x) * choices.length)];

/** Dresses flat cells up, in a context whose unit is the cell. `isClose` adds what only shows near by. */
export function paintScenery(context: Context, area: Rect, at: MaterialAt, isClose: boolean): void {
  const { x: left, y: top, width, height } = grow(area, 1);
  const pass = (painterOf: (name: string) => Painter | undefined): void => {
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) painterOf(at(x, y).name)?.(context, x, y, at);
    }
  };
  pass((name) => (name === "wall" ? undefined : cutCorners));
  pass(() => traceRims);
  if (isClose) {
    paintGridLines(context, area);
    pass((name) => SURFACES[name]);
  }
  pass((name) => SHADOWS[name]);
  pass((name) => STANDING[name]);
}

/** Turns staircases into slopes: a corner wrapped by one other material takes its colour. */
const cutCorners: Painter = (context, x, y, at) => {
  const own = at(x, y);
  for (const [dx, dy] of CORNERS) {
    const other = at(x + dx, y);
    if (other === own || other.name === "wall" || at(x, y + dy) !== other || at(x + dx, y + dy) !== other)
      continue;
    const cornerX = x + (dx + 1) / 2;
    const cornerY = y + (dy + 1) / 2;
    context.fillStyle = other.css;
    context.beginPath();
    context.moveTo(cornerX, cornerY);
    context.lineTo(x + 0.5, cornerY);
    context.lineTo(cornerX, y + 0.5);
    context.fill();
  }
};

const RIMS = Object.entries({ road: "#a3966a", water: "#6fa3b8" });

/** Draws banks and verges through a cell's top left corner, along the slopes that `cutCorners` made. */
const traceRims: Painter = (context, x, y, at) => {
  const own = at(x, y);
  if (at(x - 1, y) === own && at(x, y - 1) === own && at(x - 1, y - 1) === own) return;
  const around = [at(x - 1, y - 1), at(x, y - 1), own, at(x - 1, y)].map(({ name }) => name);
  const isSloped = new Set(around).size === 2 && !around.includes("wall");
  for (const [name, color] of RIMS) {
    const crossings = SIDES.filter(
      (_, side) => (around[side] === name) !== (around[(side + 1) % 4] === name),
    );
    if (crossings.length !== 2) continue;
    const [[fromX, fromY], [toX, toY]] = crossings;
    context.strokeStyle = color;
    context.lineWidth = 0.16;
    context.lineCap = "round";
    context.beginPath();
    context.moveTo(x + fromX / 2, y + fromY / 2);
    if (!isSloped) context.lineTo(x, y);
    context.lineTo(x + toX / 2, y + toY / 2);
    context.stroke();
  }
};

function paintGridLines(context: Context, { x, y, width, height }: Rect): void {
  context.fillStyle = "rgb(0 0 0 / 0.05)";
  for (let column = 0; column < width; column++) context.fillRect(x + column, y, 0.04, height);
  for (let row = 0; row < height; row++) context.fillRect(x, y + row, width, 0.04);
}

/** A painter for a small mark on a share of the cells, away from the material's edge. */
function sprinkle(share: number, color: string, marks: [number, number, number, number][]): Painter {
  return (context, x, y, at) => {
    const own = at(x, y);
    if (noise(x, y) > share || CORNERS.some(([dx, dy]) => at(x + dx, y + dy) !== own)) return;
    const left = x + 0.1 + 0.4 * noise(x + 7, y);
    const top = y + 0.1 + 0.5 * noise(x, y + 7);
    context.fillStyle = color;
    for (const [dx, dy, width, height] of marks) context.fillRect(left + dx, top + dy, width, height);
  };
}

const SURFACES: Record<string, Painter | undefined> = {
  grass: sprinkle(0.1, "#7ba063", [
    [0, 0.08, 0.06, 0.14],
    [0.12, 0, 0.06, 0.22],
    [0.24, 0.1, 0.06, 0.12],
  ]),
  road: sprinkle(0.2, "#a8956b", [
    [0, 0, 0.14, 0.09],
    [0.24, 0.18, 0.08, 0.06],
  ]),
  water: sprinkle(0.14, "#4f86a8", [
    [0, 0, 0.5, 0.06],
    [0.25, 0.16, 0.35, 0.06],
  ]),
  undergrowth: sprinkle(0.5, "#4f7546", [
    [0, 0.1, 0.16, 0.12],
    [0.2, 0, 0.14, 0.12],
    [0.24, 0.22, 0.12, 0.1],
  ]),
  gravel: sprinkle(0.5, "#7f7d68", [
    [0, 0, 0.12, 0.08],
    [0.26, 0.2, 0.09, 0.07],
  ]),
  swamp: sprinkle(0.45, "#728458", [
    [0, 0.3, 0.45, 0.05],
    [0.12, 0, 0.05, 0.3],
    [0.27, 0.1, 0.05, 0.2],
  ]),
};

const roundShadow: Painter = (context, x, y, at) => {
  const own = at(x, y);
  if (at(x + 1, y) !== own || at(x, y + 1) !== own) fillCircle(context, x + 0.66, y + 0.72, 0.52, SHADOW);
};

const SHADOWS: Record<string, Painter | undefined> = {
  forest: roundShadow,
  rock: roundShadow,
  wall: (context, x, y) => {
    context.fillStyle = SHADOW;
    context.fillRect(x + 0.25, y + 0.25, 1, 1);
  },
};

const STANDING: Record<string, Painter | undefined> = {
  forest: (context, x, y) => {
    const centreX = x + 0.38 + 0.24 * noise(x + 3, y);
    const centreY = y + 0.38 + 0.24 * noise(x, y + 3);
    const radius = 0.44 + 0.16 * noise(x, y);
    fillCircle(context, centreX, centreY, radius, pick(LEAVES, x, y));
    fillCircle(context, centreX - 0.12, centreY - 0.14, radius * 0.55, "rgb(190 230 140 / 0.13)");
  },
  rock: (context, x, y, at) => {
    // Only deep inside the rock is there room for a tall peak.
    const own = at(x, y);
    const isDeep = CORNERS.every(([dx, dy]) => at(x + dx, y + dy) === own);
    if (isDeep && noise(x, y) > 0.45) return;
    const size = isDeep ? 0.8 + 0.6 * noise(x + 5, y) : 0.55;
    const [middle, foot] = [x + 0.5, y + 0.8];
    const peakX = middle + size * 0.6 * (noise(x + 3, y) - 0.5);
    for (const [side, color] of [
      [-1, pick(STONES, x, y)],
      [1, "#5a5960"],
    ] as const) {
      context.fillStyle = color;
      context.beginPath();
      context.moveTo(peakX, foot - size * (1 + 0.3 * noise(x, y + 3)));
      context.lineTo(middle + side * size, foot);
      context.lineTo(middle + 0.15 * size, foot + 0.25 * size);
      context.fill();
    }
  },
  wall: (context, x, y, at) => {
    const own = at(x, y);
    const fill = (color: string, left: number, top: number, width: number, height: number): void => {
      context.fillStyle = color;
      context.fillRect(x + left, y + top, width, height);
    };
    fill(own.css, 0, 0, 1, 1);
    fill("#4b5263", 0.0625, 0.0625, 0.875, 0.375);
    fill("#474e5e", 0, 0.5625, 0.4375, 0.375);
    fill("#474e5e", 0.5625, 0.5625, 0.4375, 0.375);
    if (at(x - 1, y) !== own) fill("#69728a", 0, 0, 0.125, 1);
    if (at(x + 1, y) !== own) fill("#2f3440", 0.875, 0, 0.125, 1);
    if (at(x, y - 1) !== own) fill("#7c869e", 0, 0, 1, 0.125);
    if (at(x, y + 1) !== own) fill("#272b35", 0, 0.75, 1, 0.25);
  },
};
