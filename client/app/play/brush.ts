import type { GridEdit, NavClient, Point, Rect, Reply } from "../../index.js";
import { blocksAsWall } from "../draw/materials.js";
import { boundsOf, cellAt, cellsOf, overlaps } from "../geometry.js";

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
  private hasMetWall = false;
  /** By this stroke, which may pass over them again before they are gone. */
  private readonly demolished = new Set<object>();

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
    this.hasMetWall = false;
    this.demolished.clear();
    this.paint(name, this.last);
  }

  strokeTo(name: BrushName, to: Point): void {
    if (!this.last) return;
    const end = this.footprintAt(to);
    for (const run of strokeRuns(this.last, end)) this.paint(name, run);
    this.last = end;
  }

  /** Outlines an area until the server has answered a request about it, and tells of a refusal, which gives false. */
  async track(area: Rect, asking: Promise<Reply>): Promise<boolean> {
    this.unanswered.add(area);
    const reply = await asking;
    this.unanswered.delete(area);
    if (!reply.ok) this.onRefused(reply.reason);
    return reply.ok;
  }

  private paint(name: BrushName, area: Rect): void {
    const { grid } = this.nav;
    if (!overlaps(area, { x: 0, y: 0, width: grid.width, height: grid.height })) return;
    if (name === "wall") this.buildWall(area);
    else if (name === "erase") this.erase(area);
    else this.send(area, { blocked: false, penalty: name === "swamp" ? SWAMP_PENALTY : 0, terrain: name });
  }

  /** The ground stays as it is under a wall, for Erase to lay bare. */
  private buildWall(area: Rect): void {
    const { grid } = this.nav;
    // But a blocked ford would look like deep water.
    const misleading = boundsOf(
      cellsOf(area, grid).filter(({ x, y }) => !grid.isBlocked(x, y) && !blocksAsWall(grid.terrainAt(x, y))),
    );
    this.send(area, { blocked: true });
    if (misleading) this.send(misleading, { terrain: "wall" });
  }

  /** Takes off the top layer. A stroke that has met a wall leaves the ground alone from then on. */
  private erase(area: Rect): void {
    if (this.demolish(area)) {
      this.hasMetWall = true;
      return;
    }
    const { grid } = this.nav;
    this.hasMetWall ||= cellsOf(area, grid).some(({ x, y }) => grid.isBlocked(x, y));
    const terrain = grid.terrainKinds.find((kind) => kind.toLowerCase() === "grass") ?? "ground";
    this.send(area, this.hasMetWall ? { blocked: false } : { blocked: false, penalty: 0, terrain });
  }

  /** False if there is no structure or link in the area. */
  private demolish(area: Rect): boolean {
    const { nav, demolished } = this;
    const structures = nav.structures.filter((structure) => overlaps(area, structure));
    const links = nav.links.filter(
      ({ from, to }) => overlaps(area, cellAt(from)) || overlaps(area, cellAt(to)),
    );
    for (const found of [...structures, ...links]) {
      if (demolished.has(found)) continue;
      demolished.add(found);
      const { id } = found;
      const asking =
        "gate" in found
          ? nav.request("nav:demolish", { structure: id })
          : nav.request("nav:unlink", { link: id });
      this.track({ ...area }, asking);
    }
    return structures.length + links.length > 0;
  }

  private send(area: Rect, fields: Partial<GridEdit>): void {
    this.track(area, this.nav.edit({ ...area, ...fields }));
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
