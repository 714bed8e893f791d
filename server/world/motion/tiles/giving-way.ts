import type { Clock } from "../../base/clock.js";
import { isStanding, shareOfYielding, WALKING } from "../../bodies/bodies.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import { BARRED, CLOSE_BY, localSearch, STEP_COST } from "../../routing/local-search.js";
import { isLegalStep } from "../../routing/path.js";
import type { Budget } from "../../step/budgets.js";
import type { Occupancy } from "./occupancy.js";
import type { TileNavigator } from "./tile-navigator.js";

/** A unit gets off this many of a walker's next cells. In a longer corridor it keeps ahead of the walker. */
const WAY_LENGTH = 64;
const ESCAPE = { window: WAY_LENGTH + 2, maxCells: 200 };
/** Having another unit shift counts as this many steps. */
const SHIFT_STEPS = 3;
/** A unit stops giving way to a walker that has stood for this long. */
const PATIENCE_SECONDS = 2;

/** Has units step off a walker's way, and keep off it until the walker has passed. */
export class GivingWay {
  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly occupancy: Occupancy,
    private readonly navigator: TileNavigator,
    private readonly budget: Budget,
  ) {}

  mayYield({ slot }: Agent, walker: Agent): boolean {
    const { bodies } = this.roster;
    const mode = bodies.mode[slot];
    return mode <= WALKING && !isStanding(mode) && shareOfYielding(bodies, slot, walker.slot) > 0;
  }

  /** The cells to the nearest free one off a walker's way, from there back to the unit's own. */
  escapeOf(agent: Agent, walker: Agent): number[] | undefined {
    const { occupancy, navigator } = this;
    const way = new Set(navigator.cellsAhead(walker, WAY_LENGTH));
    const start = navigator.anchorOf(agent);
    const knownAt = (cell: number): Agent | undefined => {
      const other = occupancy.blockerAt(agent, cell);
      return other && this.roster.knows(walker, other.slot) ? other : undefined;
    };
    return localSearch().find({
      ...ESCAPE,
      profile: agent.profile,
      start,
      towards: start,
      isGoal: (cell) => cell !== start && !way.has(cell) && !knownAt(cell),
      tollAt: (cell) => {
        const other = knownAt(cell);
        if (!other) return CLOSE_BY;
        return other !== walker && this.mayYield(other, walker)
          ? (SHIFT_STEPS * STEP_COST) | CLOSE_BY
          : BARRED;
      },
      stepToll: (from, to) => (occupancy.sidesOf(from, to).length > 0 ? BARRED : 0),
    });
  }

  begin(agent: Agent, walker: Agent): void {
    agent.givingWay = { to: walker.id, until: this.clock.after(PATIENCE_SECONDS) };
  }

  /** For a unit on a centre: it steps aside, or waits, or has finished giving way. */
  update(agent: Agent, givingWay: NonNullable<Agent["givingWay"]>): void {
    const { clock, roster, navigator } = this;
    const walker = roster.byId.get(givingWay.to);
    if (walker?.step && !walker.givingWay) givingWay.until = clock.after(PATIENCE_SECONDS);
    agent.givingWay = undefined;
    if (!walker || clock.tick > givingWay.until || !this.mayYield(agent, walker)) return;
    const way = navigator.cellsAhead(walker, WAY_LENGTH);
    const isInTheWay = way.includes(roster.cellOf(agent));
    const goesOn = isInTheWay
      ? this.budget.isSpent || this.stepAside(agent, walker)
      : way.includes(navigator.cellsAhead(agent, 1)[0]);
    if (goesOn) agent.givingWay = givingWay;
  }

  /** Of the units in a row towards a free cell, the last steps first. Returns false if there is no such cell. */
  private stepAside(agent: Agent, walker: Agent): boolean {
    const cells = this.escapeOf(agent, walker);
    this.budget.spend(localSearch().expanded + WAY_LENGTH / 4);
    if (!cells) return false;
    let mover = agent;
    for (let index = cells.length - 2; !mover.step; index--) {
      const [from, to] = [cells[index + 1], cells[index]];
      const other = this.occupancy.blockerAt(agent, to);
      // It may be one that the search knew nothing of.
      if (other && !this.mayYield(other, walker)) return false;
      if (other) mover = other;
      else if (!isLegalStep(mover.profile.grid, from, to) || this.occupancy.blockerAt(mover, to))
        return false;
      else this.shift(mover, from, to, walker);
    }
    return true;
  }

  private shift(mover: Agent, from: number, to: number, walker: Agent): void {
    const { navigator } = this;
    const { path } = mover;
    if (path && navigator.cellsAhead(mover, 1)[0] === to) navigator.advance(mover, path);
    else if (path) navigator.prepend(mover.profile, path, [from]);
    mover.step = { from, to };
    this.begin(mover, walker);
  }
}
