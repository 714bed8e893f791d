import { expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Canvas } from "../../server/maps/level/canvas.js";
import { Raster } from "../../server/maps/level/raster.js";
import { seededRandom } from "../../shared/random.js";
import type { Point } from "../../shared/space.js";
import { cellsOf } from "./support.js";

const SIDE = 8;
const cross = (a: Point, b: Point) => a.x * b.y - a.y * b.x;
const edges = (polygon: Point[]) =>
  polygon.map((from, index) => [from, polygon[(index + 1) % polygon.length]]);

function expectCells(draw: (raster: Raster) => void, overlaps: (x: number, y: number) => boolean) {
  const canvas = new Canvas(new Grid(SIDE, SIDE));
  draw(new Raster(SIDE, canvas.painter({ blocked: true })));
  const grid = canvas.finish();
  expect(cellsOf(grid, (x, y) => grid.isBlocked(x, y))).toEqual(cellsOf(grid, overlaps));
}

/** The part of a polygon where `depth` is not negative. */
function clip(polygon: Point[], depth: (point: Point) => number) {
  return edges(polygon).flatMap(([from, to]) => {
    const share = depth(from) / (depth(from) - depth(to));
    const crossing = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    return [...(depth(from) >= 0 ? [from] : []), ...(depth(from) * depth(to) < 0 ? [crossing] : [])];
  });
}

test("a polygon blocks exactly the cells that it shares some area with", () => {
  const random = seededRandom(1);
  for (let round = 0; round < 400; round++) {
    // Corners on half cells touch edges often. In order round a centre, they make a simple polygon.
    const polygon = Array.from({ length: 6 }, (_, corner) => {
      const [angle, radius] = [((corner + 0.3 * random()) * Math.PI) / 3, 1.5 + 5 * random()];
      const snap = (value: number) => (round % 2 ? value : Math.round(2 * value) / 2);
      return { x: snap(4 + radius * Math.cos(angle)), y: snap(4 + radius * Math.sin(angle)) };
    });
    expectCells(
      (raster) => raster.polygon(polygon),
      (x, y) => {
        const sides = [
          (p: Point) => p.x - x,
          (p: Point) => x + 1 - p.x,
          (p: Point) => p.y - y,
          (p: Point) => y + 1 - p.y,
        ];
        return (
          Math.abs(edges(sides.reduce(clip, polygon)).reduce((area, [a, b]) => area + cross(a, b), 0)) > 1e-10
        );
      },
    );
  }
});

test("a skewed ellipse blocks exactly the cells that come within its radius", () => {
  const random = seededRandom(2);
  const point = (reach: number) => ({ x: reach * (2 * random() - 1), y: reach * (2 * random() - 1) });
  for (let round = 0; round < 400; round++) {
    const [centre, u, v] = [{ x: SIDE * random(), y: SIDE * random() }, point(4), point(2)];
    /** Into the space where the ellipse is the unit circle. */
    const unskew = (x: number, y: number) => {
      const offset = { x: x - centre.x, y: y - centre.y };
      return { x: cross(offset, v) / cross(u, v), y: cross(u, offset) / cross(u, v) };
    };
    const reachesCircle = ([from, to]: Point[]) => {
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const share = Math.min(1, Math.max(0, -(from.x * dx + from.y * dy) / (dx * dx + dy * dy)));
      return Math.hypot(from.x + share * dx, from.y + share * dy) < 1;
    };
    expectCells(
      (raster) => raster.ellipse(centre, u, v),
      (x, y) =>
        (x === Math.floor(centre.x) && y === Math.floor(centre.y)) ||
        edges([unskew(x, y), unskew(x + 1, y), unskew(x + 1, y + 1), unskew(x, y + 1)]).some(reachesCircle),
    );
  }
});
