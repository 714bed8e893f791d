import type { Point } from "../../../shared/space.js";
import { FOREST, GRASS, type Land, ROCK, SWAMP, WATER } from "./land.js";
import type { Plan, Site } from "./plan.js";

/** There is one river, and one mountain range, for about this many cells of the map's side. */
const BARRIER_SPACING = 300;

/** Lakes, marsh, woods and crags, crossed by mountain ranges from west to east and rivers from north to south. */
export function growNature(land: Land, plan: Plan): void {
  coverGround(land, plan);
  for (const course of courses(land, plan.sites, "x", 12)) raiseRange(land, course);
  for (const course of courses(land, plan.sites, "y", 6)) runRiver(land, course);
}

/** Everything here thins out towards roads and sites. */
function coverGround(land: Land, plan: Plan): void {
  const settled = settledLand(land, plan);
  const wetness = land.field(120, 4);
  const woods = land.field(62, 3);
  const roughness = land.field(11, 2);
  const kindAt = (x: number, y: number, cleared: number): number => {
    const wet = wetness(x, y);
    if (wet - 0.6 * cleared > 0.42) return WATER;
    const rough = roughness(x, y);
    if (wet + 0.09 * rough - 0.3 * cleared > 0.28) return SWAMP;
    if (wet + 0.1 * rough + 0.6 * cleared < -0.52) return ROCK;
    return woods(x, y) + 0.15 * rough - 0.7 * cleared > 0.2 ? FOREST : GRASS;
  };
  for (let y = 0, cell = 0; y < land.height; y++) {
    for (let x = 0; x < land.width; x++, cell++) land.kinds[cell] = kindAt(x, y, settled[cell]);
  }
}

/** For each cell, 1 on a road or in a site, falling to 0 some way off. */
function settledLand(land: Land, plan: Plan): Float32Array {
  const settled = new Float32Array(land.kinds.length);
  const raise = (centre: Point, radius: number, fade: number): void =>
    land.around(centre, radius + fade, (cell, dx, dy) => {
      const closeness = Math.min(1, 1 - (Math.sqrt(dx * dx + dy * dy) - radius) / fade);
      if (closeness > 0) settled[cell] = Math.max(settled[cell], closeness * closeness);
    });
  for (const { points } of plan.roads) {
    for (let step = 0; step < points.length; step += 8) raise(points[step], 2, 11 * land.scale);
  }
  for (const site of plan.sites) raise(site, clearedRadius(site), 16 * land.scale);
  return settled;
}

/** Walled sites are square, so their corners need more room. */
function clearedRadius(site: Site): number {
  return site.kind === "camp" ? site.radius : site.radius * 1.4;
}

/** Meandering lines from edge to edge along one axis, which keep about `berth` cells clear of the sites. */
function courses(land: Land, sites: Site[], along: "x" | "y", berth: number): Point[][] {
  const across = along === "x" ? "y" : "x";
  const [length, breadth] = along === "x" ? [land.width, land.height] : [land.height, land.width];
  const count = Math.max(1, Math.round(breadth / BARRIER_SPACING));
  return Array.from({ length: count }, (_, index) => {
    const middle = ((index + (land.random() < 0.5 ? 0.31 : 0.69)) * breadth) / count;
    const meander = land.field(110, 3);
    const nearby = sites.filter((site) => Math.abs(site[across] - middle) < 80);
    return Array.from({ length: 2 * length }, (_, step) => {
      const point = { x: step / 2, y: step / 2 };
      point[across] = middle + 26 * land.scale * meander(0, step / 2);
      for (const site of nearby) {
        const room = clearedRadius(site) + berth * land.scale;
        const side = Math.sign(middle - site[across]) || 1;
        const pull = Math.exp(-(((point[along] - site[along]) / (1.6 * room)) ** 2));
        point[across] += side * pull * Math.max(0, room - side * (point[across] - site[across]));
      }
      return point;
    });
  });
}

/** Rock that swells and thins along its course, and breaks here and there into a natural pass. */
function raiseRange(land: Land, course: Point[]): void {
  const bulk = land.field(55, 2);
  const roughness = land.field(13, 3);
  for (const point of course.filter((_, index) => index % 3 === 0)) {
    const radius = land.scale * (7 + 11 * bulk(point.x, 0));
    if (radius < 2.5 * land.scale) continue;
    land.around(point, 1.6 * radius, (cell, dx, dy) => {
      if (land.kinds[cell] === WATER || land.kinds[cell] === ROCK) return;
      const reach = radius * (1 + 0.6 * roughness(point.x + dx, point.y + dy));
      if (dx * dx + dy * dy < reach * reach) land.kinds[cell] = ROCK;
    });
  }
}

/** Water, with marshy banks here and there. */
function runRiver(land: Land, course: Point[]): void {
  const breadth = land.field(45, 1);
  const marsh = land.field(45, 3);
  for (const point of course) {
    const radius = Math.max(1.2, land.scale * (3.2 + 1.6 * breadth(0, point.y)));
    land.around(point, radius + 9 * land.scale, (cell, dx, dy) => {
      if (Math.abs(dy) > 0.5 || land.kinds[cell] !== GRASS) return;
      const reach = radius + 13 * land.scale * marsh(point.x + dx, point.y + dy);
      if (Math.abs(dx) < reach) land.kinds[cell] = SWAMP;
    });
    land.disc(point, radius, () => WATER);
  }
}
