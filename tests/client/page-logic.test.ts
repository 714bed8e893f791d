import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Camera } from "../../client/app/camera.js";
import { labelRegions } from "../../client/app/draw/regions.js";
import { Stillness } from "../../client/app/draw/stillness.js";
import { strokeRuns } from "../../client/app/play/brush.js";
import { Grid } from "../../server/grid/grid.js";
import { regionsOf } from "../../server/grid/regions.js";
import { seededRandom } from "../../shared/random.js";
import { randomFence } from "../search/reference.js";

test("the region overlay groups cells as the server does", () => {
  const cells = fc.array(fc.boolean(), { minLength: 144, maxLength: 144 });
  const property = fc.property(cells, fc.constantFrom(1, 4, 12, 144), (isWall, width) => {
    const grid = Grid.from(width, 144 / width, (x, y) => isWall[y * width + x]);
    const random = seededRandom(width);
    for (let count = isWall[0] ? 20 : 0; count > 0; count--)
      randomFence(grid, (limit) => Math.floor(random() * limit));
    const byFirstCell = (labels) => labels.map((label) => labels.indexOf(label));
    const expected = isWall.map((_, cell) => regionsOf(grid).labelAt(cell));
    expect(byFirstCell([...labelRegions(grid)])).toEqual(byFirstCell(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a quick stroke of the finest brush leaves no gap, at any slant", () => {
  const side = 20;
  const place = fc.integer({ min: 0, max: side - 1 });
  const property = fc.property(place, place, fc.boolean(), fc.boolean(), (a, b, isAcross, isBackwards) => {
    const ends = [
      [0, a],
      [side - 1, b],
    ].map(([along, at]) => ({ x: isAcross ? along : at, y: isAcross ? at : along, width: 1, height: 1 }));
    const [from, to] = isBackwards ? ends.toReversed() : ends;
    const grid = new Grid(side + 2, side + 2);
    for (const run of [from, ...strokeRuns(from, to)])
      grid.edit({ ...run, x: run.x + 1, y: run.y + 1, blocked: true });
    // Close the margin at both ends of the stroke; the two sides must then be apart.
    grid.edit({ x: ends[0].x + Number(!isAcross), y: ends[0].y + Number(isAcross), blocked: true });
    grid.edit({ x: ends[1].x + 1 + Number(isAcross), y: ends[1].y + 1 + Number(!isAcross), blocked: true });
    expect(regionsOf(grid).count).toBe(2);
  });
  fc.assert(property, { seed: 1 });
});

test("zooming keeps the map still under the pointer", () => {
  const camera = new Camera({ width: 300, height: 300 });
  camera.resize(800, 600, 1);
  camera.lookAt({ x: 150, y: 150 });
  const pointer = { x: 100, y: 500 };
  const under = camera.toWorld(pointer);
  for (const factor of [2, 1000, 0.1]) {
    camera.zoomBy(factor, pointer);
    expect(camera.toWorld(pointer)).toEqual({ x: expect.closeTo(under.x), y: expect.closeTo(under.y) });
  }
});

test("a still picture is drawn a few times a second, and every frame after motion or an input", () => {
  const window = new EventTarget();
  vi.stubGlobal("addEventListener", window.addEventListener.bind(window));
  onTestFinished(() => void vi.unstubAllGlobals());
  const unit = { id: 1, x: 2, y: 3, heading: 0 };
  const view = { camera: { revision: 0 }, selection: { revision: 0 }, nav: { units: new Map([[1, unit]]) } };
  const stillness = new Stillness(view, new AbortController().signal);
  const framesDrawn = (change = () => {}) => {
    const startMs = performance.now();
    return Array.from({ length: 50 }).filter((_, frame) => {
      change();
      return stillness.needsFrame(startMs + 16 * frame);
    }).length;
  };
  expect(framesDrawn()).toBe(4);
  expect(framesDrawn(() => (unit.x += 0.01))).toBe(50);
  expect(framesDrawn(() => view.camera.revision++)).toBe(50);
  expect(framesDrawn(() => window.dispatchEvent(new Event("pointermove")))).toBe(50);
});
