// A movement class or a team is a plain unit on a derived grid, so search knows nothing of classes or gates.
import { type GridLink, MAX_PENALTY, type Rect } from "../../shared/space.js";
import { Grid } from "./grid.js";
import { clipRect, mergedAreas, wholeRect } from "./rect.js";

export interface ClassRule {
  /** Added to the penalty. */
  cost: number;
  forbidden: boolean;
}

export interface ClassGridOptions {
  /** Admits the links whose `classes` name it. */
  name?: string;
  /** Must always give the same rule for a kind. */
  ruleFor(kind: string): ClassRule;
  /** Blocked cells that are open to it, such as its team's gates. */
  opened?: readonly Rect[];
}

/** Each holds a grid, so a host that makes up classes as it goes keeps only its latest. */
const MAX_SHARED_VIEWS = 16;

/** The views of a grid that its clones start from, by their rules. */
const sharedViews = new WeakMap<Grid, Map<string, ClassGrid>>();

const keyOf = ({ x, y, width, height }: Rect): string => `${x},${y},${width},${height}`;

/** The map as one class and team finds it. */
export class ClassGrid {
  /** Right as of the last `catchUp` or `setOpened`. */
  readonly grid: Grid;
  private opened = new Map<string, Rect>();
  /** The source's version that it reflects. */
  private version = 0;
  private sourceLinks: readonly GridLink[] | undefined;

  constructor(
    private readonly source: Grid,
    private readonly options: ClassGridOptions,
  ) {
    const { origin } = source;
    if (origin) this.grid = this.sharedViewOf(origin).clone();
    else {
      this.grid = Grid.fromCells(source, this.cellsOver(wholeRect(source)));
      this.version = source.version;
    }
    this.setOpened(options.opened ?? []);
  }

  catchUp(): void {
    const { source } = this;
    if (this.version !== source.version) this.derive(source.changesSince(this.version));
    this.version = source.version;
    if (this.sourceLinks !== source.allLinks) this.grid.mirrorLinks(this.admitted(source.allLinks));
    this.sourceLinks = source.allLinks;
  }

  /** Replaces the opened rectangles, and catches up. */
  setOpened(rects: readonly Rect[]): void {
    const before = this.opened;
    const areas = rects.map((rect) => clipRect(rect, this.source));
    this.opened = new Map(areas.map((area) => [keyOf(area), area]));
    this.catchUp();
    const changed = [...before, ...this.opened].filter(([key]) => before.has(key) !== this.opened.has(key));
    this.derive(changed.map(([, area]) => area));
  }

  private sharedViewOf(origin: Grid): Grid {
    const { name, ruleFor } = this.options;
    const rules = new Map(origin.terrainKinds.map((kind) => [kind, { ...ruleFor(kind) }]));
    const key = JSON.stringify([
      origin.contentId,
      Array.from(rules.values(), ({ cost, forbidden }) => [cost, forbidden]),
      this.admitted(origin.allLinks).map(({ id }) => id),
    ]);
    const views = sharedViews.get(origin) ?? new Map<string, ClassGrid>();
    sharedViews.set(origin, views);
    // It outlives this room, so it must not hold the room's own `ruleFor`.
    const view = views.get(key) ?? new ClassGrid(origin, { name, ruleFor: lookUpIn(rules) });
    views.set(key, view);
    if (views.size > MAX_SHARED_VIEWS) views.delete(views.keys().next().value as string);
    return view.grid;
  }

  private admitted(links: readonly GridLink[]): GridLink[] {
    const { name } = this.options;
    return links
      .filter(({ classes }) => !classes || (name !== undefined && classes.includes(name)))
      .map(({ classes: _, ...link }) => link);
  }

  private derive(areas: Rect[]): void {
    for (const area of mergedAreas(areas, this.source)) this.grid.writeCells(area, this.cellsOver(area));
  }

  /** As `Grid.writeCells` takes them. */
  private cellsOver(area: Rect): Uint8Array {
    const { source } = this;
    const cells = source.readCells(area);
    for (const rect of this.opened.values()) {
      const part = clipRect({ ...rect, x: rect.x - area.x, y: rect.y - area.y }, area);
      for (let y = part.y; y < part.y + part.height && part.width > 0; y++)
        cells.fill(0, y * area.width + part.x, y * area.width + part.x + part.width);
    }
    const rules = source.terrainKinds.map((kind) => this.options.ruleFor(kind));
    const walls = Uint8Array.from(rules, ({ forbidden }) => Number(forbidden));
    const costs = Uint8Array.from(rules, ({ cost }) => cost);
    if (walls.includes(1) || costs.some(Boolean))
      applyRules(cells, source.readCells(area, [source.terrain]), walls, costs);
    return cells;
  }
}

const lookUpIn =
  (rules: Map<string, ClassRule>) =>
  (kind: string): ClassRule =>
    rules.get(kind) as ClassRule;

function applyRules(cells: Uint8Array, kinds: Uint8Array, walls: Uint8Array, costs: Uint8Array): void {
  const count = kinds.length;
  for (let index = 0; index < count; index++) {
    const kind = kinds[index];
    if (walls[kind] !== 0) cells[index] = 1;
    if (costs[kind] !== 0) cells[count + index] = Math.min(MAX_PENALTY, cells[count + index] + costs[kind]);
  }
}
