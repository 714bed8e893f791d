import type { Point } from "gridmarch";

export const CREATURES = {
  hero: { health: 30, damage: 2, speed: 5 },
  slime: { health: 8, damage: 1, speed: 2.5 },
  skeleton: { health: 14, damage: 2, speed: 3.5 },
};

export type Kind = keyof typeof CREATURES;
export type Mood = "wander" | "chase" | "flee" | "home";

/** What each unit carries as its `data`, which clients see and saves keep. Only a monster has a mood and a home. */
export type Creature = { kind: Kind; health: number; mood?: Mood; home?: Point };
