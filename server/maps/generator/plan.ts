// Where people live and travel. Nature is drawn round this plan, so every site is reachable by construction.
import type { Point } from "../../../shared/space.js";
import type { Land } from "./land.js";

export interface Site extends Point {
  /** A camp is an open clearing with a spawn point; castles and forts are walled. */
  kind: "camp" | "castle" | "fort";
  radius: number;
}

export interface Road {
  /** Less than a cell apart. */
  points: Point[];
  /** Whether it runs from west to east, rather than from north to south. */
  alongX: boolean;
  /** Whether it runs between two camps, and so may be barred by a gated wall. */
  betweenCamps: boolean;
}

export interface Plan {
  sites: Site[];
  roads: Road[];
}

const SITE_SPACING = 100;
const RADII = { camp: 17, castle: 24, fort: 10 };
const SMALLEST_WALLED_RADIUS = 5;

export function planLand(land: Land): Plan {
  const lattice = placeSites(land);
  const plan: Plan = { sites: lattice.flat(), roads: [] };
  const fortParity = land.random() < 0.5 ? 0 : 1;
  lattice.forEach((row, y) => {
    row.forEach((site, x) => {
      if (x > 0) plan.roads.push(windingRoad(land, row[x - 1], site, true));
      if (y === 0) return;
      const southward = windingRoad(land, lattice[y - 1][x], site, false);
      plan.roads.push(southward);
      if (x === row.length - 1 || (x + y) % 2 === fortParity) return;
      const fort = fortAmong(land, [site, row[x + 1], lattice[y - 1][x], lattice[y - 1][x + 1]]);
      const junction = southward.points.find(
        (point) => point.y >= fort.y + land.scale * 12 * (fortParity - 0.5),
      );
      if (fort.radius < SMALLEST_WALLED_RADIUS || !junction) return;
      plan.sites.push(fort);
      plan.roads.push(windingRoad(land, { ...junction, kind: "camp", radius: 0 }, fort, true));
    });
  });
  return plan;
}

/** A jittered lattice of at least 3×3 camps, with a castle at every other inner crossing. */
function placeSites(land: Land): Site[][] {
  const [columns, rows] = [land.width, land.height].map((side) =>
    Math.max(3, Math.round(side / SITE_SPACING)),
  );
  const spread = (index: number, count: number, side: number): number => {
    const margin = (0.42 * side) / count;
    const jitter = (land.between(-0.15, 0.15) * side) / count;
    return Math.floor(margin + (index * (side - 2 * margin)) / (count - 1) + jitter) + 0.5;
  };
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column): Site => {
      const isCastle = row % 2 === 1 && column % 2 === 1 && row < rows - 1 && column < columns - 1;
      const kind = isCastle ? "castle" : "camp";
      const radius = Math.max(isCastle ? SMALLEST_WALLED_RADIUS : 2, Math.round(RADII[kind] * land.scale));
      return { x: spread(column, columns, land.width), y: spread(row, rows, land.height), kind, radius };
    }),
  );
}

function fortAmong(land: Land, corners: Site[]): Site {
  const middle = (axis: "x" | "y"): number =>
    Math.floor(corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length) + 0.5;
  return { x: middle("x"), y: middle("y"), kind: "fort", radius: Math.round(RADII.fort * land.scale) };
}

/** Runs straight along one axis inside a walled site, so that it meets the gate, and winds in between. */
function windingRoad(land: Land, from: Site, to: Site, alongX: boolean): Road {
  const [along, across] = alongX ? (["x", "y"] as const) : (["y", "x"] as const);
  const straight = (site: Site): number => (site.kind === "camp" ? 0 : site.radius + 2);
  const bendStart = from[along] + straight(from);
  const bendLength = Math.max(1, to[along] - straight(to) - bendStart);
  const sway = land.between(0.07, 0.13) * Math.min(bendLength, SITE_SPACING);
  const phase = land.between(0, 2 * Math.PI);
  const turns = land.between(0.8, 1.4);
  const points: Point[] = [];
  for (let position = from[along]; position <= to[along]; position += 0.25) {
    const progress = Math.min(1, Math.max(0, (position - bendStart) / bendLength));
    const eased = progress * progress * (3 - 2 * progress);
    const swing = Math.sin(Math.PI * progress) ** 2 * Math.sin(phase + 2 * Math.PI * turns * progress);
    const offset = from[across] + (to[across] - from[across]) * eased + sway * swing;
    points.push(alongX ? { x: position, y: offset } : { x: offset, y: position });
  }
  return { points, alongX, betweenCamps: from.kind === "camp" && to.kind === "camp" };
}
