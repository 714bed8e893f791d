import { Grid, type Point, type Rect } from "../../server/index.js";
import { WatchedWorld } from "../support/watched-world.js";

export interface Scene {
  name: string;
  seconds: number;
  width: number;
  height: number;
  walls: Rect[];
  groups: { starts: Point[]; goal: Point; radius?: number; speed?: number }[];
}

export function block(left: number, top: number, columns: number, rows: number, spacing = 1) {
  return Array.from({ length: columns * rows }, (_, index) => ({
    x: left + 0.5 + (index % columns) * spacing,
    y: top + 0.5 + Math.floor(index / columns) * spacing,
  }));
}

/** A wall across the whole height, with a gap in it. */
function wallWithGap(x: number, width: number, gapTop: number, gapHeight: number, height: number): Rect[] {
  return [
    { x, y: 0, width, height: gapTop },
    { x, y: gapTop + gapHeight, width, height: height - gapTop - gapHeight },
  ];
}

function door(name: string, thickness: number, doorTop: number, starts: Point[], goal: Point): Scene {
  const walls = wallWithGap(30, thickness, doorTop, 2, 40);
  return {
    name: `200 units through a door two wide: ${name}`,
    seconds: 45,
    width: 64,
    height: 40,
    walls,
    groups: [{ starts, goal }],
  };
}

function corridor(name: string, length: number, walls: Rect[], leftTop: number, rightTop: number): Scene {
  const right = 20 + length;
  const groups = [
    { starts: block(8, leftTop, 5, 10), goal: { x: right + 11.5, y: rightTop + 5.5 } },
    { starts: block(right + 7, rightTop, 5, 10), goal: { x: 8.5, y: leftTop + 5.5 } },
  ];
  return {
    name: `50 against 50 through a corridor three wide: ${name}`,
    seconds: 45,
    width: right + 20,
    height: 31,
    walls,
    groups,
  };
}

function crossing(name: string, marches: [Point, number][], spacing = 1): Scene {
  const groups = marches.map(([from, angle]) => ({
    starts: block(from.x - 5 * spacing, from.y - 5 * spacing, 10, 10, spacing),
    goal: { x: from.x + 55 * Math.cos(angle), y: from.y + 55 * Math.sin(angle) },
  }));
  return {
    name: `two blocks of 100 on a 55-cell march: ${name}`,
    seconds: 30,
    width: 80,
    height: 80,
    walls: [],
    groups,
  };
}

const dogleg = [
  { x: 20, y: 0, width: 20, height: 8 },
  { x: 31, y: 8, width: 9, height: 11 },
  { x: 20, y: 11, width: 8, height: 11 },
  { x: 20, y: 22, width: 20, height: 9 },
];

export const scenes: Scene[] = [
  door("straight ahead", 1, 19, block(10, 10, 10, 20), { x: 48.5, y: 20.5 }),
  door("thick, off to one side", 4, 5, block(4, 22, 20, 10), { x: 50.5, y: 30.5 }),
  door("with the goal just behind it", 2, 19, block(3, 5, 10, 20, 1.5), { x: 37.5, y: 20.5 }),
  door("in a corner, with the goal in another", 1, 1, block(12, 15, 10, 20), { x: 62.5, y: 38.5 }),
  corridor("short", 10, wallWithGap(20, 10, 14, 3, 31), 10, 10),
  corridor("long", 40, wallWithGap(20, 40, 14, 3, 31), 10, 10),
  corridor("entered from the side", 20, wallWithGap(20, 20, 4, 3, 31), 18, 16),
  corridor("with two bends", 20, dogleg, 6, 14),
  crossing("head-on", [
    [{ x: 12, y: 40 }, 0],
    [{ x: 67, y: 40 }, Math.PI],
  ]),
  crossing("at right angles", [
    [{ x: 12, y: 40 }, 0],
    [{ x: 40, y: 12 }, Math.PI / 2],
  ]),
  crossing("on the diagonals", [
    [{ x: 20, y: 20 }, Math.PI / 4],
    [{ x: 59, y: 20 }, (3 * Math.PI) / 4],
  ]),
  crossing(
    "tightly packed, head-on at a slant",
    [
      [{ x: 14, y: 30 }, 0.35],
      [{ x: 66, y: 49 }, Math.PI + 0.35],
    ],
    0.82,
  ),
];

/** One of the eight ways to mirror and turn a scene. */
export function orient(scene: Scene, orientation: number): Scene {
  const point = ({ x, y }: Point) => {
    const mirrored = { x: orientation & 1 ? scene.width - x : x, y: orientation & 2 ? scene.height - y : y };
    return orientation & 4 ? { x: mirrored.y, y: mirrored.x } : mirrored;
  };
  const rect = (wall: Rect) => {
    const [a, b] = [point(wall), point({ x: wall.x + wall.width, y: wall.y + wall.height })];
    return {
      x: Math.min(a.x, b.x),
      y: Math.min(a.y, b.y),
      width: Math.abs(a.x - b.x),
      height: Math.abs(a.y - b.y),
    };
  };
  const { width, height } = rect({ x: 0, y: 0, width: scene.width, height: scene.height });
  const groups = scene.groups.map((group) => ({
    ...group,
    starts: group.starts.map(point),
    goal: point(group.goal),
  }));
  return { ...scene, width, height, walls: scene.walls.map(rect), groups };
}

/** Plays until every order has ended or the time is up, then for four seconds more. */
export function play({ groups, seconds, ...layout }: Scene, grid = new Grid(layout.width, layout.height)) {
  for (const wall of layout.walls) grid.edit({ ...wall, blocked: true });
  const watched = new WatchedWorld(grid);
  const armies = groups.map(({ starts, radius, speed }) =>
    starts.map((start) => watched.spawn({ ...start, radius, speed })),
  );
  for (const [index, ids] of armies.entries()) watched.world.move(ids, groups[index].goal);
  const arrived = watched
    .runUntilOutcomes(armies.flat().length, seconds)
    .filter((name) => name === "arrived").length;
  const endedAt = watched.world.tick;
  watched.run(80);
  return {
    watched,
    armies,
    missing: armies.flat().length - arrived,
    endedAt,
    stillAfterTicks: watched.lastMovedAt - endedAt,
  };
}
