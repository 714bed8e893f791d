import { WALKING } from "../../bodies/bodies.js";
import type { Agent } from "../../routing/agent.js";
import type { Cause } from "../../routing/detour-budget.js";
import { type DetourParts, Detours, RETRY_SECONDS, SCOPES } from "../../routing/detours.js";
import { BARRED, CLOSE_BY, localSearch, STEP_COST } from "../../routing/local-search.js";
import type { Path } from "../../routing/path.js";
import { holdUpOf } from "../../routing/progress.js";
import type { GivingWay } from "./giving-way.js";
import type { Occupancy } from "./occupancy.js";
import type { TileNavigator, Tolls } from "./tile-navigator.js";

/** What it counts for, in steps, to wait for a unit to move on or to make way. */
const WAITING_STEPS = 4;
/** Units that each wait for the next are followed this far, to see whether they come round in a ring. */
const LONGEST_RING = 16;

/** What a walker does about a unit on its next cell: it goes round, or else one of the two gives way. */
export class TileDetours extends Detours {
  constructor(
    parts: DetourParts,
    private readonly tiles: TileNavigator,
    private readonly occupancy: Occupancy,
    private readonly givingWay: GivingWay,
  ) {
    super(parts, tiles);
  }

  protected override plan(agent: Agent, path: Path, cause: Cause): void {
    const blocker = this.blockerOf(agent);
    // If both of a pair went round at once, they could meet again for ever.
    const isAboutToMove = blocker && !blocker.step && this.walks(blocker) && !this.blockerOf(blocker);
    if (!blocker || isAboutToMove || agent.step || agent.givingWay) return;
    const holdUp = holdUpOf(agent);
    const isQueueing = this.walks(blocker) && !this.waitsInRing(agent);
    holdUp.detourAt = this.clock.after(RETRY_SECONDS[isQueueing ? "jammed" : cause]);
    if (!this.goRound(agent, path)) {
      this.noteBarred(agent);
      return;
    }
    holdUp.barredAt = undefined;
    const next = this.blockerOf(agent);
    if (!next) {
      this.progress.noteDetour(agent);
      holdUp.detourAt = 0;
    } else if (!next.step && !next.givingWay) this.settleRightOfWay(agent, next);
  }

  private walks({ slot }: Agent): boolean {
    return this.roster.bodies.mode[slot] === WALKING;
  }

  private blockerOf(agent: Agent): Agent | undefined {
    const [next] = this.tiles.cellsAhead(agent, 1);
    if (next === undefined) return undefined;
    const sides = this.occupancy
      .sidesOf(this.tiles.anchorOf(agent), next)
      .map((side) => this.occupancy.blockerAt(agent, side));
    return this.occupancy.blockerAt(agent, next) ?? (sides[0] && sides[1]);
  }

  private waitsInRing(agent: Agent): boolean {
    let other: Agent | undefined = agent;
    for (let length = 0; other && !other.step && this.walks(other) && length < LONGEST_RING; length++) {
      other = this.blockerOf(other);
      if (other === agent) return true;
    }
    return false;
  }

  private goRound(agent: Agent, path: Path): boolean {
    const tolls = this.tollsFor(agent);
    for (const scope of SCOPES) {
      const isFound = this.tiles.findWay(agent, path, scope, tolls);
      this.spent += localSearch().expanded;
      if (isFound) this.tiles.measure(agent, path);
      if (isFound || !localSearch().wasCutOff) return isFound;
    }
    return false;
  }

  private tollsFor(agent: Agent): Tolls {
    const { occupancy, givingWay, obstacles } = this;
    const knownAt = (cell: number): Agent | undefined => {
      const other = occupancy.blockerAt(agent, cell);
      return other && obstacles.heeds(agent, other.slot) ? other : undefined;
    };
    const isRemembered = (cell: number): boolean =>
      obstacles.gapToRemembered(agent, agent.profile.centreOf(cell), 0) < 0;
    const tollAt = (cell: number): number => {
      const other = knownAt(cell);
      if (!other && isRemembered(cell)) return BARRED;
      if (!other || (other.step && !other.givingWay)) return CLOSE_BY;
      const willMove = givingWay.mayYield(other, agent) || (this.walks(other) && !this.blockerOf(other));
      return willMove ? (WAITING_STEPS * STEP_COST) | CLOSE_BY : BARRED;
    };
    const stepToll = (from: number, to: number): number =>
      occupancy.sidesOf(from, to).some((side) => knownAt(side) || isRemembered(side)) ? BARRED : 0;
    return { tollAt, stepToll };
  }

  /** An idle unit makes way. Of two that wait for each other, the one for which that is less trouble does. */
  private settleRightOfWay(agent: Agent, other: Agent): void {
    const isWalker = this.walks(other);
    if (isWalker && !this.waitsInRing(agent)) return;
    const theirs = this.troubleOf(other, agent);
    const own = isWalker ? this.troubleOf(agent, other) : Infinity;
    if (own < theirs) this.givingWay.begin(agent, other);
    else if (theirs < Infinity) this.givingWay.begin(other, agent);
  }

  private troubleOf(agent: Agent, walker: Agent): number {
    if (!this.givingWay.mayYield(agent, walker)) return Infinity;
    const cells = this.givingWay.escapeOf(agent, walker);
    this.spent += localSearch().expanded;
    return (cells?.length ?? Infinity) * this.roster.bodies.mass[agent.slot];
  }
}
