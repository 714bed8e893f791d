import { GRASS, type Land, ROAD, ROCK, WALL, WATER } from "./land.js";
import type { Plan, Site } from "./plan.js";

/** Clears the sites, lays the roads, with bridges and passes where needed, and raises the walls. */
export function buildOnLand(land: Land, { sites, roads }: Plan): void {
  const roadRadius = Math.max(1.1, 2.1 * land.scale);
  for (const site of sites) land.disc(site, site.radius, () => GRASS);
  for (const point of roads.flat()) {
    land.disc(point, roadRadius * 1.6, (kind) => (kind === ROCK ? GRASS : kind));
    land.disc(point, roadRadius * 1.3, (kind) => (kind === WATER ? ROAD : kind));
    land.disc(point, roadRadius, () => ROAD);
  }
  for (const site of sites) {
    if (site.kind === "camp") land.disc(site, site.radius * 0.35, () => ROAD);
    else raiseWalls(land, site, Math.floor(roadRadius));
  }
}

/** A square curtain wall with corner towers and a gate in each side. A castle has a keep and halls too. */
function raiseWalls(land: Land, site: Site, gateReach: number): void {
  const { radius } = site;
  const isRoomy = radius >= 16;
  const thickness = radius >= 10 ? 2 : 1;
  const tower = Math.floor(radius / 9) + 0.5;
  const keep = Math.round(radius * 0.36);
  land.around(site, radius + tower + 2, (cell, dx, dy) => {
    // The plan is the same in each eighth of the square, so fold them into one.
    const out = Math.max(Math.abs(dx), Math.abs(dy));
    const along = Math.min(Math.abs(dx), Math.abs(dy));
    const onWallLine = Math.abs(out - (radius - (thickness - 1) / 2));
    const inCurtain = onWallLine < thickness / 2;
    const inCornerTower = onWallLine <= tower && Math.abs(along - (radius - (thickness - 1) / 2)) <= tower;
    const inGatehouse = isRoomy && onWallLine <= 1.5 && along <= gateReach + 3;
    const inKeep = isRoomy && out === keep;
    const inHall = isRoomy && out >= keep + 5 && out <= radius - 6 && along >= keep && along <= radius - 6;
    if (along <= gateReach && out <= radius + 1) land.kinds[cell] = ROAD;
    else if (inCurtain || inCornerTower || inGatehouse || inKeep || inHall) land.kinds[cell] = WALL;
    else if (isRoomy && out < keep) land.kinds[cell] = ROAD;
    else if (out < radius || land.kinds[cell] !== ROAD) land.kinds[cell] = GRASS;
  });
}
