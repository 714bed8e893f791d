// What the room and the browser both know. Lengths are in cells, and times in ticks, of which a second has 20.
import type { Point } from "gridmarch";

export const HORDE = "horde";
export const FULL_HEALTH = 100;

export const SKILLS = {
  shot: { range: 10, cooldown: 8, radius: 0.2, damage: 25 },
  leap: { range: 4, cooldown: 50, duration: 7 },
};
export type Skill = keyof typeof SKILLS;

/** What a hero carries as its `data`: its health, and the tick at which it last used each skill. */
export type HeroData = { health: number } & Partial<Record<Skill, number>>;

/** The message that tells every player of a shot. */
export interface Beam {
  from: Point;
  to: Point;
  hasHit: boolean;
}
