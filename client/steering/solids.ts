import { areEnemies } from "../../shared/alliances.js";
import type { Point } from "../../shared/space.js";
import { layerOf } from "../../shared/unit-fields.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { LiveUnit } from "../units/live-unit.js";
import type { LiveUnits } from "../units/live-units.js";

export type Disc = Point & { radius: number };

export const distanceBetween = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** A unit as the newest patch has it, in cells. */
export function newestDisc({ synced }: LiveUnit, { clock }: LiveUnits): Disc {
  const age = clock.newestTick - synced.tick;
  return { x: synced.x + synced.vx * age, y: synced.y + synced.vy * age, radius: synced.radius };
}

/** The units that this one could meet within a second and cannot shoulder aside. On tiles that is any. */
export function solidsNear(unit: LiveUnit, live: LiveUnits, { rules, alliances }: GridSync): Disc[] {
  const { topSpeed } = unit.synced;
  const layer = layerOf(unit.synced);
  const { x, y, radius } = newestDisc(unit, live);
  const solids: Disc[] = [];
  for (const other of live.all) {
    const isEnemy = areEnemies(alliances, unit.synced, other);
    const isSolid = rules.tileLocked || isEnemy || other.activity === "hold" || other.synced.topSpeed === 0;
    if (!isSolid || other === unit || !(layer & layerOf(other.synced))) continue;
    const disc = newestDisc(other, live);
    if (Math.abs(disc.x - x) + Math.abs(disc.y - y) < 2 * (topSpeed + radius + disc.radius))
      solids.push(disc);
  }
  return solids;
}
