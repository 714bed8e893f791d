import type { Point } from "../../../shared/space.js";
import type { World } from "../../world/world.js";
import { ROW, type UnitTable, X, Y } from "./unit-table.js";

const IN_THE_AIR = -1;

const from: Point = { x: 0, y: 0 };
const to: Point = { x: 0, y: 0 };

/** What walls and cover hide. That depends on cells alone, so most sightings hold from one patch to the next. */
export class Screens {
  /** By handle: its row and column, in 16 bits each, and whether that or the ground has just changed. */
  private cells = new Int32Array(0);
  private isNew = new Uint8Array(0);
  private gridVersion = -1;

  constructor(
    private readonly world: World,
    private readonly units: UnitTable,
    private readonly wallsBlock: boolean,
  ) {}

  /** Must come before each round of questions. */
  update(): void {
    const { byHandle, rows, flies, capacity } = this.units;
    const isAllNew = this.gridVersion !== this.world.grid.version || this.cells.length !== capacity;
    this.gridVersion = this.world.grid.version;
    if (this.cells.length !== capacity) {
      this.cells = new Int32Array(capacity);
      this.isNew = new Uint8Array(capacity);
    }
    const { cells, isNew } = this;
    for (let handle = 0; handle < byHandle.length; handle++) {
      const cell = flies[handle] ? IN_THE_AIR : (rows[handle * ROW + Y] << 16) | rows[handle * ROW + X];
      isNew[handle] = +(isAllNew || cell !== cells[handle]);
      cells[handle] = cell;
    }
  }

  /** For a unit that was not hidden from this one in the last round. */
  hasComeToHide(handle: number, seer: number): boolean {
    return (this.isNew[handle] | this.isNew[seer]) !== 0 && this.hides(handle, seer);
  }

  hides(handle: number, seer: number): boolean {
    const { cells } = this;
    if (cells[handle] === IN_THE_AIR || cells[seer] === IN_THE_AIR) return false;
    from.x = cells[seer] & 0xffff;
    from.y = cells[seer] >> 16;
    to.x = cells[handle] & 0xffff;
    to.y = cells[handle] >> 16;
    return !this.world.lineOfSight.shows(from, to, this.wallsBlock);
  }
}
