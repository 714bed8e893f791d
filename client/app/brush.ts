import type { GridEdit, NavClient, Point, Rect } from "../index.js";

export type BrushName = "wall" | "erase" | "road" | "swamp";

export const BRUSH_SIZES = [1, 2, 4, 8];
/** A loaded map may have no penalties by terrain, so a painted swamp carries its own. */
const SWAMP_PENALTY = 30;

/** Turns strokes into rectangles for the server to edit. */
export class Brush {
  size = 2;
  /** Sent and not yet answered, so that a stroke shows at once. */
  readonly unanswered = new Set<Rect>();
  private last: Rect | undefined;

  constructor(
    private readonly nav: NavClient,
    private readonly onRefused: (reason: string) => void,
  ) {}

  footprintAt({ x, y }: Point): Rect {
    const { size } = this;
    return { x: Math.round(x - size / 2), y: Math.round(y - size / 2), width: size, height: size };
  }

  nextSize(): void {
    this.size = BRUSH_SIZES[(BRUSH_SIZES.indexOf(this.size) + 1) % BRUSH_SIZES.length];
  }

  start(name: BrushName, at: Point): void {
    this.last = this.footprintAt(at);
    this.send(name, this.last);
  }

  strokeTo(name: BrushName, to: Point): void {
    if (!this.last) return;
    const end = this.footprintAt(to);
    for (const run of strokeRuns(this.last, end)) this.send(name, run);
    this.last = end;
  }

  private async send(name: BrushName, area: Rect): Promise<void> {
    const { width, height } = this.nav.grid;
    if (area.x >= width || area.y >= height || area.x + area.width <= 0 || area.y + area.height <= 0) return;
    this.unanswered.add(area);
    const reply = await this.nav.edit({ ...area, ...this.fieldsOf(name) });
    this.unanswered.delete(area);
    if (!reply.ok) this.onRefused(reply.reason);
  }

  private fieldsOf(name: BrushName): Partial<GridEdit> {
    const hasGrass = this.nav.grid.terrainKinds.includes("grass");
    if (name === "wall") return { blocked: true, terrain: "wall" };
    if (name === "erase") return { blocked: false, penalty: 0, terrain: hasGrass ? "grass" : "ground" };
    return { blocked: false, penalty: name === "swamp" ? SWAMP_PENALTY : 0, terrain: name };
  }
}

/** What a square brush sweeps on its way from one footprint to another, as one rectangle a row or column. */
export function strokeRuns(from: Rect, to: Rect): Rect[] {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const isWide = Math.abs(dx) >= Math.abs(dy);
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  const runs: Rect[] = [];
  for (let step = 1; step <= steps; step++) {
    const x = from.x + Math.round((dx * step) / steps);
    const y = from.y + Math.round((dy * step) / steps);
    const run = runs.at(-1);
    if (run && isWide && run.y === y) Object.assign(run, { x: Math.min(run.x, x), width: run.width + 1 });
    else if (run && !isWide && run.x === x)
      Object.assign(run, { y: Math.min(run.y, y), height: run.height + 1 });
    else runs.push({ ...to, x, y });
  }
  return runs;
}
