import { grown } from "../arrays.js";

const NODE = 0;
const RANK = 1;
const ONWARD = 2;
const COST = 3;
const PARENT = 4;
const BRANCH_LENGTH = 5;

/** The stack of a depth-first search. Of one node's branches the lowest rank comes first, and then the latest. */
export class Branches {
  size = 0;
  private stack = new Int32Array(256 * BRANCH_LENGTH);
  /** How many lie below those that were added since the last `pop`. */
  private elders = 0;

  /** With the next two: what came with the node last popped, until another is added. */
  get onward(): number {
    return this.stack[this.size * BRANCH_LENGTH + ONWARD];
  }

  get cost(): number {
    return this.stack[this.size * BRANCH_LENGTH + COST];
  }

  get parent(): number {
    return this.stack[this.size * BRANCH_LENGTH + PARENT];
  }

  clear(): void {
    this.size = this.elders = 0;
  }

  /** For a search that ranks none. */
  push(node: number): void {
    const place = this.extend();
    this.stack[place + NODE] = node;
  }

  add(node: number, rank: number, onward = 0, cost = 0, parent = 0): void {
    let place = this.extend();
    const { stack } = this;
    const first = this.elders * BRANCH_LENGTH;
    for (; place > first && stack[place - BRANCH_LENGTH + RANK] < rank; place -= BRANCH_LENGTH)
      for (let field = 0; field < BRANCH_LENGTH; field++)
        stack[place + field] = stack[place - BRANCH_LENGTH + field];
    stack[place + NODE] = node;
    stack[place + RANK] = rank;
    stack[place + ONWARD] = onward;
    stack[place + COST] = cost;
    stack[place + PARENT] = parent;
  }

  pop(): number {
    this.elders = --this.size;
    return this.stack[this.size * BRANCH_LENGTH + NODE];
  }

  private extend(): number {
    const place = this.size++ * BRANCH_LENGTH;
    if (place === this.stack.length) this.stack = grown(this.stack, 0);
    return place;
  }
}
