// A shape blocks every cell that it reaches into, so two that clip a narrow passage close it. To find such a
// place, the shapes are drawn again on finer cells, and what stays open of the clipped cells is flooded from
// the open ones around. Where two floods meet there is a way through, which matters if there is no way round.
import type { Point } from "../../../shared/space.js";
import type { Canvas } from "./canvas.js";
import { type Drawing, Pen } from "./pen.js";
import { Raster } from "./raster.js";

/** Finer cells to a side. A narrower gap is more likely a careless seam between two walls. */
export const FINENESS = 4;
const ALL_COVERED = 2 ** (FINENESS * FINENESS) - 1;
/** In steps. A way round that is no more than this much longer will do. */
const DETOUR = 16;
/** These bound the time that the search adds to loading. */
const MAX_SHAPES = 2 ** 12;
const MAX_CELLS_UNDER_SHAPES = 2 ** 18;
const MAX_CELLS_SEARCHED = 2 ** 18;

const STEPS = [
  { x: 1, y: 0 },
  { x: -1, y: 0 },
  { x: 0, y: 1 },
  { x: 0, y: -1 },
];

/** A finer cell, with the open cell that it was flooded from and the finer steps from there. */
interface Flooded extends Point {
  source: number;
  steps: number;
}

export class Passages {
  private readonly shapes: Drawing[] = [];
  /** For each cell that only shapes block, a bit for each of its finer cells that they cover. */
  private readonly covered = new Map<number, number>();
  private searched = 0;

  constructor(private readonly canvas: Canvas) {}

  addShape(draw: Drawing): void {
    if (this.shapes.length <= MAX_SHAPES) this.shapes.push(draw);
  }

  /** A cell of a passage that finer cells would open. Call it once, when all is painted. */
  findSealed(): Point | undefined {
    if (this.shapes.length > MAX_SHAPES || this.canvas.cellsUnderShapes > MAX_CELLS_UNDER_SHAPES)
      return undefined;
    const raster = new Raster(this.canvas.height * FINENESS, (y, firstX, endX) =>
      this.cover(y, firstX, endX),
    );
    for (const draw of this.shapes) draw(new Pen(raster, FINENESS));
    return this.flood();
  }

  private cover(y: number, firstX: number, endX: number): void {
    const { canvas, covered } = this;
    const end = Math.min(canvas.width * FINENESS, endX);
    for (let x = Math.max(0, firstX); x < end; ) {
      const length = Math.min(end - x, FINENESS - (x % FINENESS));
      const cell = this.cellOf(x, y);
      const bits = ((1 << length) - 1) * bitOf(x, y);
      if (canvas.isBlockedByShapesOnly(cell)) covered.set(cell, (covered.get(cell) ?? 0) | bits);
      x += length;
    }
  }

  private flood(): Point | undefined {
    const fineWidth = this.canvas.width * FINENESS;
    const queue = this.shores();
    const flooded = new Map<number, Flooded>();
    for (const here of queue) {
      for (const step of STEPS) {
        const x = here.x + step.x;
        const y = here.y + step.y;
        if (((this.covered.get(this.cellOf(x, y)) ?? ALL_COVERED) & bitOf(x, y)) !== 0) continue;
        const met = flooded.get(y * fineWidth + x);
        if (!met) {
          const next = { x, y, source: here.source, steps: here.steps + 1 };
          flooded.set(y * fineWidth + x, next);
          queue.push(next);
        } else if (!this.hasWayRound(here.source, met.source, (here.steps + met.steps) / FINENESS + DETOUR)) {
          return { x: Math.floor(x / FINENESS), y: Math.floor(y / FINENESS) };
        }
      }
    }
    return undefined;
  }

  /** The finer cells of open ground that touch a clipped cell. */
  private shores(): Flooded[] {
    const { canvas } = this;
    const shores: Flooded[] = [];
    for (const [cell, bits] of this.covered) {
      if (bits === ALL_COVERED) continue;
      const [left, top] = [(cell % canvas.width) * FINENESS, Math.floor(cell / canvas.width) * FINENESS];
      const past = (step: number, along: number): number => (step === 0 ? along : step < 0 ? -1 : FINENESS);
      for (const step of STEPS) {
        const source = this.cellOf(left + step.x * FINENESS, top + step.y * FINENESS);
        for (let along = 0; canvas.isOpen(source) && along < FINENESS; along++)
          shores.push({ x: left + past(step.x, along), y: top + past(step.y, along), source, steps: 0 });
      }
    }
    return shores;
  }

  private hasWayRound(from: number, to: number, mostSteps: number): boolean {
    const { canvas } = this;
    const { width } = canvas;
    const apart =
      Math.abs((from % width) - (to % width)) + Math.abs(Math.floor(from / width) - Math.floor(to / width));
    if (apart <= 1) return true;
    const steps = new Map([[from, 0]]);
    for (const [cell, taken] of steps) {
      if (cell === to || ++this.searched > MAX_CELLS_SEARCHED) return true;
      if (taken >= mostSteps) continue;
      for (const step of STEPS) {
        const next = canvas.cellAt((cell % width) + step.x, Math.floor(cell / width) + step.y);
        if (canvas.isOpen(next) && !steps.has(next)) steps.set(next, taken + 1);
      }
    }
    return false;
  }

  private cellOf(fineX: number, fineY: number): number {
    return this.canvas.cellAt(Math.floor(fineX / FINENESS), Math.floor(fineY / FINENESS));
  }
}

const bitOf = (x: number, y: number): number => 1 << ((y & (FINENESS - 1)) * FINENESS + (x & (FINENESS - 1)));
