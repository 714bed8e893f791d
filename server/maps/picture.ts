import { writeFile } from "node:fs/promises";
import { PNG } from "pngjs";
import type { GridFence, GridLink, Point } from "../../shared/space.js";
import { fileProblem } from "./files.js";
import { withinAsync } from "./problems.js";
import { measureRegions, type Reach } from "./survey.js";
import type { LoadedMap } from "./types.js";

type Colour = readonly [red: number, green: number, blue: number];

export interface DrawnRoute {
  start: Point;
  goal: Point;
  waypoints: Point[];
  links?: { index: number }[];
}

/** Small maps are enlarged by a whole factor to about this many pixels a side. */
const TARGET_SIDE = 1200;
const MAX_PIXELS_PER_CELL = 32;

const OPEN_COLOURS = new Map<string, Colour>([
  ["ground", [232, 228, 216]],
  ["grass", [142, 186, 106]],
  ["road", [226, 206, 160]],
  ["swamp", [128, 150, 112]],
  ["water", [140, 190, 226]],
]);
const BLOCKED_COLOURS = new Map<string, Colour>([
  ["water", [66, 126, 186]],
  ["rock", [122, 116, 112]],
  ["forest", [44, 98, 62]],
]);
const WALL: Colour = [46, 48, 58];
const PENALTY: Colour = [84, 48, 16];
const OUTLINE: Colour = [255, 255, 255];
const ROUTE: Colour = [226, 32, 56];
const START: Colour = [0, 160, 72];
const SPAWN: Colour = [32, 88, 232];
const LINK: Colour = [150, 40, 220];
const CLEAR_FENCE: Colour = [0, 150, 200];
const ONE_WAY: Colour = [240, 130, 0];
const ISLAND_TINTS: Colour[] = [
  [230, 60, 200],
  [130, 80, 240],
  [255, 130, 40],
  [0, 200, 210],
  [255, 90, 130],
];

/** Draws terrain, penalties, regions, fences, links and spawn points, and a route if one is given, as a PNG file. */
export async function savePicture(file: string, map: LoadedMap, route?: DrawnRoute): Promise<void> {
  const picture = new Picture(map);
  if (route) picture.drawRoute(route);
  const bytes = PNG.sync.write(picture.image, { filterType: 2 });
  await withinAsync(file, () => writeFile(file, bytes).catch((error) => Promise.reject(fileProblem(error))));
}

class Picture {
  readonly image: PNG;
  private readonly scale: number;
  /** The radius of a marker, in pixels. */
  private readonly markerRadius: number;

  constructor(private readonly map: LoadedMap) {
    const { grid, spawns } = map;
    const side = Math.max(grid.width, grid.height);
    this.scale = Math.max(1, Math.min(MAX_PIXELS_PER_CELL, Math.floor(TARGET_SIDE / side)));
    this.markerRadius = Math.max(0.3 * this.scale, (side * this.scale) / 180);
    this.image = new PNG({ width: grid.width * this.scale, height: grid.height * this.scale });
    this.image.data.fill(255);
    const reach = measureRegions(map);
    this.drawCells(reach);
    for (const fence of grid.fences()) this.drawFence(fence);
    for (const link of grid.links()) this.drawLink(link);
    for (const spawn of spawns) {
      this.marker(spawn, reach.labelAt(grid.cellAt(spawn.x, spawn.y)) === reach.main ? SPAWN : ROUTE);
    }
  }

  drawRoute({ start, goal, waypoints, links = [] }: DrawnRoute): void {
    const points = waypoints.map(centreOf);
    const crossings = new Set(links.map(({ index }) => index));
    for (let index = 0; index + 1 < points.length; index++) {
      this.line(points[index], points[index + 1], ROUTE, crossings.has(index));
    }
    this.marker(centreOf(start), START);
    this.marker(centreOf(goal), ROUTE);
  }

  /** A one-way fence is the base of a wedge that points the way through. */
  private drawFence({ from, to, oneWay, transparent }: GridFence): void {
    const { scale, image } = this;
    const step = { x: to.x - from.x, y: to.y - from.y };
    const middle = { x: ((from.x + to.x + 1) * scale) / 2, y: ((from.y + to.y + 1) * scale) / 2 };
    /** A row of pixels beside the side, `depth` pixels towards `to`. */
    const strip = (depth: number, length: number, colour: Colour): void => {
      for (let along = 0.5 - length / 2; along < length / 2; along++) {
        const x = Math.floor(middle.x + step.x * (depth + 0.5) + step.y * along);
        const y = Math.floor(middle.y + step.y * (depth + 0.5) + step.x * along);
        if (x >= 0 && y >= 0 && x < image.width && y < image.height) this.pixel(x, y, colour);
      }
    };
    const half = Math.round(scale / 14);
    const colour = transparent ? CLEAR_FENCE : oneWay ? ONE_WAY : WALL;
    for (let depth = -half; depth < Math.max(1, half); depth++) strip(depth, scale, colour);
    const wedge = oneWay ? Math.floor(scale / 4) : 0;
    for (let depth = 0; depth < wedge; depth++) strip(half + depth, 2 * (wedge - depth), ONE_WAY);
  }

  /** A full marker is a way in, and a small one only a way out. */
  private drawLink({ from, to, oneWay }: GridLink): void {
    this.line(centreOf(from), centreOf(to), LINK, true);
    this.marker(centreOf(from), LINK);
    if (oneWay) this.disc(centreOf(to), 0.6 * this.markerRadius, LINK);
    else this.marker(centreOf(to), LINK);
  }

  private line(from: Point, to: Point, colour: Colour, isDotted: boolean): void {
    const pixels = Math.hypot(to.x - from.x, to.y - from.y) * this.scale;
    const steps = Math.ceil(pixels / (isDotted ? 1.5 * this.markerRadius : 1));
    for (let step = 0; step <= steps; step++) {
      const along = step / steps;
      const point = { x: from.x + (to.x - from.x) * along, y: from.y + (to.y - from.y) * along };
      this.disc(point, 0.3 * this.markerRadius, colour);
    }
  }

  private drawCells({ labelAt, main }: Reach): void {
    const { grid } = this.map;
    const open = grid.terrainKinds.map(
      (kind, index) => OPEN_COLOURS.get(kind.toLowerCase()) ?? pastel(index),
    );
    const blocked = grid.terrainKinds.map((kind) => BLOCKED_COLOURS.get(kind.toLowerCase()) ?? WALL);
    for (let y = 0, cell = 0; y < grid.height; y++) {
      for (let x = 0; x < grid.width; x++, cell++) {
        const label = labelAt(cell);
        const penalty = grid.penalty[cell];
        let colour = (label === 0 ? blocked : open)[grid.terrain[cell]];
        if (label !== 0 && penalty > 0) colour = mix(colour, PENALTY, (0.7 * penalty) / (penalty + 50));
        if (label !== 0 && label !== main)
          colour = mix(colour, ISLAND_TINTS[label % ISLAND_TINTS.length], 0.5);
        this.square(x, y, colour);
      }
    }
  }

  private square(x: number, y: number, colour: Colour): void {
    for (let row = y * this.scale; row < (y + 1) * this.scale; row++) {
      for (let column = x * this.scale; column < (x + 1) * this.scale; column++)
        this.pixel(column, row, colour);
    }
  }

  private marker(centre: Point, colour: Colour): void {
    this.disc(centre, 1.3 * this.markerRadius, OUTLINE);
    this.disc(centre, this.markerRadius, colour);
  }

  /** The centre is in cells and the radius in pixels. */
  private disc(centre: Point, radius: number, colour: Colour): void {
    const [centreX, centreY] = [centre.x * this.scale, centre.y * this.scale];
    const { width, height } = this.image;
    for (let y = Math.max(0, Math.floor(centreY - radius)); y < Math.min(height, centreY + radius); y++) {
      for (let x = Math.max(0, Math.floor(centreX - radius)); x < Math.min(width, centreX + radius); x++) {
        if (Math.hypot(x + 0.5 - centreX, y + 0.5 - centreY) <= radius) this.pixel(x, y, colour);
      }
    }
  }

  private pixel(x: number, y: number, colour: Colour): void {
    const { data, width } = this.image;
    for (let channel = 0; channel < 3; channel++) data[4 * (y * width + x) + channel] = colour[channel];
  }
}

const centreOf = ({ x, y }: Point): Point => ({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 });

function mix(base: Colour, tint: Colour, share: number): Colour {
  const channel = (index: number): number => base[index] + (tint[index] - base[index]) * share;
  return [channel(0), channel(1), channel(2)];
}

/** Successive kinds step round the colour wheel by the golden angle, so that neighbours differ. */
function pastel(index: number): Colour {
  const channel = (third: number): number => 205 + 35 * Math.cos(2.4 * index + (2 * Math.PI * third) / 3);
  return [channel(0), channel(1), channel(2)];
}
