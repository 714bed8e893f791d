// What the server and the page both know. Lengths are in cells.
import type { Point, Rect } from "gridmarch/client";

export const TICKS_A_SECOND = 20;
export const SIGHT = 7;
export const STARTING_GOLD = 110;
/** Each barracks trains a fighter this often, for a wage, until its side has `maxUnits`. */
export const TRAINING = { seconds: 6, wage: 20, maxUnits: 40 };

export const TROOPS = {
  worker: { health: 8, damage: 0, range: 0, speed: 4 },
  soldier: { health: 20, damage: 3, range: 1.1, speed: 3.5 },
  archer: { health: 10, damage: 2, range: 4.5, speed: 4 },
};

export const BUILDINGS = {
  hall: { width: 3, height: 3, health: 200, gold: 0 },
  mine: { width: 2, height: 2, health: 1, gold: 0 },
  barracks: { width: 2, height: 2, health: 80, gold: 80 },
  gate: { width: 1, height: 2, health: 60, gold: 30 },
};

/** `exit` is the gap in the base's wall, and `camp` is where its fighters start. */
export const BASES = {
  blue: {
    hall: siteOf("hall", { x: 2, y: 9 }),
    mine: siteOf("mine", { x: 3, y: 3 }),
    exit: siteOf("gate", { x: 11, y: 10 }),
    camp: { x: 7, y: 14 },
  },
  red: {
    hall: siteOf("hall", { x: 35, y: 9 }),
    mine: siteOf("mine", { x: 35, y: 3 }),
    exit: siteOf("gate", { x: 28, y: 10 }),
    camp: { x: 33, y: 14 },
  },
};

export const TEAMS = ["blue", "red"] as const;
export const enemyOf = (team: Team): Team => (team === "blue" ? "red" : "blue");

export type Team = (typeof TEAMS)[number];
export type TroopKind = keyof typeof TROOPS;
export type BuildingKind = keyof typeof BUILDINGS;

/** What each unit carries as its `data`. `blow` is where it last struck, and at which tick. */
export type Troop = {
  kind: TroopKind;
  health: number;
  laden?: boolean;
  blow?: { x: number; y: number; tick: number };
};

export function siteOf(kind: BuildingKind, { x, y }: Point): Rect {
  const { width, height } = BUILDINGS[kind];
  return { x, y, width, height };
}

/** The site that a click asks for: centred on it, though a gate slips into an exit that is near. */
export function siteAround(kind: BuildingKind, at: Point): Rect {
  const { width, height } = BUILDINGS[kind];
  const base = Object.values(BASES).find(({ exit }) => kind === "gate" && distanceToSite(at, exit) < 1);
  return base?.exit ?? siteOf(kind, { x: Math.round(at.x - width / 2), y: Math.round(at.y - height / 2) });
}

export const nearestPoint = ({ x, y }: Point, site: Rect): Point => ({
  x: Math.min(site.x + site.width, Math.max(site.x, x)),
  y: Math.min(site.y + site.height, Math.max(site.y, y)),
});
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const distanceToSite = (point: Point, site: Rect): number =>
  distance(point, nearestPoint(point, site));
