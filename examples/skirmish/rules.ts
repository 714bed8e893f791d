// What the server and the page both know. Lengths are in cells.

export const SIGHT = 7;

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

export type Team = "blue" | "red";
export type TroopKind = keyof typeof TROOPS;
export type BuildingKind = keyof typeof BUILDINGS;

/** What each unit carries as its `data`. `blow` is where it last struck, and at which tick. */
export type Troop = {
  kind: TroopKind;
  health: number;
  laden?: boolean;
  blow?: { x: number; y: number; tick: number };
};
