// The map, and the one place where it changes. Everything else in this folder is worked out from a grid and
// catches up from its change log when next asked: regions, and the grids that a size or a class finds. A clone
// starts from its origin's, so a room on a cached map computes nothing again. That fails once the origin itself
// is edited or collected, and then each clone works them out from its own cells.

import { checkBoolean, checkCoordinate, checkDirections, checkInteger } from "../../shared/checks.js";
import { listFences } from "../../shared/fences.js";
import {
  type Directions,
  type FenceOptions,
  type GridEdit,
  type GridFence,
  type GridLink,
  type LinkOptions,
  MAX_COORDINATE,
  MAX_GRID_SIDE,
  MAX_PENALTY,
  type Point,
  type Rect,
} from "../../shared/space.js";
import { type Baseline, fencesAndScaleOf } from "./baseline.js";
import {
  CHEAPER,
  ChangeLog,
  CLOSED,
  DEARER,
  type GridChange,
  LINKED,
  OPENED,
  REPAINTED,
} from "./change-log.js";
import { checkFence, pasteFences, placeOf, storedFences } from "./fences.js";
import { checkedPlanes, type GridCommand, type GridData, MAX_TERRAIN_KINDS } from "./grid-data.js";
import { checkLink, copyLink, LinkSet } from "./links.js";
import { differingRuns, paste, readPlanes } from "./planes.js";
import { cellsOf, clipRect, type Size, wholeRect } from "./rect.js";
import { checkShaping, type Shaping, shapedPenalties, shapingReach } from "./shaping.js";
import { writeSteps } from "./steps.js";

export interface GridOptions {
  /** With 4, no step is diagonal. Default 8. */
  directions?: Directions;
}

/** A cell as `Grid.from` takes it: true or 1 is blocked, false or 0 is open. */
export type CellValue = boolean | number | Pick<GridEdit, "blocked" | "penalty" | "terrain">;

const DEFAULT_TERRAIN = "ground";
const MAX_TERRAIN_NAME_LENGTH = 64;
const MAX_LINK_ID = 2 ** 31 - 1;

let contentIds = 0;

/** The map. Each cell is blocked or open, and has a penalty and a kind of terrain. It also holds links and fences. */
export class Grid {
  readonly width: number;
  readonly height: number;
  readonly directions: Directions;
  /** @internal One byte a cell at `y * width + x`, like the arrays below. */
  readonly blocked: Uint8Array;
  /** @internal What a search pays. */
  readonly penalty: Uint8Array;
  /** @internal The penalty before shaping. Without shaping it is the same array. */
  basePenalty: Uint8Array;
  /** @internal Indexes into `terrainKinds`. */
  readonly terrain: Uint8Array;
  /** @internal Legal steps, one bit for each of eight directions, whatever `directions` is. */
  readonly steps: Uint8Array;
  /** @internal As `StepMasks` has them. Until the first fence, both are `steps` itself. */
  stepsBack: Uint8Array;
  /** @internal */
  stepsEitherWay: Uint8Array;
  /** @internal As `shared/fences.ts` lays them out. It is made with the first fence. */
  fenced: Uint8Array | undefined;
  /** @internal Equal only for grids with equal cells and links: a clone keeps it until either is edited. */
  contentId = ++contentIds;
  /** @internal Told of each accepted call that may change the grid. A clone does not inherit it. */
  journal: ((command: GridCommand) => void) | undefined;
  /** @internal Takes the blocked flags that an edit gives an area, and sets those that must stay set. */
  underStructures: ((area: Rect, blocked: Uint8Array) => void) | undefined;
  /** @internal The map file's cell at the corner. Nothing for a grid that no file gave. */
  mapOrigin: Point | undefined;
  /** @internal How finely the map file was read. */
  cellsPerTile = 1;

  private readonly kinds = [DEFAULT_TERRAIN];
  private readonly log: ChangeLog;
  private readonly linkSet: LinkSet;
  /** Weak, because a grid may outlive any number of worlds. */
  private readonly baselines = new Set<WeakRef<Baseline>>();
  private shaping: Required<Shaping> | undefined;
  private clonedFrom: { grid: WeakRef<Grid>; contentId: number } | undefined;

  /** Makes a grid whose cells are all open. A side is at most 4,096 cells. */
  constructor(width: number, height: number, options?: GridOptions) {
    // `| 0` keeps a parsed size a small integer; a boxed one turns all cell arithmetic into floats.
    this.width = checkInteger("width", width, 1, MAX_GRID_SIDE) | 0;
    this.height = checkInteger("height", height, 1, MAX_GRID_SIDE) | 0;
    this.directions = checkDirections(options);
    this.blocked = new Uint8Array(width * height);
    this.penalty = new Uint8Array(width * height);
    this.basePenalty = this.penalty;
    this.terrain = new Uint8Array(width * height);
    this.steps = this.stepsBack = this.stepsEitherWay = new Uint8Array(width * height);
    this.log = new ChangeLog(wholeRect(this));
    this.linkSet = new LinkSet(this.width);
    writeSteps(this, wholeRect(this));
  }

  /** A grid whose cells come from a callback. */
  static from(
    width: number,
    height: number,
    cellAt: (x: number, y: number) => CellValue,
    options?: GridOptions,
  ): Grid {
    const grid = new Grid(width, height, options);
    for (let y = 0, cell = 0; y < height; y++) {
      for (let x = 0; x < width; x++, cell++) {
        const value = cellAt(x, y);
        if (value === true || value === 1) grid.blocked[cell] = 1;
        else if (value !== false && value !== 0) grid.describeCell(cell, value);
      }
    }
    writeSteps(grid, wholeRect(grid));
    return grid;
  }

  /** A grid from rows of cells, read as `rows[y][x]`. */
  static fromArray(rows: ArrayLike<ArrayLike<CellValue>>, options?: GridOptions): Grid {
    const width = rows?.[0]?.length;
    if (!width) throw new RangeError("rows must be an array of rows, with at least one cell in each");
    for (let y = 1; y < rows.length; y++) {
      const length = rows[y]?.length ?? 0;
      if (length !== width) throw new RangeError(`row ${y} has ${length} cells, but row 0 has ${width}`);
    }
    return Grid.from(width, rows.length, (x, y) => rows[y][x], options);
  }

  /** @internal A grid from its `searchPlanes`, as `readCells` gives them. */
  static fromCells(
    shape: Size & GridOptions,
    cells: Uint8Array,
    fences = cells.subarray(2 * cellsOf(shape)),
  ): Grid {
    const grid = new Grid(shape.width, shape.height, shape);
    grid.blocked.set(cells.subarray(0, cellsOf(grid)));
    grid.penalty.set(cells.subarray(cellsOf(grid), 2 * cellsOf(grid)));
    if (fences.length > 0) grid.fencePlane().set(fences);
    writeSteps(grid, wholeRect(grid));
    return grid;
  }

  /** @internal The grid that `toData` described. Throws if the data is not valid. */
  static fromData(data: GridData): Grid {
    const { kinds, links, shaping } = data;
    if (!Array.isArray(kinds) || !Array.isArray(links))
      throw new TypeError("the grid's kinds and links must be arrays");
    const [, , terrain] = checkedPlanes(data);
    const grid = Grid.fromCells(data, data.cells, data.fences ?? new Uint8Array(0));
    grid.terrain.set(terrain);
    if (kinds.some((kind, index) => grid.terrainIndex(kind) !== index))
      throw new RangeError(`the grid's kinds must differ, and begin with "${DEFAULT_TERRAIN}"`);
    if (shaping) grid.shape(shaping);
    const { linkSet } = grid;
    for (const link of links) {
      const id = checkInteger("a link's id", link?.id, linkSet.nextId, MAX_LINK_ID);
      linkSet.add(checkLink(id, link.from, link.to, link, grid));
    }
    linkSet.nextId = checkInteger("nextLinkId", data.nextLinkId, linkSet.nextId, MAX_LINK_ID);
    return grid;
  }

  /** Goes up with each edit that changes something. */
  get version(): number {
    return this.log.version;
  }

  /** The names of the kinds of terrain that the grid has used. The first, "ground", is the default. */
  get terrainKinds(): readonly string[] {
    return this.kinds;
  }

  /** Outside the grid counts as blocked. */
  isBlocked(x: number, y: number): boolean {
    const cell = this.checkedCell(x, y);
    return cell < 0 || this.blocked[cell] === 1;
  }

  /** The extra cost of entering the cell, in tenths of a straight step. It includes any shaping. */
  penaltyAt(x: number, y: number): number {
    const cell = this.checkedCell(x, y);
    return cell < 0 ? 0 : this.penalty[cell];
  }

  terrainAt(x: number, y: number): string {
    const cell = this.checkedCell(x, y);
    return this.kinds[cell < 0 ? 0 : this.terrain[cell]];
  }

  /**
   * Changes a rectangle of cells. Any part outside the grid is left out, and it throws if all of it is outside.
   * A structure on the cells stays standing.
   */
  edit(edit: GridEdit): void {
    const area = this.editedArea(edit);
    const { blocked, penalty, terrain } = edit;
    if (blocked !== undefined) checkBoolean("blocked", blocked);
    if (penalty !== undefined) checkInteger("penalty", penalty, 0, MAX_PENALTY);
    const kind = terrain === undefined ? undefined : this.terrainIndex(terrain);
    this.journal?.({ type: "edit", edit: { ...area, blocked, penalty, terrain } });
    const filled = (value: number | undefined): Uint8Array | undefined =>
      value === undefined ? undefined : new Uint8Array(cellsOf(area)).fill(value);
    const planes = [blocked === undefined ? undefined : Number(blocked), penalty, kind].map(filled);
    if (planes[0]) this.underStructures?.(area, planes[0]);
    this.pasteCells(area, planes);
  }

  /** Replaces the grid's shaping, which is kept up to date through later edits. `shape({})` turns it off. */
  shape(shaping: Shaping): void {
    const checked = checkShaping(shaping);
    this.journal?.({ type: "shape", shaping: checked });
    if (!this.shaping) this.basePenalty = this.penalty.slice();
    this.shaping = checked;
    const whole = wholeRect(this);
    this.commit(
      whole,
      paste(this.penalty, this.width, whole, shapedPenalties(this, checked, whole), DEARER, CHEAPER),
    );
  }

  /** Adds a link, by which a unit goes straight from one cell to the other, and returns the link's id. */
  link(from: Point, to: Point, options: LinkOptions = {}): number {
    const link = checkLink(this.linkSet.nextId, from, to, options, this);
    this.addLink(link);
    const { id, from: start, to: end, ...checked } = copyLink(link);
    this.journal?.({ type: "link", from: start, to: end, options: checked });
    return id;
  }

  /** Removes a link, and says whether it was still there. Throws for an id that `link` never gave. */
  unlink(id: number): boolean {
    if (!Number.isInteger(id) || id < 1 || id >= this.linkSet.nextId)
      throw new RangeError(`there is no link ${JSON.stringify(id)} on this grid`);
    const link = this.linkSet.get(id);
    if (!link) return false;
    this.removeLink(link);
    this.journal?.({ type: "unlink", id });
    return true;
  }

  /** Copies of the links, oldest first. */
  links(): GridLink[] {
    return this.allLinks.map(copyLink);
  }

  /** Puts a thin wall between two cells that share a side, in place of any that is there. */
  fence(from: Point, to: Point, options: FenceOptions = {}): void {
    const fence = checkFence(from, to, options, this);
    this.journal?.({ type: "fence", fence });
    const { area, mask, bits } = placeOf(fence);
    this.setSide(area, mask, bits);
  }

  /** Removes the fence between two cells, whichever way it leads, and says whether there was one. */
  unfence(from: Point, to: Point): boolean {
    const fence = checkFence(from, to, {}, this);
    this.journal?.({ type: "unfence", from: fence.from, to: fence.to });
    const { area, mask } = placeOf(fence);
    return this.fenced !== undefined && this.setSide(area, mask, 0);
  }

  /** Lists the fences, row by row. Unless a fence is one-way, its `from` is the left or upper cell. */
  fences(): GridFence[] {
    return listFences(this.fenced, this.width);
  }

  /** An independent copy, with its shaping, links and fences. */
  clone(): Grid {
    const copy = new Grid(this.width, this.height, this);
    copy.blocked.set(this.blocked);
    copy.penalty.set(this.penalty);
    copy.terrain.set(this.terrain);
    copy.steps.set(this.steps);
    if (this.fenced) {
      copy.fenced = this.fenced.slice();
      copy.stepsBack = this.stepsBack.slice();
      copy.stepsEitherWay = this.stepsEitherWay.slice();
    }
    copy.kinds.push(...this.kinds.slice(1));
    copy.shaping = this.shaping;
    if (this.shaping) copy.basePenalty = this.basePenalty.slice();
    for (const link of this.allLinks) copy.linkSet.add(link);
    copy.linkSet.nextId = this.linkSet.nextId;
    copy.contentId = this.contentId;
    copy.mapOrigin = this.mapOrigin;
    copy.cellsPerTile = this.cellsPerTile;
    const origin = this.version === 0 ? this.origin : undefined;
    copy.clonedFrom = { grid: new WeakRef(origin ?? this), contentId: this.contentId };
    return copy;
  }

  /**
   * @internal An equal grid that is an edited clone of `level`, and so starts from all that has been worked out for
   * that. It is this grid itself if edits could not lead from the one to the other.
   */
  asCloneOf(level: Grid): Grid {
    const frameOf = ({ width, height, directions, shaping, kinds }: Grid): string =>
      JSON.stringify([width, height, directions, shaping, kinds.slice(0, level.kinds.length)]);
    // Whatever is worked out from a grid takes an id to mean one link for ever.
    const keepsItsId = (link: GridLink): boolean =>
      link.id < this.linkSet.nextId &&
      JSON.stringify(link) === JSON.stringify(this.linkById(link.id) ?? link);
    if (frameOf(this) !== frameOf(level) || !level.allLinks.every(keepsItsId)) return this;
    const copy = level.clone();
    for (const kind of this.kinds) copy.terrainIndex(kind);
    for (const area of differingRuns(this.planes, level.planes, this.width))
      copy.pasteCells(
        area,
        this.planes.map((plane) => this.readCells(area, [plane])),
      );
    const fences = this.fenced ?? (copy.fenced && new Uint8Array(cellsOf(this)));
    for (const area of fences ? differingRuns([fences], [copy.fencePlane()], this.width) : [])
      copy.commit(area, copy.pasteFences(area, this.readCells(area, [fences as Uint8Array])));
    copy.mirrorLinks(this.allLinks);
    copy.linkSet.nextId = this.linkSet.nextId;
    return copy;
  }

  /** @internal The grid that this one was cloned from, while that is as this one was at version 0. */
  get origin(): Grid | undefined {
    const grid = this.clonedFrom?.grid.deref();
    return grid?.contentId === this.clonedFrom?.contentId ? grid : undefined;
  }

  /** @internal The links themselves, oldest first. It is the same array until one comes or goes. */
  get allLinks(): readonly GridLink[] {
    return this.linkSet.all;
  }

  /** @internal */
  linkById(id: number): GridLink | undefined {
    return this.linkSet.get(id);
  }

  /** @internal The links with either end in a cell, open or not. */
  linksAt(cell: number): readonly GridLink[] {
    return this.linkSet.at(cell);
  }

  /** @internal Makes its links those given, which are told apart by id. For grids that mirror another. */
  mirrorLinks(links: readonly GridLink[]): void {
    const kept = new Set(links.map(({ id }) => id));
    for (const link of this.allLinks) if (!kept.has(link.id)) this.removeLink(link);
    for (const link of links) if (!this.linkSet.get(link.id)) this.addLink(link);
  }

  /** @internal */
  toData(): GridData {
    const { width, height, directions, shaping } = this;
    return {
      width,
      height,
      directions,
      cells: this.readCells(wholeRect(this), this.planes),
      ...storedFences(this.fenced),
      kinds: [...this.kinds],
      ...(shaping && { shaping: checkShaping(shaping) }),
      links: this.links(),
      nextLinkId: this.linkSet.nextId,
    };
  }

  /** @internal Keeps a baseline true through later edits. By default it is of the grid as it is now. */
  keepBaseline(saved?: Baseline): Baseline {
    const { width, height, mapOrigin, allLinks: links } = this;
    const baseline = saved ?? { width, height, mapOrigin, rows: new Map(), links, ...fencesAndScaleOf(this) };
    this.mapOrigin = baseline.mapOrigin;
    this.cellsPerTile = baseline.cellsPerTile ?? 1;
    this.baselines.add(new WeakRef(baseline));
    return baseline;
  }

  /** @internal Makes again a call that a journal was told of. */
  apply(command: GridCommand): void {
    if (command.type === "edit") this.edit(command.edit);
    else if (command.type === "shape") this.shape(command.shaping);
    else if (command.type === "link") this.link(command.from, command.to, command.options);
    else if (command.type === "unlink") this.unlink(command.id);
    else if (command.type === "fence") this.fence(command.fence?.from, command.fence?.to, command.fence);
    else if (command.type === "unfence") this.unfence(command.from, command.to);
    else throw new TypeError("a grid's command must be an edit, shape, link, unlink, fence or unfence");
  }

  /** @internal The index of the cell that holds a point, or -1 outside the grid. */
  cellAt(x: number, y: number): number {
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? (y | 0) * this.width + (x | 0) : -1;
  }

  /** @internal */
  changesSince(version: number): GridChange[] {
    return this.log.since(version);
  }

  /** @internal The cells that an edit covers. Throws if it is malformed or misses the grid. */
  editedArea({ x, y, width = 1, height = 1 }: GridEdit): Rect {
    const rect = {
      x: Math.floor(checkCoordinate("x", x)),
      y: Math.floor(checkCoordinate("y", y)),
      width: checkInteger("width", width, 1, MAX_COORDINATE),
      height: checkInteger("height", height, 1, MAX_COORDINATE),
    };
    const area = clipRect(rect, this);
    if (area.width > 0 && area.height > 0) return area;
    throw new RangeError(`the edit at ${x},${y} lies outside the ${this.width}×${this.height} grid`);
  }

  /** @internal For an area that lies on the grid. */
  hasWallIn(area: Rect): boolean {
    return this.readCells(area, [this.blocked]).includes(1);
  }

  /** @internal What a search needs: blocked flags, penalties, and fences if it ever had one. */
  get searchPlanes(): Uint8Array[] {
    return this.fenced ? [this.blocked, this.penalty, this.fenced] : [this.blocked, this.penalty];
  }

  /** @internal The given arrays' bytes over `area`, one array after the other, each row by row. */
  readCells(area: Rect, planes = this.searchPlanes): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(cellsOf(area) * planes.length);
    readPlanes(planes, this.width, area, bytes);
    return bytes;
  }

  /** @internal Pastes `searchPlanes`, as `readCells` gives them. For grids that mirror another. */
  writeCells(area: Rect, bytes: Uint8Array, fences = bytes.subarray(2 * cellsOf(area))): void {
    const penalties = bytes.subarray(cellsOf(area));
    const effects =
      paste(this.blocked, this.width, area, bytes, CLOSED, OPENED) |
      paste(this.penalty, this.width, area, penalties, DEARER, CHEAPER) |
      (fences.length > 0 ? this.pasteFences(area, fences) : 0);
    if (effects !== 0) this.commit(area, effects);
  }

  /** @internal The index of a kind of terrain, which is added if it is new. */
  terrainIndex(name: string): number {
    const known = this.kinds.indexOf(name);
    if (known >= 0) return known;
    if (typeof name !== "string" || name === "" || name.length > MAX_TERRAIN_NAME_LENGTH) {
      throw new RangeError(`terrain must be a name of 1 to ${MAX_TERRAIN_NAME_LENGTH} characters`);
    }
    if (this.kinds.length === MAX_TERRAIN_KINDS) {
      throw new RangeError(`a grid holds at most ${MAX_TERRAIN_KINDS} kinds of terrain`);
    }
    return this.kinds.push(name) - 1;
  }

  private get planes(): Uint8Array[] {
    return [this.blocked, this.basePenalty, this.terrain];
  }

  private checkedCell(x: number, y: number): number {
    return this.cellAt(checkCoordinate("x", x), checkCoordinate("y", y));
  }

  private describeCell(cell: number, value: CellValue): void {
    try {
      if (typeof value !== "object" || value === null) {
        throw new RangeError(`expected 0, 1, a boolean or an object, not ${typeof value} ${value}`);
      }
      const { blocked = false, penalty = 0, terrain = DEFAULT_TERRAIN } = value;
      this.blocked[cell] = Number(checkBoolean("blocked", blocked));
      this.penalty[cell] = checkInteger("penalty", penalty, 0, MAX_PENALTY);
      this.terrain[cell] = this.terrainIndex(terrain);
    } catch (error) {
      const place = `${cell % this.width},${Math.floor(cell / this.width)}`;
      throw new RangeError(`cell ${place}: ${(error as Error).message}`);
    }
  }

  private copyToBaselines(area: Rect): void {
    for (const reference of this.baselines) {
      const baseline = reference.deref();
      if (!baseline) this.baselines.delete(reference);
      for (let y = area.y; baseline && y < Math.min(area.y + area.height, baseline.height); y++) {
        if (!baseline.rows.has(y))
          baseline.rows.set(y, this.readCells({ x: 0, y, width: this.width, height: 1 }, this.planes));
      }
    }
  }

  private pasteCells(area: Rect, [blocked, penalty, terrain]: (Uint8Array | undefined)[]): void {
    this.copyToBaselines(area);
    let effects = 0;
    if (blocked) effects |= paste(this.blocked, this.width, area, blocked, CLOSED, OPENED);
    if (terrain) effects |= paste(this.terrain, this.width, area, terrain, REPAINTED, REPAINTED);
    const repriced = penalty ? paste(this.basePenalty, this.width, area, penalty, DEARER, CHEAPER) : 0;
    if ((effects | repriced) === 0) return;
    if (!this.shaping) {
      this.commit(area, effects | repriced);
      return;
    }
    const reached = clipRect(area, this, shapingReach(this.shaping));
    const shaped = shapedPenalties(this, this.shaping, reached);
    this.commit(reached, effects | paste(this.penalty, this.width, reached, shaped, DEARER, CHEAPER));
  }

  private fencePlane(): Uint8Array {
    if (this.fenced) return this.fenced;
    this.stepsBack = this.steps.slice();
    this.stepsEitherWay = this.steps.slice();
    this.fenced = new Uint8Array(this.steps.length);
    return this.fenced;
  }

  private pasteFences(area: Rect, values: Uint8Array): number {
    return pasteFences(this.fencePlane(), this.width, area, values);
  }

  /** Says whether that changed anything. */
  private setSide(area: Rect, mask: number, bits: number): boolean {
    const old = this.fencePlane()[area.y * this.width + area.x];
    const effects = this.pasteFences(area, Uint8Array.of((old & ~mask) | bits));
    if (effects !== 0) this.commit(area, effects);
    return effects !== 0;
  }

  private addLink(link: GridLink): void {
    this.linkSet.add(link);
    for (const end of [link.from, link.to]) this.commit({ ...end, width: 1, height: 1 }, OPENED | LINKED);
  }

  private removeLink(link: GridLink): void {
    this.linkSet.delete(link.id);
    for (const end of [link.from, link.to]) this.commit({ ...end, width: 1, height: 1 }, CLOSED | LINKED);
  }

  private commit(area: Rect, effects: number): void {
    if (effects & (CLOSED | OPENED)) writeSteps(this, clipRect(area, this, 1));
    this.log.add(area, effects);
    this.contentId = ++contentIds;
  }
}
