// On even ground, some cheapest path takes its diagonal steps as early as it can. Such a path makes other turns
// only at jump points: just past the corner of a wall, or beside a dearer cell. One bit a cell for each
// straight direction marks where a run must stop, so a run is measured 32 cells at a time. With four
// directions, steps along a row take the place of diagonal ones. The code calls either kind leading steps.
// Searches run from the goal, so every step here is one of the grid's `stepsBack`.
import type { Grid } from "../../grid/grid.js";
import { wholeRect } from "../../grid/rect.js";
import { EAST, stepMask, WEST } from "../../grid/steps.js";
import { lowestBit, ONWARD_STEPS, onwardSteps, stepOffsets } from "../costs.js";
import { StaleAreas } from "../stale-areas.js";

// A cell's marks. The low four bits say that a run east, south, west or north stops in it.
const STOPS = 15;
const OPEN = 16;
const JUMP_POINT = 32;
const BESIDE_DEARER = 64;
/** A blocked or fenced cell with no other like it on any side. */
const PILLAR = 128;

const STRIP_WIDTH = 16;
/** A forest has a pillar for every four or five jump points. Rooms, caves and mazes have next to none. */
const MIN_PILLAR_SHARE = 1 / 12;

/** Where a path may go after a straight step onto even ground, at `arrival << 8 | legal steps`. */
const STEPS_AFTER_RUN = ONWARD_STEPS.map((onward, index) => {
  const turn = (eighths: number): number => 1 << (((index >> 8) + eighths) & 7);
  const left = onward & turn(-2) ? turn(-2) | turn(-1) : 0;
  const right = onward & turn(2) ? turn(2) | turn(1) : 0;
  return onward & (turn(0) | left | right);
});

/** The marks of an open cell on even ground, by its legal steps and the neighbours that a run may come from. */
function evenMarks(legal: number, comings: number): number {
  let marks = OPEN;
  for (let direction = 0; direction < 8; direction += 2) {
    const onward = STEPS_AFTER_RUN[(direction << 8) | legal];
    if (!(comings & (1 << (direction ^ 4))) || onward === 1 << direction) continue;
    marks |= (1 << (direction >> 1)) | (onward === 0 ? 0 : JUMP_POINT);
  }
  return marks;
}

/** Those of a cell with no one-way fence. */
const EVEN_MARKS = Uint8Array.from({ length: 256 }, (_, legal) => evenMarks(legal, legal));

export class JumpPoints {
  openCount = 0;
  /** How many cells are jump points, and how many of those lie beside a dearer cell. */
  count = 0;
  unevenCount = 0;
  private pillarCount = 0;
  readonly stale: StaleAreas;
  readonly marks: Uint8Array;
  /** Four planes of bits. Each line of a plane is a row or a column, in the order in which a run meets it. */
  readonly stopBits: Int32Array;
  readonly offsets: Int32Array;
  /** The directions that may be taken, and the leading ones among them. */
  readonly mask: number;
  readonly leading: number;
  /** A cell's bit in a straight direction's plane is at origin + x × perColumn + y × perRow. */
  private readonly origins: Int32Array;
  private readonly perColumn: Int32Array;
  private readonly perRow: Int32Array;

  constructor(readonly grid: Grid) {
    const { width, height } = grid;
    const cells = width * height;
    this.marks = new Uint8Array(cells);
    this.stopBits = new Int32Array(Math.ceil(cells / 8));
    this.offsets = stepOffsets(width);
    this.mask = stepMask(grid.directions);
    this.leading = grid.directions === 4 ? EAST | WEST : this.mask & ~stepMask(4);
    this.origins = Int32Array.of(0, cells, 3 * cells - 1, 4 * cells - 1);
    this.perColumn = Int32Array.of(1, height, -1, -height);
    this.perRow = Int32Array.of(width, 1, -width, -1);
    this.stale = new StaleAreas(grid);
    this.stale.add(wholeRect(grid));
  }

  /** Whether very many paths cost the same: among scattered obstacles, and with four directions anywhere. */
  get aboundsInTies(): boolean {
    return this.grid.directions === 4 || this.pillarCount > this.count * MIN_PILLAR_SHARE;
  }

  /** Takes the marks of a grid with the same cells, which must be current. */
  copyFrom(other: JumpPoints): void {
    this.marks.set(other.marks);
    this.stopBits.set(other.stopBits);
    [this.openCount, this.count, this.unevenCount] = [other.openCount, other.count, other.unevenCount];
    this.pillarCount = other.pillarCount;
    this.stale.drain(Infinity, () => {});
  }

  /** Marks about `cellLimit` stale cells afresh, and says whether all are now current. */
  catchUp(cellLimit: number): boolean {
    this.stale.drain(cellLimit, (first, end) => this.markRow(first, end));
    return this.stale.isEmpty;
  }

  /** How many steps a straight run from a cell takes before it stops. Its first step must be legal. */
  runLength(x: number, y: number, direction: number): number {
    const first = this.bitOf(x, y, direction >> 1) + 1;
    let word = first >> 5;
    let bits = this.stopBits[word] & (-1 << (first & 31));
    while (bits === 0) bits = this.stopBits[++word];
    return (word << 5) + 31 - Math.clz32(bits & ~(bits - 1)) - first + 1;
  }

  /** Every jump point, strip by strip, so that those near one another on the map are mostly so in the list. */
  listCells(): number[] {
    const { width, height } = this.grid;
    const cells: number[] = [];
    for (let left = 0; left < width; left += STRIP_WIDTH) {
      const right = Math.min(width, left + STRIP_WIDTH);
      for (let row = 0; row < height * width; row += width) {
        for (let cell = row + left; cell < row + right; cell++)
          if (this.marks[cell] & JUMP_POINT) cells.push(cell);
      }
    }
    return cells;
  }

  stopsRun(cell: number, direction: number): boolean {
    return (this.marks[cell] & (1 << (direction >> 1))) !== 0;
  }

  isUneven(cell: number): boolean {
    return (this.marks[cell] & BESIDE_DEARER) !== 0;
  }

  /** The directions in which a path may leave the cell where a run has stopped. */
  stepsAfter(cell: number, arrival: number): number {
    const table = this.isUneven(cell) ? onwardSteps(this.grid) : STEPS_AFTER_RUN;
    return table[(arrival << 8) | this.grid.stepsBack[cell]] & this.mask;
  }

  private bitOf(x: number, y: number, plane: number): number {
    return this.origins[plane] + Math.imul(x, this.perColumn[plane]) + Math.imul(y, this.perRow[plane]);
  }

  private markRow(first: number, end: number): void {
    const { blocked, fenced, steps, stepsBack, width } = this.grid;
    const y = (first / width) | 0;
    for (let cell = first; cell < end; cell++) {
      let marks: number;
      if (blocked[cell]) marks = this.isAlone(blocked, cell) ? PILLAR : 0;
      else if (this.hasDearerNeighbour(cell)) marks = STOPS | OPEN | JUMP_POINT | BESIDE_DEARER;
      else if (steps[cell] === stepsBack[cell]) marks = EVEN_MARKS[steps[cell]];
      else marks = evenMarks(stepsBack[cell], steps[cell]);
      if (fenced?.[cell] && !blocked[cell] && this.isAlone(fenced, cell)) marks |= PILLAR;
      if (marks !== this.marks[cell]) this.remark(cell, cell - y * width, y, marks);
    }
  }

  private isAlone(plane: Uint8Array, cell: number): boolean {
    const { width } = this.grid;
    const x = cell % width;
    if (x === 0 || x === width - 1 || cell < width || cell + width >= plane.length) return false;
    return !(plane[cell - 1] | plane[cell + 1] | plane[cell - width] | plane[cell + width]);
  }

  private hasDearerNeighbour(cell: number): boolean {
    const { stepsEitherWay, penalty } = this.grid;
    const own = penalty[cell];
    for (let legal = stepsEitherWay[cell]; legal !== 0; legal &= legal - 1) {
      if (penalty[cell + this.offsets[lowestBit(legal)]] > own) return true;
    }
    return false;
  }

  private remark(cell: number, x: number, y: number, marks: number): void {
    const old = this.marks[cell];
    this.marks[cell] = marks;
    this.openCount += Math.sign((marks & OPEN) - (old & OPEN));
    this.count += Math.sign((marks & JUMP_POINT) - (old & JUMP_POINT));
    this.unevenCount += Math.sign((marks & BESIDE_DEARER) - (old & BESIDE_DEARER));
    this.pillarCount += Math.sign((marks & PILLAR) - (old & PILLAR));
    for (let flipped = (marks ^ old) & STOPS; flipped !== 0; flipped &= flipped - 1) {
      const bit = this.bitOf(x, y, lowestBit(flipped));
      this.stopBits[bit >> 5] ^= 1 << (bit & 31);
    }
  }
}
