// What is where: casts, overlaps and `unitsWithin`, now or at an earlier tick. None of them changes the world.
import { checkAngle, checkBoolean, checkNumber, checkPoint } from "../../shared/checks.js";
import { readLength } from "../../shared/commands/fields.js";
import type { Point, Rect } from "../../shared/space.js";
import { directionOf, distance, lengthOf, nearestInRect, rotate } from "./base/geometry.js";
import { gapToSector, type Sweep, stretchIn, sweepToDisc } from "./base/sweep.js";
import type { Parts } from "./parts.js";
import type { WallTouch } from "./terrain/line-of-sight.js";
import { checkTeam } from "./traits.js";
import type { CastHit, CastOptions, Circle, Cone, OverlapOptions, Shape } from "./types.js";

/** A cast looks along its line in stretches of this many cells, and stops after the first in which it hits. */
const STRETCH = 6;
/** A disc that misses by no more than rounding touches. */
const ROUNDING = 1e-9;

/** Calls `visit` for at least the units whose discs come within `reach` of a point. The place is not to be kept. */
type Search = (point: Point, reach: number, visit: (slot: number, place: Point) => void) => void;

/** The nearest thing that a cast has met, and that thing's own nearest point or centre. */
type Touch = { distance: number; from: Point } & ({ unit: number } | WallTouch);

export function unitsWithin(parts: Parts, point: Point, radius: number, options: OverlapOptions): number[] {
  checkPoint("point", point);
  return nearestFirst(parts, point, readLength("radius", radius), options, (_place, away) => away <= radius);
}

export function overlap(parts: Parts, shape: Shape, options: OverlapOptions): number[] {
  const { x, y } = checkPoint("shape", shape);
  const { radius, heading, arc, width, height } = shape as Partial<Cone & Rect>;
  if (width !== undefined || height !== undefined) {
    const rect = {
      x,
      y,
      width: readLength("width", width as number),
      height: readLength("height", height as number),
    };
    const middle = { x: x + rect.width / 2, y: y + rect.height / 2 };
    const isInRect = (place: Point, _away: number, size: number): boolean =>
      distance(place, nearestInRect(place, rect)) <= size;
    return nearestFirst(parts, middle, distance(middle, rect), options, isInRect);
  }
  const reach = readLength("radius", radius as Circle["radius"]);
  if (arc === undefined)
    return nearestFirst(parts, shape, reach, options, (_place, away, size) => away - reach <= size);
  const edge = directionOf(checkNumber("arc", arc, 0, 2 * Math.PI) / 2);
  const back = directionOf(-checkAngle("heading", heading as number));
  const isInCone = (place: Point, _away: number, size: number): boolean =>
    gapToSector(rotate({ x: place.x - x, y: place.y - y }, back), reach, edge) <= size;
  return nearestFirst(parts, shape, reach, options, isInCone);
}

export function cast(parts: Parts, from: Point, to: Point, options: CastOptions): CastHit | undefined {
  const { grid, lineOfSight, roster } = parts;
  const search = searchOf(parts, options);
  const meetsWalls = checkBoolean("walls", options.walls ?? true);
  const meetsUnits = checkBoolean("units", options.units ?? true);
  const sweep = sweepOf(
    checkPoint("from", from),
    checkPoint("to", to),
    readLength("radius", options.radius ?? 0),
  );
  const { radius } = sweep;
  const { id, radius: radii } = roster.bodies;
  let first: Touch | undefined;
  const meet = (slot: number, { x, y }: Point): void => {
    const distance = sweepToDisc(sweep, x, y, radii[slot]);
    const least = first?.distance ?? Infinity;
    // The index lists units in no fixed order, so a tie goes to the lower id.
    if (distance < least || (distance === least && first && "unit" in first && id[slot] < first.unit))
      first = { distance, from: { x, y }, unit: id[slot] };
  };

  const margin = radius + 1;
  const [enters, leaves] = stretchIn(sweep, -margin, -margin, grid.width + margin, grid.height + margin);
  const last = Math.min(leaves, sweep.length);
  for (let start = enters; start <= last; start += STRETCH + radius) {
    const end = Math.min(last, start + STRETCH + radius);
    const box = boxBetween(pointAt(sweep, start), pointAt(sweep, end));
    const wall = meetsWalls ? lineOfSight.firstTouched(sweep, box) : undefined;
    if (wall && wall.distance < (first?.distance ?? Infinity))
      first = { ...wall, from: nearestInRect(pointAt(sweep, wall.distance), wall.wall) };
    if (meetsUnits) search(pointAt(sweep, (start + end) / 2), (end - start) / 2 + radius, meet);
    if (first && first.distance <= end + ROUNDING) return hitOf(sweep, first);
  }
  return undefined;
}

function sweepOf(from: Point, to: Point, radius: number): Sweep {
  const length = distance(from, to);
  const directionX = length > 0 ? (to.x - from.x) / length : 1;
  const directionY = length > 0 ? (to.y - from.y) / length : 0;
  return { x: from.x, y: from.y, radius, directionX, directionY, length };
}

function pointAt({ x, y, directionX, directionY }: Sweep, distance: number): Point {
  return { x: x + directionX * distance, y: y + directionY * distance };
}

function boxBetween(a: Point, b: Point): Rect {
  const [x, y] = [Math.min(a.x, b.x) - ROUNDING, Math.min(a.y, b.y) - ROUNDING];
  return { x, y, width: Math.abs(a.x - b.x) + 2 * ROUNDING, height: Math.abs(a.y - b.y) + 2 * ROUNDING };
}

function hitOf(sweep: Sweep, touch: Touch): CastHit {
  const { distance } = touch;
  const point = pointAt(sweep, distance);
  let [x, y] = [point.x - touch.from.x, point.y - touch.from.y];
  // A centre on the wall itself, as a ray's is, goes by the nearest side of its cell, and else back the way that it came.
  if (lengthOf(x, y) < ROUNDING) {
    const { x: across, y: down } =
      "cell" in touch ? { x: point.x - touch.cell.x - 0.5, y: point.y - touch.cell.y - 0.5 } : { x: 0, y: 0 };
    const lead = Math.abs(across) - Math.abs(down);
    [x, y] =
      lead > ROUNDING ? [across, 0] : lead < -ROUNDING ? [0, down] : [-sweep.directionX, -sweep.directionY];
  }
  const normal = { x: x / lengthOf(x, y) + 0, y: y / lengthOf(x, y) + 0 };
  return "unit" in touch
    ? { point, normal, distance, unit: touch.unit }
    : { point, normal, distance, cell: touch.cell };
}

/** Of the units within `reach` of a point, those that `isIn` picks. */
function nearestFirst(
  parts: Parts,
  { x, y }: Point,
  reach: number,
  options: OverlapOptions,
  isIn: (place: Point, away: number, radius: number) => boolean,
): number[] {
  const { id, radius } = parts.roster.bodies;
  const found: { id: number; away: number }[] = [];
  searchOf(parts, options)({ x, y }, reach, (slot, place) => {
    const away = lengthOf(place.x - x, place.y - y);
    if (isIn(place, away, radius[slot] + ROUNDING)) found.push({ id: id[slot], away });
  });
  return found.sort((a, b) => a.away - b.away || a.id - b.id).map(({ id }) => id);
}

function searchOf({ roster, history }: Parts, options: OverlapOptions): Search {
  if (typeof options !== "object" || options === null) throw new TypeError("options must be an object");
  const { at, enemiesOf, team, except } = options;
  if (at !== undefined && !history) throw new Error("at needs a world that was made with historyMs");
  if (except !== undefined && !Array.isArray(except))
    throw new TypeError("except must be an array of unit ids");
  const { bodies, neighbours, byId, inSlot } = roster;
  const foe = enemiesOf === undefined ? undefined : roster.get(enemiesOf);
  const wantedTeam = checkTeam(team);
  const excepted = except && new Set(except);
  const passes = (slot: number): boolean =>
    (!foe || bodies.areEnemies(foe.slot, slot)) &&
    (team === undefined || inSlot[slot].traits.team === wantedTeam) &&
    !excepted?.has(bodies.id[slot]);
  const moment = history?.at(at as number);
  const place = { x: 0.5, y: 0.5 };

  return ({ x, y }, reach, visit) => {
    const strays = moment?.strays.size ? moment.strays : undefined;
    const count = neighbours.near(x, y, reach + Math.SQRT2 * (moment?.reach ?? 0) + 2 * ROUNDING);
    for (let index = 0; index < count; index++) {
      const slot = neighbours.found[index];
      place.x = bodies.x[slot];
      place.y = bodies.y[slot];
      if (!strays?.has(bodies.id[slot]) && passes(slot) && moment?.locate(slot, place) !== false)
        visit(slot, place);
    }
    for (const id of strays ?? []) {
      const unit = byId.get(id);
      if (unit && passes(unit.slot) && moment?.locate(unit.slot, place)) visit(unit.slot, place);
    }
  };
}
