import type { Point } from "../../../shared/space.js";
import { FOREST, GRASS, type Land, ROCK, SWAMP, WATER } from "./land.js";
import type { Plan, Site } from "./plan.js";

const RIVER_SPACING = 300;

/** Lakes, marsh, woods and mountain chains, all thinning out towards roads and sites. */
export function growNature(land: Land, plan: Plan): void {
  const { nearRoad, nearSite } = settledLand(land, plan);
  const wetness = land.field(85, 4);
  const woods = land.field(42, 4);
  const ridgeLine = land.field(150, 2);
  const ridgeBulk = land.field(70, 1);
  const roughness = land.field(11, 2);
  const kindAt = (x: number, y: number, cell: number): number => {
    const rough = roughness(x, y);
    // Ridges follow a field's zero line, which makes them long. Roads do not thin them, but cut passes.
    const ridgeWidth = 0.05 + 0.11 * ridgeBulk(x, y) + 0.035 * rough - 0.3 * nearSite[cell];
    if (Math.abs(ridgeLine(x, y)) < ridgeWidth && ridgeWidth > 0.02) return ROCK;
    const settled = Math.max(nearRoad[cell], nearSite[cell]);
    const wet = wetness(x, y);
    if (wet - 0.6 * settled > 0.4) return WATER;
    if (wet + 0.07 * rough - 0.6 * nearSite[cell] > 0.26) return SWAMP;
    return woods(x, y) + 0.14 * rough - 0.7 * settled > 0.27 ? FOREST : GRASS;
  };
  for (let y = 0, cell = 0; y < land.height; y++) {
    for (let x = 0; x < land.width; x++, cell++) land.kinds[cell] = kindAt(x, y, cell);
  }
  const rivers = Math.max(1, Math.round(land.width / RIVER_SPACING));
  for (let river = 0; river < rivers; river++) {
    const bank = land.random() < 0.5 ? 0.31 : 0.69;
    runRiver(land, ((river + bank) * land.width) / rivers, plan.sites);
  }
}

/** For each cell, 1 on a road or in a site, falling to 0 some way off. */
function settledLand(land: Land, plan: Plan): { nearRoad: Float32Array; nearSite: Float32Array } {
  const nearRoad = new Float32Array(land.kinds.length);
  const nearSite = new Float32Array(land.kinds.length);
  const raise = (nearness: Float32Array, centre: Point, radius: number, fade: number): void =>
    land.around(centre, radius + fade, (cell, dx, dy) => {
      const closeness = Math.min(1, 1 - (Math.sqrt(dx * dx + dy * dy) - radius) / fade);
      if (closeness > 0) nearness[cell] = Math.max(nearness[cell], closeness * closeness);
    });
  for (const road of plan.roads) {
    for (let step = 0; step < road.length; step += 8) raise(nearRoad, road[step], 2, 11 * land.scale);
  }
  for (const site of plan.sites) raise(nearSite, site, clearedRadius(site), 16 * land.scale);
  return { nearRoad, nearSite };
}

/** Walled sites are square, so their corners need more room. */
function clearedRadius(site: Site): number {
  return site.kind === "camp" ? site.radius : site.radius * 1.4;
}

/** A river from north to south that bends round the sites, with marshy banks here and there. */
function runRiver(land: Land, middle: number, sites: Site[]): void {
  const meander = land.field(110, 3);
  const breadth = land.field(45, 1);
  const marsh = land.field(60, 3);
  for (let y = 0; y < land.height; y += 0.25) {
    let x = middle + 26 * land.scale * meander(0, y);
    for (const site of sites) {
      const berth = clearedRadius(site) + 6 * land.scale;
      const pull = Math.exp(-(((y - site.y) / (1.6 * berth)) ** 2));
      const side = Math.sign(middle - site.x) || 1;
      x += side * pull * Math.max(0, berth - side * (x - site.x));
    }
    const radius = Math.max(1, land.scale * (3.2 + 1.6 * breadth(0, y)));
    land.disc({ x, y }, radius + 14 * land.scale * marsh(0, y), (kind) => (kind === GRASS ? SWAMP : kind));
    land.disc({ x, y }, radius, () => WATER);
  }
}
