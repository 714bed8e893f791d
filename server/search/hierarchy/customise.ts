// Works out each part's table, from the leaves up, over paths that stay inside the part. What that shows of the
// costs between its border cells goes to its parent, whose own paths are made of those.
import { withRoom } from "../arrays.js";
import { CELLS_PER_SLICE, type Work } from "../coroutine.js";
import * as wholeCosts from "../costs.js";
import { LeafSearch, listSteps } from "./leaf.js";
import * as shape from "./tree.js";

const { FAR, INDEX_BITS, INDEX_MASK, MAX_LEAF_COST } = shape;
const { lesser, lowestBit } = wholeCosts;

/** How many sums take as long as a wavefront takes for one cell. */
const SUMS_PER_WORK = 48;
const SUMS_PER_LEAF_CELL = 16;

export function* customise(tree: shape.Tree, tables: shape.Tables): Work<void> {
  const { inward, outward } = tables;
  const builders = [new Builder(tree, tables, inward)];
  if (outward !== inward) builders.push(new Builder(tree, tables, outward, builders[0]));
  const [first] = builders;
  const open: number[] = [];
  for (let next = 0; next <= tree.count; next++) {
    while (open.length > (next < tree.count ? tree.depths[next] : 0)) {
      const part = open.pop() as number;
      const rounds = shape.isLeaf(tree, part) ? 0 : tree.sizes[part];
      for (const builder of builders) builder.select(part);
      for (let row = 0; row < rounds + tree.borderSizes[part]; row++) {
        for (const builder of builders) {
          if (row < rounds) builder.goVia(row);
          else if (rounds > 0) builder.finishCutRow(row - rounds);
          else builder.fillLeafRow(row);
        }
        if (row === rounds - 1) for (const builder of builders) builder.fillUpperHalf();
        if (first.sums * builders.length < CELLS_PER_SLICE * SUMS_PER_WORK) continue;
        yield (first.sums * builders.length) / SUMS_PER_WORK;
        first.sums = 0;
      }
    }
    if (next < tree.count && !shape.isLeaf(tree, next)) for (const builder of builders) builder.open(next);
    open.push(next);
  }
}

const triangle = (row: number): number => (row * (row + 1)) >> 1;

/** Works out the costs of one way, from a later cell to an earlier one. Its twin has the other way, and may be itself. */
class Builder {
  sums = 0;
  private twin: Builder = this;
  /** The steps that lead its way, and those that lead against it. */
  private readonly along: Uint8Array;
  private readonly against: Uint8Array;
  /** For the open part at each depth: the costs between its border cells through its inner parts, as a triangle. */
  private readonly across: Int32Array<ArrayBuffer>[] = [];
  /** For the selected part: each rank's row in it, and each of its border cells' row in its parent. */
  private readonly rows: Int32Array;
  private rowsAbove = new Int32Array(0);
  private part = 0;
  private table = 0;
  private size = 0;
  /** The border's rows again, column by column. */
  private columns = new Int32Array(0);
  /** From one border cell to those before it. */
  private borderCosts = new Int32Array(0);
  /** From each cell of the cut to the one before it. */
  private readonly neighbourCosts = new Int32Array(1 << INDEX_BITS);
  /** Indexes in the cut, each with its cost from one border cell. */
  private readonly entries = new Int32Array(2 << INDEX_BITS);
  private readonly leafSearch = new LeafSearch();
  /** The steps from each border cell into a leaf. */
  private readonly stepsIn = new Int32Array(8 * shape.MAX_LEAF_CELLS);
  private readonly stepsInStarts = new Int32Array(8 * shape.MAX_LEAF_CELLS + 1);

  constructor(
    private readonly tree: shape.Tree,
    private readonly tables: shape.Tables,
    private readonly costs: shape.Costs,
    twin?: Builder,
  ) {
    const { steps, stepsBack } = tree.ground;
    [this.along, this.against] = twin ? [stepsBack, steps] : [steps, stepsBack];
    if (twin) [this.twin, twin.twin] = [twin, this];
    this.rows = new Int32Array(tree.cells.length);
  }

  /** Readies a cut to hear from its inner parts. */
  open(part: number): void {
    const { depths, sizes, borderSizes } = this.tree;
    const length = triangle(borderSizes[part]);
    this.across[depths[part]] = withRoom(this.across[depths[part]] ?? new Int32Array(0), length).fill(
      FAR,
      0,
      length,
    );
    const table = this.tables.tableStarts[part];
    this.costs.cutTables.fill(FAR, table, table + sizes[part] * (sizes[part] + borderSizes[part]));
  }

  /** Begins on a part whose inner parts are finished. */
  select(part: number): void {
    const { firstRanks, sizes, borders, borderStarts, borderSizes, parents } = this.tree;
    const { innerRows, innerRowStarts } = this.tables;
    const parent = parents[part];
    const isLeaf = shape.isLeaf(this.tree, part);
    this.part = part;
    this.table = this.tables.tableStarts[part];
    this.size = sizes[part];
    this.rowsAbove = withRoom(this.rowsAbove, borderSizes[part]);
    this.borderCosts = withRoom(this.borderCosts, borderSizes[part]);
    for (let index = 0; index < this.size; index++) this.rows[firstRanks[part] + index] = index;
    for (let index = 0, above = 0; index < borderSizes[part]; index++) {
      const rank = borders[borderStarts[part] + index];
      this.rows[rank] = this.size + index;
      if (rank < firstRanks[parent] + sizes[parent]) this.rowsAbove[index] = rank - firstRanks[parent];
      else {
        while (borders[borderStarts[parent] + above] !== rank) above++;
        this.rowsAbove[index] = sizes[parent] + above;
      }
      innerRows[innerRowStarts[part] + this.rowsAbove[index]] = isLeaf ? index : this.size + index;
    }
    this.columns = withRoom(this.columns, this.size * borderSizes[part]);
    if (isLeaf) this.leafSearch.load(this.tree, this.along, part);
    else this.addSteps();
  }

  fillLeafRow(border: number): void {
    const { tree, part, stepsIn, stepsInStarts, size, leafSearch, borderCosts } = this;
    const { costs } = leafSearch;
    const cell = tree.cells[tree.borders[tree.borderStarts[part] + border]];
    stepsInStarts[border + 1] = listSteps(tree, this.along, cell, part, stepsIn, stepsInStarts[border]);
    leafSearch.run(stepsIn, stepsInStarts[border], stepsInStarts[border + 1]);
    const { leafTables } = this.costs;
    for (let index = 0, row = this.table + border * size; index < size; index++)
      leafTables[row + index] = lesser(costs[index], MAX_LEAF_COST);
    const { stepsIn: stepsOut, stepsInStarts: stepsOutStarts } = this.twin;
    for (let other = 0; other < border; other++) {
      let cost = FAR;
      for (let step = stepsOutStarts[other]; step < stepsOutStarts[other + 1]; step++)
        cost = lesser(cost, costs[stepsOut[step] & INDEX_MASK] + (stepsOut[step] >> INDEX_BITS));
      borderCosts[other] = cost;
    }
    this.tellParent(border);
    this.sums += SUMS_PER_LEAF_CELL * size;
  }

  /** One round of Floyd and Warshall's algorithm within the cut. It keeps only the lower half. */
  goVia(via: number): void {
    const { table, size, entries: onward, twin } = this;
    const { cutTables } = this.costs;
    for (let index = 0; index < size; index++) onward[index] = this.costBetween(via, index);
    for (let row = 1; row < size; row++) {
      const toVia = twin.costBetween(via, row);
      if (toVia < FAR) lowerRow(cutTables, table + row * size, onward, 0, row, toVia);
    }
    this.sums += triangle(size);
  }

  fillUpperHalf(): void {
    const { table, size } = this;
    const { cutTables } = this.costs;
    const mirrored = this.twin.costs.cutTables;
    for (let row = 1; row < size; row++) this.neighbourCosts[row] = cutTables[table + row * size + row - 1];
    for (let row = 1; row < size; row++)
      for (let column = 0; column < row; column++)
        cutTables[table + column * size + row] = mirrored[table + row * size + column];
  }

  finishCutRow(border: number): void {
    const { table, size, entries, borderCosts } = this;
    const { cutTables } = this.costs;
    const across = this.across[this.tree.depths[this.part]];
    const entriesEnd = this.enterCut(table + (size + border) * size);
    const { columns } = this;
    const height = this.tree.borderSizes[this.part];
    for (let index = 0; index < size; index++)
      columns[index * height + border] = cutTables[table + (size + border) * size + index];
    borderCosts.set(across.subarray(triangle(border), triangle(border) + border));
    lowerByRows(borderCosts, border, this.twin.columns, 0, height, entries, entriesEnd);
    this.tellParent(border);
    this.sums += (entriesEnd / 4 + 4) * (border + size);
  }

  /** Between two cells of the cut, while the table has only its lower half. */
  private costBetween(from: number, to: number): number {
    const { table, size } = this;
    return from > to
      ? this.costs.cutTables[table + from * size + to]
      : this.twin.costs.cutTables[table + to * size + from];
  }

  private tellParent(border: number): void {
    const { tree, rowsAbove, borderCosts } = this;
    const { tableStarts } = this.tables;
    const { cutTables } = this.costs;
    const parent = tree.parents[this.part];
    const size = tree.sizes[parent];
    const across = this.across[tree.depths[parent]];
    const inTable = tableStarts[parent] + rowsAbove[border] * size;
    const inTriangle = triangle(rowsAbove[border] - size) - size;
    for (let other = 0; other < border; other++) {
      const column = rowsAbove[other];
      if (column < size)
        cutTables[inTable + column] = lesser(cutTables[inTable + column], borderCosts[other]);
      else across[inTriangle + column] = lesser(across[inTriangle + column], borderCosts[other]);
    }
  }

  /**
   * Lowers a row by the paths that go on within the cut, and lists the cells where such paths enter it. Most cells
   * are reached as cheaply through their neighbour, and need not be tried. Returns how much of `entries` is filled.
   */
  private enterCut(row: number): number {
    const { table, size, entries, neighbourCosts } = this;
    const { cutTables } = this.costs;
    const costsUp = this.twin.neighbourCosts;
    const costs = cutTables.subarray(row, row + size);
    let end = 0;
    for (let index = 0; index < size; index++) {
      const own = costs[index];
      if (own === FAR || (index > 0 && own >= costs[index - 1] + costsUp[index])) continue;
      if (index + 1 < size && own >= costs[index + 1] + neighbourCosts[index + 1]) continue;
      entries[end++] = index;
      entries[end++] = own;
    }
    lowerByRows(costs, size, cutTables, table, size, entries, end);
    let kept = 0;
    for (let entry = 0; entry < end; entry += 2) {
      if (entries[entry + 1] > costs[entries[entry]]) continue;
      entries[kept++] = entries[entry];
      entries[kept++] = entries[entry + 1];
    }
    return kept;
  }

  private addSteps(): void {
    const { table, size, tree } = this;
    const { cutTables } = this.costs;
    const { ground } = tree;
    const first = tree.firstRanks[this.part];
    for (let index = 0; index < size; index++) {
      const cell = tree.cells[first + index];
      cutTables[table + index * size + index] = 0;
      for (let legal = this.against[cell] & ground.mask; legal !== 0; legal &= legal - 1) {
        const direction = lowestBit(legal);
        const rank = shape.rankOf(tree, cell + ground.offsets[direction]);
        if (rank < first) continue;
        const place = table + this.rows[rank] * size + index;
        cutTables[place] = lesser(cutTables[place], shape.costOfStep(ground, cell, direction));
      }
    }
  }
}

/** Lowers each of `length` costs to that of another row plus `extra`, where that is less. */
function lowerRow(
  costs: Int32Array,
  first: number,
  others: Int32Array,
  otherFirst: number,
  length: number,
  extra: number,
): void {
  for (let index = 0; index < length; index++) {
    const place = (first + index) | 0;
    costs[place] = lesser(costs[place], (others[(otherFirst + index) | 0] + extra) | 0);
  }
}

/** Lowers costs by the rows that `entries` lists, each plus its cost. Four rows to a pass take half the time. */
function lowerByRows(
  costs: Int32Array,
  length: number,
  table: Int32Array,
  first: number,
  stride: number,
  entries: Int32Array,
  end: number,
): void {
  for (let entry = 0; entry < end; entry += 8) {
    const [second, third, fourth] = [
      Math.min(entry + 2, end - 2),
      Math.min(entry + 4, end - 2),
      Math.min(entry + 6, end - 2),
    ];
    const [a, toA] = [first + entries[entry] * stride, entries[entry + 1]];
    const [b, toB] = [first + entries[second] * stride, entries[second + 1]];
    const [c, toC] = [first + entries[third] * stride, entries[third + 1]];
    const [d, toD] = [first + entries[fourth] * stride, entries[fourth + 1]];
    for (let index = 0; index < length; index++) {
      const near = Math.min((table[(a + index) | 0] + toA) | 0, (table[(b + index) | 0] + toB) | 0);
      const far = Math.min((table[(c + index) | 0] + toC) | 0, (table[(d + index) | 0] + toD) | 0);
      costs[index] = Math.min(costs[index], near, far);
    }
  }
}
