import type { Point } from "../../shared/space.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { LiveUnit } from "../units/live-unit.js";
import type { LiveUnits } from "../units/live-units.js";

export type Disc = Point & { radius: number };

export const distanceBetween = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** A unit as the newest patch has it, in cells. */
export function newestDisc({ synced }: LiveUnit, { clock }: LiveUnits): Disc {
  const age = clock.newestTick - synced.tick;
  return { x: synced.x + synced.vx * age, y: synced.y + synced.vy * age, radius: synced.radius };
}

/** The units that this one could meet within a second and cannot pass: enemies, or on tiles any that collide. */
export function solidsNear(unit: LiveUnit, live: LiveUnits, { rules }: GridSync): Disc[] {
  const { team, flies, collides, topSpeed } = unit.synced;
  if (collides === false || !(team || rules.tileLocked)) return [];
  const { x, y, radius } = newestDisc(unit, live);
  const solids: Disc[] = [];
  for (const other of live.all) {
    const isInTheWay = rules.tileLocked || (other.team && other.team !== team);
    if (!isInTheWay || other === unit || other.synced.collides === false || !other.synced.flies !== !flies)
      continue;
    const disc = newestDisc(other, live);
    if (Math.abs(disc.x - x) + Math.abs(disc.y - y) < 2 * (topSpeed + radius + disc.radius))
      solids.push(disc);
  }
  return solids;
}
