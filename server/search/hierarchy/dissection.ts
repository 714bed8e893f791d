// Nested dissection: cuts the map in two where it is narrowest for its balance, and each piece again.
import { MAX_PENALTY } from "../../../shared/space.js";
import { DIAGONAL_COST, PENALTY_COST } from "../../grid/steps.js";
import { withRoom } from "../arrays.js";
import { CELLS_PER_SLICE, type Work } from "../coroutine.js";
import { lowestBit } from "../costs.js";
import {
  INDEX_BITS,
  MAX_DEPTH,
  MAX_LEAF_CELLS,
  MAX_LEAF_COST,
  MAX_PARTS,
  rankOf,
  type Snapshot,
  type Tree,
} from "./tree.js";

/** In the time that a wavefront takes for one cell. */
const WORK_PER_CELL = 1 / 4;
const CELLS_PER_STEP = CELLS_PER_SLICE / WORK_PER_CELL;

interface Part {
  parent: number;
  /** Its ranks. */
  first: number;
  end: number;
}

export function* dissect(ground: Snapshot): Work<Tree | undefined> {
  const dissection = new Dissection(ground);
  const [parents, depths, firstRanks, sizes]: number[][] = [[], [], [], []];
  const waiting: Part[] = [];
  yield* dissection.split({ parent: -1, first: 0, end: dissection.cells.length }, waiting);
  for (let part = waiting.pop(); part; part = waiting.pop()) {
    const { parent, first, end } = part;
    const cutStart = dissection.makesLeaf(first, end) ? first : dissection.cut(first, end);
    dissection.cells.subarray(cutStart, end).sort();
    const index = parents.push(parent) - 1;
    depths.push(parent < 0 ? 0 : depths[parent] + 1);
    firstRanks.push(cutStart);
    sizes.push(end - cutStart);
    if (cutStart > first) yield* dissection.split({ parent: index, first, end: cutStart }, waiting);
  }
  const count = parents.length;
  const tree: Tree = {
    ground,
    count,
    parents: Int32Array.from([...parents, -1]),
    depths: Int32Array.from(depths),
    firstRanks: Int32Array.from(firstRanks),
    sizes: Int32Array.from(sizes),
    borderStarts: new Int32Array(count),
    borderSizes: new Int32Array(count),
    borders: new Int32Array(0),
    cells: dissection.cells,
    addresses: new Int32Array(ground.steps.length),
  };
  for (let part = 0; part < count; part++) {
    for (let index = 0; index < sizes[part]; index++)
      tree.addresses[tree.cells[firstRanks[part] + index]] = (part << INDEX_BITS) | index;
  }
  if (count > MAX_PARTS || depths.includes(MAX_DEPTH)) return undefined;
  yield* listBorders(tree);
  return tree;
}

class Dissection {
  /** The open cells. Cutting and splitting reorder them in place. */
  readonly cells: Int32Array;
  /** Set for the cells that `split` has still to find. */
  private readonly isLoose: Uint8Array;
  private readonly found: Int32Array;
  private foundEnd = 0;
  private cellsSinceYield = 0;
  /** How many of a part's cells lie in each column, then in each row. */
  private readonly counts: Int32Array;

  constructor(private readonly ground: Snapshot) {
    const { blocked, width } = ground;
    const cells = new Int32Array(blocked.length);
    let count = 0;
    for (let cell = 0; cell < blocked.length; cell++) if (!blocked[cell]) cells[count++] = cell;
    this.cells = cells.slice(0, count);
    this.found = cells;
    this.isLoose = new Uint8Array(blocked.length);
    this.counts = new Int32Array(width + blocked.length / width);
  }

  /** Whether a part is small, and even a path from its border through all its cells would cost little enough. */
  makesLeaf(first: number, end: number): boolean {
    if (end - first > MAX_LEAF_CELLS) return false;
    let cost = MAX_PENALTY * PENALTY_COST;
    for (let rank = first; rank < end; rank++)
      cost += 2 * (DIAGONAL_COST + this.ground.penalty[this.cells[rank]] * PENALTY_COST);
    return cost <= MAX_LEAF_COST;
  }

  /** Moves the best line's cells to the end of a part, and returns where they start. */
  cut(first: number, end: number): number {
    const { cells } = this;
    const { width } = this.ground;
    const line = this.bestLine(first, end);
    let cutStart = end;
    for (let rank = end - 1; rank >= first; rank--) {
      const cell = cells[rank];
      const y = (cell / width) | 0;
      if (cell - y * width !== line && width + y !== line) continue;
      cells[rank] = cells[--cutStart];
      cells[cutStart] = cell;
    }
    return cutStart;
  }

  /** Gathers each connected piece of some cells, and adds it to `parts`. */
  *split({ parent, first, end }: Part, parts: Part[]): Work<void> {
    const { cells, isLoose, found } = this;
    for (let rank = first; rank < end; rank++) isLoose[cells[rank]] = 1;
    this.foundEnd = first;
    for (let seed = first; this.foundEnd < end; seed++) {
      if (!isLoose[cells[seed]]) continue;
      const start = this.foundEnd++;
      found[start] = cells[seed];
      isLoose[cells[seed]] = 0;
      for (let next = start; next < this.foundEnd; ) {
        next = this.spread(next);
        if (this.cellsSinceYield < CELLS_PER_STEP) continue;
        yield this.cellsSinceYield * WORK_PER_CELL;
        this.cellsSinceYield = 0;
      }
      parts.push({ parent, first: start, end: this.foundEnd });
    }
    for (let rank = first; rank < end; rank++) cells[rank] = found[rank];
  }

  /** Straight neighbours suffice, because no diagonal step cuts a corner. */
  private spread(from: number): number {
    const { isLoose, found } = this;
    const { stepsEitherWay: steps, width } = this.ground;
    let [next, end] = [from, this.foundEnd];
    for (const stop = from + CELLS_PER_STEP; next < end && next < stop; next++) {
      const cell = found[next];
      for (let side = 0; side < 4; side++) {
        const neighbour = cell + (side & 1 ? width : 1) * (1 - (side & 2));
        if (!(steps[cell] & (1 << (2 * side))) || !isLoose[neighbour]) continue;
        isLoose[neighbour] = 0;
        found[end++] = neighbour;
      }
    }
    this.foundEnd = end;
    this.cellsSinceYield += next - from;
    return next;
  }

  /** The column, or `width` plus the row, with the fewest cells for the product of those on its two sides. */
  private bestLine(first: number, end: number): number {
    const { cells, counts } = this;
    const { width } = this.ground;
    let [left, top] = [width, counts.length];
    for (let rank = first; rank < end; rank++) {
      const y = (cells[rank] / width) | 0;
      const x = cells[rank] - y * width;
      counts[x]++;
      counts[width + y]++;
      left = Math.min(left, x);
      top = Math.min(top, width + y);
    }
    let [best, bestScore] = [left, -1];
    for (const firstLine of [left, top]) {
      for (let line = firstLine, before = 0; before < end - first; line++) {
        const score = (before * (end - first - before - counts[line])) / counts[line];
        if (score > bestScore) [best, bestScore] = [line, score];
        before += counts[line];
        counts[line] = 0;
      }
    }
    return best;
  }
}

/** A part's border is what lies beyond it of its cut's neighbours and of its own parts' borders. */
function* listBorders(tree: Tree): Work<void> {
  const { firstRanks, sizes, borderStarts, borderSizes, cells, parents } = tree;
  const { stepsEitherWay: steps, mask, offsets } = tree.ground;
  const listedFor = new Int32Array(cells.length).fill(-1);
  /** Parts whose parent is still to come. */
  const done: number[] = [];
  let borders = new Int32Array(cells.length);
  let length = 0;
  const add = (rank: number, part: number): void => {
    if (rank < firstRanks[part] + sizes[part] || listedFor[rank] === part) return;
    listedFor[rank] = part;
    borders = withRoom(borders, length + 1);
    borders[length++] = rank;
  };
  for (let part = tree.count - 1; part >= 0; part--) {
    borderStarts[part] = length;
    while (done.length > 0 && parents[done[done.length - 1]] === part) {
      const inner = done.pop() as number;
      for (let index = 0; index < borderSizes[inner]; index++)
        add(borders[borderStarts[inner] + index], part);
    }
    for (let rank = firstRanks[part]; rank < firstRanks[part] + sizes[part]; rank++) {
      for (let legal = steps[cells[rank]] & mask; legal !== 0; legal &= legal - 1)
        add(rankOf(tree, cells[rank] + offsets[lowestBit(legal)]), part);
    }
    borderSizes[part] = length - borderStarts[part];
    borders.subarray(borderStarts[part], length).sort();
    done.push(part);
    if (part % 32 === 0) yield CELLS_PER_SLICE;
  }
  tree.borders = borders.slice(0, length);
}
