import type { Point } from "../../../shared/space.js";
import { GRASS, isSolid, type Land, ROAD, ROCK, WALL, WATER } from "./land.js";
import type { Plan, Road, Site } from "./plan.js";

const RAMPART_SHARE = 0.5;
const SMALLEST_RAMPART_SCALE = 0.5;
const LONGEST_RAMPART = 70;
const TOWER_SPACING = 14;
/** A rampart's gate is this many cells either side of its middle one. */
const GATE_REACH = 2;

/** Clears the sites, lays the roads, with bridges and passes where needed, and raises the walls. */
export function buildOnLand(land: Land, { sites, roads }: Plan): void {
  const roadRadius = Math.max(1.1, 2.1 * land.scale);
  for (const site of sites) land.disc(site, site.radius, () => GRASS);
  for (const point of roads.flatMap((road) => road.points)) {
    land.disc(point, roadRadius * 1.6, (kind) => (kind === ROCK ? GRASS : kind));
    land.disc(point, roadRadius * 1.3, (kind) => (kind === WATER ? ROAD : kind));
    land.disc(point, roadRadius, () => ROAD);
  }
  for (const site of sites) {
    if (site.kind === "camp") land.disc(site, site.radius * 0.35, () => ROAD);
    else raiseWalls(land, site, Math.floor(roadRadius));
  }
  if (land.scale < SMALLEST_RAMPART_SCALE) return;
  for (const road of roads)
    if (road.betweenCamps && land.random() < RAMPART_SHARE) barRoad(land, road, sites);
}

/** Walls off the narrowest place along a road that has something solid on both sides, leaving a gate. */
function barRoad(land: Land, { points, alongX }: Road, sites: Site[]): void {
  const step = alongX ? { x: 0, y: 1 } : { x: 1, y: 0 };
  const isFree = (point: Point): boolean =>
    sites.every((site) => Math.max(Math.abs(site.x - point.x), Math.abs(site.y - point.y)) > site.radius + 8);
  const [gap] = points
    .filter((point, index) => index % 4 === 0 && isFree(point))
    .map(({ x, y }) => ({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 }))
    .map((gate) => ({
      gate,
      before: openRun(land, gate, -step.x, -step.y),
      after: openRun(land, gate, step.x, step.y),
    }))
    .filter(
      ({ before, after }) => Math.min(before, after) > GATE_REACH + 9 && before + after < LONGEST_RAMPART,
    )
    .sort((a, b) => a.before + a.after - (b.before + b.after));
  if (!gap) return;
  land.around(gap.gate, LONGEST_RAMPART, (cell, dx, dy) => {
    const [along, depth] = alongX ? [dy, dx] : [dx, dy];
    if (along < -gap.before - 1 || along > gap.after + 1 || isSolid(land.kinds[cell])) return;
    const fromGate = Math.abs(along) - GATE_REACH;
    const inTower = fromGate > 0 && (fromGate - 1) % TOWER_SPACING < 4 && depth >= -1 && depth <= 2;
    if (inTower || (fromGate > 0 && (depth === 0 || depth === 1))) land.kinds[cell] = WALL;
    else if (fromGate <= 0 && depth >= -3 && depth <= 4) land.kinds[cell] = ROAD;
  });
}

/** The steps from a point to the first solid cell or the map's edge. Infinite if it meets another road first. */
function openRun(land: Land, from: Point, stepX: number, stepY: number): number {
  for (let steps = 0; steps < LONGEST_RAMPART; steps++) {
    const [x, y] = [Math.floor(from.x + steps * stepX), Math.floor(from.y + steps * stepY)];
    if (x < 0 || y < 0 || x >= land.width || y >= land.height) return steps;
    const kind = land.kinds[y * land.width + x];
    if (isSolid(kind)) return steps;
    if (kind === ROAD && steps > GATE_REACH) break;
  }
  return Number.POSITIVE_INFINITY;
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
