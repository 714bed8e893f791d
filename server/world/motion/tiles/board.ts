import { lengthOf } from "../../base/geometry.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import { CellTable } from "./cell-table.js";
import { sideOf } from "./occupancy.js";

/** Keeps rounding from bringing two units into one cell. */
const MARGIN = 1e-5;

/**
 * The units' steps and claims in flat arrays, which are filled anew in each tick's motion and mean nothing outside it.
 * Units are given by their slots, and -1 is no unit or no cell.
 */
export class Board {
  /** By slot: where its present step began and ends, which are the same if it stands; and where it wants to go next. */
  origins = new Int32Array(0);
  anchors = new Int32Array(0);
  wishes = new Int32Array(0);
  /** By cell: whose anchor it is, who steps out of it or past it, and who has claimed it. */
  private readonly occupants: CellTable;
  private readonly passers: CellTable;
  private readonly claims: CellTable;
  private readonly width: number;

  constructor(
    private readonly roster: Roster<Agent>,
    { width, height }: { width: number; height: number },
  ) {
    this.width = width;
    this.occupants = new CellTable(width * height);
    this.passers = new CellTable(width * height);
    this.claims = new CellTable(width * height);
  }

  clear(): void {
    const { length } = this.roster.bodies.x;
    for (const table of [this.occupants, this.passers, this.claims]) table.clear(length);
    if (this.anchors.length === length) return;
    this.origins = new Int32Array(length);
    this.anchors = new Int32Array(length);
    this.wishes = new Int32Array(length);
  }

  add({ slot, step, intent }: Agent): void {
    const { cell } = this.roster.bodies;
    this.origins[slot] = step ? step.from : cell[slot];
    this.anchors[slot] = step ? step.to : cell[slot];
    this.wishes[slot] = intent?.next ?? -1;
    this.mark(slot, slot);
  }

  /** Must follow the start or end of a unit's step, and a jump. */
  update(agent: Agent): void {
    this.mark(agent.slot, -1);
    this.add(agent);
  }

  isStepping(slot: number): boolean {
    return this.origins[slot] !== this.anchors[slot];
  }

  /** Of the others that a unit knows and would collide with: the one that stands on a cell or is stepping to it. */
  occupantOf(slot: number, cell: number): number {
    return this.known(slot, this.occupants.get(cell, this.roster.bodies.layer[slot], slot));
  }

  claimantOf(slot: number, cell: number): number {
    return this.known(slot, this.claims.get(cell, this.roster.bodies.layer[slot], slot));
  }

  isFree(slot: number, cell: number): boolean {
    return this.occupantOf(slot, cell) < 0 && this.claimantOf(slot, cell) < 0;
  }

  claim(slot: number, cell: number): void {
    this.claims.set(cell, this.roster.bodies.layer[slot], slot);
  }

  release(slot: number, cell: number): void {
    const layer = this.roster.bodies.layer[slot];
    if (this.claims.get(cell, layer) === slot) this.claims.set(cell, layer, -1);
  }

  /** Whether a unit on a centre can start a step: its box is empty, but for one that is on its way out of the far end. */
  canStep(slot: number, to: number): boolean {
    const { occupants, passers } = this;
    const layer = this.roster.bodies.layer[slot];
    const passer = passers.get(to, layer);
    if (occupants.get(to, layer) >= 0) return false;
    if (passer >= 0 && (this.origins[passer] !== to || passers.get(to, layer, passer) >= 0)) return false;
    const from = this.anchors[slot];
    const side = sideOf(from, to, this.width);
    const isEmpty = (cell: number): boolean => occupants.get(cell, layer) < 0 && passers.get(cell, layer) < 0;
    return side < 0 || (isEmpty(side) && isEmpty(from + to - side));
  }

  /** The unit that is still leaving the cell which this one is stepping to. */
  leaverAheadOf(slot: number): number {
    return this.passers.get(this.anchors[slot], this.roster.bodies.layer[slot]);
  }

  /**
   * How much further a stepping unit may go behind that one. On a straight line they keep a step apart. Round a corner
   * the way between them must be longer, for the line across it to be as long.
   */
  roomAhead(slot: number): number {
    const ahead = this.leaverAheadOf(slot);
    if (ahead < 0) return Infinity;
    const { width, origins, anchors } = this;
    const { x, y } = this.roster.bodies;
    const column = anchors[slot] % width;
    const row = (anchors[slot] / width) | 0;
    const inX = column - (origins[slot] % width);
    const inY = row - ((origins[slot] / width) | 0);
    const outX = (anchors[ahead] % width) - column;
    const outY = ((anchors[ahead] / width) | 0) - row;
    const own = lengthOf(inX, inY);
    const its = lengthOf(outX, outY);
    const cosine = (inX * outX + inY * outY) / (own * its);
    const between =
      lengthOf(x[slot] - column - 0.5, y[slot] - row - 0.5) +
      lengthOf(x[ahead] - column - 0.5, y[ahead] - row - 0.5);
    // It must not be in the corner before the other has finished its step.
    const least = Math.max(its, (own + its) / Math.sqrt(2 + 2 * cosine)) + MARGIN;
    return own === 0 ? Infinity : Math.max(0, between - least);
  }

  private mark(slot: number, value: number): void {
    const layer = this.roster.bodies.layer[slot];
    const from = this.origins[slot];
    const to = this.anchors[slot];
    this.occupants.set(to, layer, value);
    if (from === to) return;
    this.passers.set(from, layer, value);
    const side = sideOf(from, to, this.width);
    if (side < 0) return;
    this.passers.set(side, layer, value);
    this.passers.set(from + to - side, layer, value);
  }

  private known(slot: number, other: number): number {
    const { roster } = this;
    if (other < 0) return -1;
    return !roster.sight || roster.knows(roster.inSlot[slot], other) ? other : -1;
  }
}
