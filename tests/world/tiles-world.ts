import { Grid } from "../../server/index.js";
import { draw } from "../support/draw.js";
import { apart, centre, WatchedWorld } from "../support/watched-world.js";

export const isOnCentre = ({ x, y }) => x % 1 === 0.5 && y % 1 === 0.5;

/** Also checks on every tick that each unit is on a line between two centres, in a cell of its own, and a cell from any other. */
export class TileWorld extends WatchedWorld {
  constructor(grid, options = {}) {
    super(grid, { tileLocked: true, ...options });
  }

  static drawn(picture, directions = 4) {
    const { blocked, width, height } = draw(picture).grid;
    return new TileWorld(Grid.from(width, height, (x, y) => blocked[y * width + x] === 1, { directions }));
  }

  at(x, y, options = {}) {
    return this.spawn({ ...centre({ x, y }), ...options });
  }

  send(id, x, y, options?) {
    return this.world.move([id].flat(), centre({ x, y }), options);
  }

  cellOf(id) {
    const { x, y } = this.world.unit(id);
    return [x - 0.5, y - 0.5];
  }

  override step() {
    const known = this.outcomes.length;
    // One that arrives early in a tick may already be making way for another at its end.
    const wereOnCentres = this.world.unitIds().filter((id) => isOnCentre(this.world.unit(id)));
    super.step();
    const { world, grid } = this;
    const holders = new Map();
    for (const id of world.unitIds()) {
      const unit = world.unit(id);
      const where = () => `unit ${id} at ${unit.x},${unit.y} on tick ${world.tick}`;
      const [offX, offY] = [unit.x, unit.y].map((at) => Math.abs((at % 1) - 0.5));
      const isOnDiagonal = grid.directions === 8 && Math.abs(offX - offY) < 1e-6;
      if (offX > 0 && offY > 0 && !isOnDiagonal) throw new Error(`${where()} is off the lines`);
      if (!unit.collides) continue;
      const cell = grid.cellAt(unit.x, unit.y);
      for (const row of [-grid.width, 0, grid.width]) {
        for (const near of [cell + row - 1, cell + row, cell + row + 1]) {
          const other = holders.get(near);
          if (other && (near === cell || apart(unit, other) < 1 - 1e-9))
            throw new Error(`${where()} is too near unit ${other.id} at ${other.x},${other.y}`);
        }
      }
      holders.set(cell, unit);
    }
    for (const { unit, outcome } of this.outcomes.slice(known)) {
      const mayWalkOn =
        wereOnCentres.includes(unit) || !world.has(unit) || world.unit(unit).activity !== "idle";
      if (outcome === "arrived" && !mayWalkOn && !isOnCentre(world.unit(unit)))
        throw new Error(`unit ${unit} arrived between cells on tick ${world.tick}`);
    }
  }
}
