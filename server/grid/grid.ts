import { type GridEdit, MAX_COORDINATE, MAX_GRID_SIDE, MAX_PENALTY, type Rect } from "../../shared/space.js";
import { CHEAPER, ChangeLog, CLOSED, DEARER, type GridChange, OPENED, REPAINTED } from "./change-log.js";
import { checkBoolean, checkCoordinate, checkInteger } from "./checks.js";
import { clipRect, wholeRect } from "./rect.js";
import { checkShaping, type Shaping, shapedPenalties, shapingReach } from "./shaping.js";
import { writeSteps } from "./steps.js";

/** A cell as `Grid.from` takes it: true or 1 is blocked, false or 0 is open. */
export type CellValue = boolean | number | Pick<GridEdit, "blocked" | "penalty" | "terrain">;

const DEFAULT_TERRAIN = "ground";
const MAX_TERRAIN_KINDS = 256;
const MAX_TERRAIN_NAME_LENGTH = 64;

let contentIds = 0;

/** The map: each cell is blocked or open, and has a penalty and a kind of terrain. */
export class Grid {
  readonly width: number;
  readonly height: number;
  /** @internal One byte a cell at `y * width + x`, like the arrays below. */
  readonly blocked: Uint8Array;
  /** @internal What a search pays. */
  readonly penalty: Uint8Array;
  /** @internal The penalty before shaping. Without shaping it is the same array. */
  basePenalty: Uint8Array;
  /** @internal Indexes into `terrainKinds`. */
  readonly terrain: Uint8Array;
  /** @internal Legal steps, one bit a direction. */
  readonly steps: Uint8Array;
  /** @internal Equal only for grids with equal cells: a clone keeps it until either is edited. */
  contentId = ++contentIds;

  private readonly kinds = [DEFAULT_TERRAIN];
  private readonly log: ChangeLog;
  private shaping: Required<Shaping> | undefined;

  /** An open grid, at most 4096 cells a side. */
  constructor(width: number, height: number) {
    // `| 0` keeps a parsed size a small integer; a boxed one turns all cell arithmetic into floats.
    this.width = checkInteger("width", width, 1, MAX_GRID_SIDE) | 0;
    this.height = checkInteger("height", height, 1, MAX_GRID_SIDE) | 0;
    this.blocked = new Uint8Array(width * height);
    this.penalty = new Uint8Array(width * height);
    this.basePenalty = this.penalty;
    this.terrain = new Uint8Array(width * height);
    this.steps = new Uint8Array(width * height);
    this.log = new ChangeLog(wholeRect(this));
    writeSteps(this.steps, this.blocked, width, wholeRect(this));
  }

  /** A grid whose cells come from a callback. */
  static from(width: number, height: number, cellAt: (x: number, y: number) => CellValue): Grid {
    const grid = new Grid(width, height);
    for (let y = 0, cell = 0; y < height; y++) {
      for (let x = 0; x < width; x++, cell++) {
        const value = cellAt(x, y);
        if (value === true || value === 1) grid.blocked[cell] = 1;
        else if (value !== false && value !== 0) grid.describeCell(cell, value);
      }
    }
    writeSteps(grid.steps, grid.blocked, width, wholeRect(grid));
    return grid;
  }

  /** A grid from rows of cells, read as `rows[y][x]`. */
  static fromArray(rows: ArrayLike<ArrayLike<CellValue>>): Grid {
    const width = rows?.[0]?.length;
    if (!width) throw new RangeError("rows must be an array of rows, with at least one cell in each");
    for (let y = 1; y < rows.length; y++) {
      const length = rows[y]?.length ?? 0;
      if (length !== width) throw new RangeError(`row ${y} has ${length} cells, but row 0 has ${width}`);
    }
    return Grid.from(width, rows.length, (x, y) => rows[y][x]);
  }

  /** Goes up with each edit that changes something. */
  get version(): number {
    return this.log.version;
  }

  /** The names of the kinds of terrain met so far. The first, "ground", is the default. */
  get terrainKinds(): readonly string[] {
    return this.kinds;
  }

  /** Outside the grid counts as blocked. */
  isBlocked(x: number, y: number): boolean {
    const cell = this.checkedCell(x, y);
    return cell < 0 || this.blocked[cell] === 1;
  }

  /** What a search pays to enter the cell, after any shaping, in tenths of a straight step. */
  penaltyAt(x: number, y: number): number {
    const cell = this.checkedCell(x, y);
    return cell < 0 ? 0 : this.penalty[cell];
  }

  terrainAt(x: number, y: number): string {
    const cell = this.checkedCell(x, y);
    return this.kinds[cell < 0 ? 0 : this.terrain[cell]];
  }

  /** Changes a rectangle of cells. Any part of it that lies outside the grid is left out. */
  edit(edit: GridEdit): void {
    const area = this.editedArea(edit);
    const { blocked, penalty, terrain } = edit;
    if (blocked !== undefined) checkBoolean("blocked", blocked);
    if (penalty !== undefined) checkInteger("penalty", penalty, 0, MAX_PENALTY);
    const kind = terrain === undefined ? undefined : this.terrainIndex(terrain);

    let effects = 0;
    if (blocked !== undefined) effects |= this.fill(this.blocked, area, Number(blocked), CLOSED, OPENED);
    if (kind !== undefined) effects |= this.fill(this.terrain, area, kind, REPAINTED, REPAINTED);
    const repriced = penalty === undefined ? 0 : this.fill(this.basePenalty, area, penalty, DEARER, CHEAPER);
    if ((effects | repriced) === 0) return;
    if (!this.shaping) {
      this.commit(area, effects | repriced);
      return;
    }
    const reached = clipRect(area, this, shapingReach(this.shaping));
    const shaped = shapedPenalties(this, this.shaping, reached);
    this.commit(reached, effects | this.paste(this.penalty, reached, shaped, DEARER, CHEAPER));
  }

  /** Replaces the grid's shaping, which then stays right through edits. `shape({})` turns it off. */
  shape(shaping: Shaping): void {
    const checked = checkShaping(shaping);
    if (!this.shaping) this.basePenalty = this.penalty.slice();
    this.shaping = checked;
    const whole = wholeRect(this);
    this.commit(
      whole,
      this.paste(this.penalty, whole, shapedPenalties(this, checked, whole), DEARER, CHEAPER),
    );
  }

  /** An independent copy, shaping included. */
  clone(): Grid {
    const copy = new Grid(this.width, this.height);
    copy.blocked.set(this.blocked);
    copy.penalty.set(this.penalty);
    copy.terrain.set(this.terrain);
    copy.steps.set(this.steps);
    copy.kinds.push(...this.kinds.slice(1));
    copy.shaping = this.shaping;
    if (this.shaping) copy.basePenalty = this.basePenalty.slice();
    copy.contentId = this.contentId;
    return copy;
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

  /** @internal The given arrays' bytes over `area`, one array after the other, each row by row. */
  readCells(area: Rect, planes: Uint8Array[] = [this.blocked, this.penalty]): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(area.width * area.height * planes.length);
    let offset = 0;
    for (const plane of planes) {
      for (let y = area.y; y < area.y + area.height; y++, offset += area.width) {
        const first = y * this.width + area.x;
        bytes.set(plane.subarray(first, first + area.width), offset);
      }
    }
    return bytes;
  }

  /** @internal Pastes blocked flags, then penalties, as `readCells` gives them. For grids that mirror another. */
  writeCells(area: Rect, bytes: Uint8Array): void {
    const penalties = bytes.subarray(area.width * area.height);
    const effects =
      this.paste(this.blocked, area, bytes, CLOSED, OPENED) |
      this.paste(this.penalty, area, penalties, DEARER, CHEAPER);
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

  private fill(plane: Uint8Array, area: Rect, value: number, ifRaised: number, ifLowered: number): number {
    return this.paste(plane, area, new Uint8Array(area.width * area.height).fill(value), ifRaised, ifLowered);
  }

  /** Writes values and returns the effects that this had. */
  private paste(
    plane: Uint8Array,
    area: Rect,
    values: Uint8Array,
    ifRaised: number,
    ifLowered: number,
  ): number {
    let effects = 0;
    for (let y = area.y, index = 0; y < area.y + area.height; y++) {
      const first = y * this.width + area.x;
      for (let cell = first; cell < first + area.width; cell++, index++) {
        if (values[index] === plane[cell]) continue;
        effects |= values[index] > plane[cell] ? ifRaised : ifLowered;
        plane[cell] = values[index];
      }
    }
    return effects;
  }

  private commit(area: Rect, effects: number): void {
    if (effects & (CLOSED | OPENED))
      writeSteps(this.steps, this.blocked, this.width, clipRect(area, this, 1));
    this.log.add(area, effects);
    this.contentId = ++contentIds;
  }
}
