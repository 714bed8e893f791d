import type { Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import { cellsIn } from "../../grid/rect.js";
import type { Structure } from "../types.js";

export const MAX_STRUCTURES = 100_000;

/** So many teams keep their grids after their last gate has gone, since a game may use one as a door. */
const TEAMS_BETWEEN_GATES = 4;

export interface StructuresState {
  lastId: number;
  standing: Map<number, Structure>;
  /** The teams that have a gate, or lately had one. Only their units need a grid of their own. */
  gateTeams: string[];
  /** The cells that have a wall under a structure. All other ground under one is open. */
  wallsBeneath: Set<number>;
}

/** Buildings and gates. */
export class Structures {
  state: StructuresState = { lastId: 0, standing: new Map(), gateTeams: [], wallsBeneath: new Set() };
  /** For each cell, the id of the structure on it, or 0. It is made when first needed. */
  private idsByCell: Int32Array | undefined;

  constructor(private readonly grid: Grid) {
    grid.underStructures ??= this.editGround;
  }

  /** Goes up with each structure that is built or demolished. */
  get version(): number {
    return 2 * this.state.lastId - this.state.standing.size;
  }

  list(): Structure[] {
    return [...this.state.standing.values()];
  }

  at(cell: number): Structure | undefined {
    const { standing } = this.state;
    if (standing.size === 0) return undefined;
    if (!this.idsByCell) {
      this.idsByCell = new Int32Array(this.grid.width * this.grid.height);
      for (const structure of standing.values()) this.mark(structure, structure.id);
    }
    return standing.get(this.idsByCell[cell]);
  }

  /** Why a rectangle is no site for a structure, whoever stands or walks there. */
  objectionTo(site: Rect, coversWalls: boolean): string | undefined {
    const { grid } = this;
    if (this.state.standing.size >= MAX_STRUCTURES)
      return `a world holds at most ${MAX_STRUCTURES} structures`;
    if (site.x < 0 || site.y < 0 || site.x + site.width > grid.width || site.y + site.height > grid.height)
      return "it does not lie wholly on the map";
    if (!coversWalls && grid.hasWallIn(site)) return "the ground is not open";
    for (const cell of cellsIn(site, grid)) if (this.at(cell)) return "a structure stands there";
    return undefined;
  }

  build(site: Rect, team: string | undefined, gate: boolean): Structure {
    const { state, grid } = this;
    for (const cell of cellsIn(site, grid)) if (grid.blocked[cell]) state.wallsBeneath.add(cell);
    grid.edit({ ...site, blocked: true });
    grid.underStructures = this.editGround;
    const structure = Object.freeze({ id: ++state.lastId, ...site, team, gate });
    state.standing.set(structure.id, structure);
    this.mark(site, structure.id);
    if (gate && team !== undefined && !state.gateTeams.includes(team)) state.gateTeams.push(team);
    return structure;
  }

  demolish(id: number): Structure | undefined {
    const structure = this.state.standing.get(id);
    if (!structure) return undefined;
    this.state.standing.delete(id);
    for (const area of this.takeOpenGround(structure)) this.grid.edit({ ...area, blocked: false });
    return structure;
  }

  /** Takes the teams that have long been without a gate off `gateTeams`, and returns them. */
  retireGateTeams(): string[] {
    const { state } = this;
    const withGates = new Set(this.list().map(({ gate, team }) => gate && team));
    const retired = state.gateTeams.filter((team) => !withGates.has(team)).slice(0, -TEAMS_BETWEEN_GATES);
    state.gateTeams = state.gateTeams.filter((team) => !retired.includes(team));
    return retired;
  }

  /** An edit changes the ground under a structure, which shows once that is demolished. */
  private readonly editGround = (area: Rect, blocked: Uint8Array): void => {
    const { standing, wallsBeneath } = this.state;
    if (standing.size === 0) return;
    let index = 0;
    for (const cell of cellsIn(area, this.grid)) {
      if (this.at(cell)) {
        if (blocked[index]) wallsBeneath.add(cell);
        else wallsBeneath.delete(cell);
        blocked[index] |= this.grid.blocked[cell];
      }
      index++;
    }
  };

  /** The parts of a site with no wall beneath. Its walls are plain ones from now on. */
  private takeOpenGround({ x, y, width, height }: Rect): Rect[] {
    const { wallsBeneath } = this.state;
    const walls = wallsBeneath.size;
    const runs: Rect[] = [];
    for (let row = y; walls > 0 && row < y + height; row++) {
      let run: Rect | undefined;
      for (let column = x; column < x + width; column++) {
        if (wallsBeneath.delete(row * this.grid.width + column)) run = undefined;
        else if (run) run.width++;
        else {
          run = { x: column, y: row, width: 1, height: 1 };
          runs.push(run);
        }
      }
    }
    return wallsBeneath.size < walls ? runs : [{ x, y, width, height }];
  }

  /** The id of one that is gone may stay, since ids are never used again. */
  private mark({ x, y, width, height }: Rect, id: number): void {
    for (let row = y; row < y + height; row++)
      this.idsByCell?.fill(id, row * this.grid.width + x, row * this.grid.width + x + width);
  }
}
