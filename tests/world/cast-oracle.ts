// Casts and overlaps by brute force: every unit and cell is tried, by numerical search rather than by formula.
import { apart } from "../support/watched-world.js";

const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

/** Below 0 inside it. */
export function gapToRect({ x, y }, rect) {
  const across = Math.max(rect.x - x, x - rect.x - rect.width);
  const down = Math.max(rect.y - y, y - rect.y - rect.height);
  return across > 0 && down > 0 ? Math.hypot(across, down) : Math.max(across, down);
}

/** Where in 0 to 1 a function that falls and then rises is least. */
function lowestOf(value) {
  let [low, high] = [0, 1];
  for (let round = 0; round < 70; round++) {
    const third = (high - low) / 3;
    if (value(low + third) <= value(high - third)) high -= third;
    else low += third;
  }
  return low;
}

/** How far along a line the gap to something convex first closes, or Infinity. */
function firstTouch(from, to, gapAt) {
  const gap = (share) => gapAt(between(from, to, share));
  if (gap(0) <= 0) return 0;
  if (gap(0) > apart(from, to)) return Infinity;
  let [low, high] = [0, lowestOf(gap)];
  if (gap(high) > 0) return Infinity;
  for (let round = 0; round < 50; round++) {
    const middle = (low + high) / 2;
    if (gap(middle) <= 0) high = middle;
    else low = middle;
  }
  return high * apart(from, to);
}

/** Everything that a disc would touch on its way, nearest first. */
export function touchesOf(from, to, radius, units, cells) {
  return [
    ...units.map((unit) => ({
      unit: unit.id,
      distance: firstTouch(from, to, (at) => apart(at, unit) - unit.radius - radius),
    })),
    ...cells.map((cell) => ({
      cell,
      distance: firstTouch(from, to, (at) => gapToRect(at, { ...cell, width: 1, height: 1 }) - radius),
    })),
  ]
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance);
}

function gapToShape(point, shape) {
  if ("width" in shape) return gapToRect(point, shape);
  const { x, y, radius, heading = 0, arc = 2 * Math.PI } = shape;
  const off = Math.acos(Math.cos(Math.atan2(point.y - y, point.x - x) - heading));
  if (off <= arc / 2) return apart(point, shape) - radius;
  const gapsToSides = [heading - arc / 2, heading + arc / 2].map((angle) => {
    const tip = { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
    const gap = (share) => apart(point, between(shape, tip, share));
    return gap(lowestOf(gap));
  });
  return Math.min(...gapsToSides);
}

export function idsTouching(shape, units) {
  const middle = { x: shape.x + (shape.width ?? 0) / 2, y: shape.y + (shape.height ?? 0) / 2 };
  return units
    .filter((unit) => gapToShape(unit, shape) <= unit.radius)
    .sort((a, b) => apart(a, middle) - apart(b, middle) || a.id - b.id)
    .map(({ id }) => id);
}

/** The units of the last of some ticks' lists, where they were at a fractional index. */
export function unitsAt(ticks, position) {
  const [before, after] = [ticks[Math.floor(position)], ticks[Math.ceil(position)]];
  return [...ticks.at(-1).values()].flatMap((unit) => {
    const [was, next] = [before.get(unit.id), after.get(unit.id)];
    return was ? { ...unit, ...between(was, next, next.jumped ? 0 : position % 1) } : [];
  });
}
