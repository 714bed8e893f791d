import { lowestBit } from "../costs.js";
import { costOfStep, FAR, INDEX_BITS, INDEX_MASK, MAX_LEAF_CELLS, type Tree } from "./tree.js";

const RING_MASK = 511;

/** Costs within one leaf. It is so small that trying a cell again beats keeping the cells in order. */
export class LeafSearch {
  readonly costs = new Int32Array(MAX_LEAF_CELLS);
  private size = 0;
  /** Each cell's steps, as `cost << INDEX_BITS | index`. */
  private readonly steps = new Int32Array(8 * MAX_LEAF_CELLS);
  private readonly stepStarts = new Int32Array(MAX_LEAF_CELLS + 1);
  private readonly waiting = new Int32Array(RING_MASK + 1);
  private readonly isWaiting = new Uint8Array(MAX_LEAF_CELLS);

  load(tree: Tree, masks: Uint8Array, leaf: number): void {
    const { steps, stepStarts } = this;
    this.size = tree.sizes[leaf];
    for (let index = 0; index < this.size; index++)
      stepStarts[index + 1] = listSteps(
        tree,
        masks,
        tree.cells[tree.firstRanks[leaf] + index],
        leaf,
        steps,
        stepStarts[index],
      );
  }

  runFrom(index: number): void {
    this.run(Int32Array.of(index), 0, 1);
  }

  /** Sets `costs`, from some first steps. */
  run(seeds: Int32Array, first: number, end: number): void {
    const { costs, steps, stepStarts, waiting, isWaiting } = this;
    costs.fill(FAR, 0, this.size);
    let tail = 0;
    for (let seed = first; seed < end; seed++) {
      waiting[tail++] = seeds[seed] & INDEX_MASK;
      costs[seeds[seed] & INDEX_MASK] = seeds[seed] >> INDEX_BITS;
    }
    const [bits, mask] = [INDEX_BITS, INDEX_MASK];
    for (let head = 0; head < tail; head++) {
      const index = waiting[head & RING_MASK];
      const own = costs[index];
      isWaiting[index] = 0;
      for (let step = stepStarts[index], last = stepStarts[index + 1]; step < last; step++) {
        const next = steps[step] & mask;
        const cost = (own + (steps[step] >> bits)) | 0;
        if (cost >= costs[next]) continue;
        costs[next] = cost;
        if (isWaiting[next] === 0) waiting[tail++ & RING_MASK] = next;
        isWaiting[next] = 1;
      }
    }
  }
}

/** Writes a cell's steps into a leaf from `first` on, and returns where they end. */
export function listSteps(
  { ground, addresses }: Tree,
  masks: Uint8Array,
  cell: number,
  leaf: number,
  into: Int32Array,
  first: number,
): number {
  let end = first;
  for (let legal = masks[cell] & ground.mask; legal !== 0; legal &= legal - 1) {
    const direction = lowestBit(legal);
    const address = addresses[cell + ground.offsets[direction]];
    if (address >> INDEX_BITS === leaf)
      into[end++] = (costOfStep(ground, cell, direction) << INDEX_BITS) | (address & INDEX_MASK);
  }
  return end;
}
