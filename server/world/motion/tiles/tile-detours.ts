import { type Bodies, FIRM, FIXED, WALKING } from "../../bodies/bodies.js";
import type { Agent } from "../../routing/agent.js";
import { SCOPES } from "../../routing/detour-tuning.js";
import { type DetourParts, Detours } from "../../routing/detours.js";
import { localSearch } from "../../routing/local-search.js";
import { Cursor, type Path } from "../../routing/path.js";
import { holdUpOf, isBarred, PROGRESS } from "../../routing/progress.js";
import { type Occupancy, sidesOf } from "./occupancy.js";
import type { TileNavigator } from "./tile-navigator.js";
import { TILES } from "./tuning.js";

/** Friends that are idle or walk make way. One that stands firm by its target does so only for that. */
export function mayPush(bodies: Bodies, slot: number, other: number): boolean {
  const mode = bodies.mode[other];
  if (mode === FIXED || mode > WALKING || bodies.topStride[other] === 0) return false;
  return !bodies.isSolidTo(slot, other) && (mode !== FIRM || bodies.target[other] === bodies.id[slot]);
}

/** Ways round the units that a walker cannot push, where they are too long for it to find by looking round. */
export class TileDetours extends Detours {
  constructor(
    parts: DetourParts,
    private readonly tiles: TileNavigator,
    private readonly occupancy: Occupancy,
  ) {
    super(parts, tiles);
  }

  /** Whether a cell is shut to a walker: by the unit that it knows to stand there or, if that is -1, one that it remembers. */
  isBarredAt(slot: number, cell: number, other: number): boolean {
    const { bodies, inSlot, sight } = this.roster;
    if (other >= 0) return !mayPush(bodies, slot, other) && !inSlot[other].crossing;
    return (
      !!sight && this.obstacles.gapToRemembered(inSlot[slot], inSlot[slot].profile.centreOf(cell), 0) < 0
    );
  }

  protected override plan(agent: Agent, path: Path): void {
    const holdUp = holdUpOf(agent);
    const isShut = (cell: number): boolean => {
      const other = this.occupancy.blockersAt(agent, cell).find(({ step }) => !step);
      return this.isBarredAt(
        agent.slot,
        cell,
        other && this.obstacles.heeds(agent, other.slot) ? other.slot : -1,
      );
    };
    holdUp.detourAt = this.clock.after(PROGRESS.reviewSeconds);
    // One that is pushed back from what bars it is still barred.
    const needed = this.cellsNeeded(agent, path, isBarred(agent) ? TILES.ahead : TILES.glance);
    holdUp.barredAt = undefined;
    if (!needed.some(isShut)) return;
    for (const scope of SCOPES) {
      const isFound = this.tiles.findWay(agent, path, scope, isShut);
      this.spent += localSearch().expanded;
      if (isFound) {
        const [next] = this.tiles.cellsAhead(agent, 1);
        if (next !== undefined && isShut(next)) break;
        holdUp.detourAt = 0;
        this.progress.noteDetour(agent);
        return;
      }
      if (!localSearch().wasCutOff && scope !== SCOPES[0]) break;
    }
    // A follower that cannot get through still passes what it can, so as to wait by the last unit in its way.
    const justPast = { ...SCOPES[0], ahead: TILES.glance };
    const closesUp =
      this.roster.bodies.target[agent.slot] !== 0 && this.tiles.findWay(agent, path, justPast, isShut);
    this.spent += localSearch().expanded;
    if (closesUp && !this.cellsNeeded(agent, path, TILES.glance).some(isShut))
      this.progress.noteDetour(agent);
    else this.noteBarred(agent);
  }

  /** Those of a walker's next steps, with the ones that its diagonals pass between and the exit of a link. */
  private cellsNeeded(agent: Agent, path: Path, steps: number): number[] {
    const { width } = agent.profile.grid;
    const way = [this.tiles.anchorOf(agent), ...this.tiles.cellsAhead(agent, steps)];
    const cells = way.slice(1).flatMap((cell, index) => [cell, ...sidesOf(way[index], cell, width)]);
    const cursor = new Cursor().startAt(path, width);
    if (cells.length > 0 || cursor.link === 0) return cells;
    cursor.crossLink();
    return [cursor.cell];
  }
}
