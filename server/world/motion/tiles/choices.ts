import type { Point } from "../../../../shared/space.js";
import { axesOf, chooseTileStep, STEP_BITS } from "../../../../shared/steer.js";
import { isLegalStep, STEP_X, STEP_Y, stepMask } from "../../../grid/steps.js";
import type { Facts } from "../../bodies/facts.js";
import { isInZone, isOnSite } from "../../places/zone.js";
import type { Agent, Intent, Ranking } from "../../routing/agent.js";
import { Budget } from "../../step/budgets.js";
import type { MotionParts } from "../motion.js";
import type { Board } from "./board.js";
import { LocalField, type Traffic } from "./local-field.js";
import { sidesOf, steerGroundOf } from "./occupancy.js";
import type { TileDetours } from "./tile-detours.js";
import type { TileNavigator } from "./tile-navigator.js";
import { TILES } from "./tuning.js";

/** The inverse of `STEP_X` and `STEP_Y`. */
const indexOfStep = (x: number, y: number): number => 31 - Math.clz32(STEP_BITS[3 * y + x + 4]);

/** Which of the cells beside it each unit would like to go to next. */
export class Choices implements Traffic {
  private readonly field = new LocalField();
  /** The slot of the walker that is looking round. */
  private looker = 0;
  private readonly teamBudgets = new Map<string, Budget>();

  constructor(
    private readonly parts: MotionParts,
    private readonly navigator: TileNavigator,
    private readonly board: Board,
    private readonly detours: TileDetours,
  ) {}

  beginTick(): void {
    this.teamBudgets.clear();
  }

  /** Under fog, each team has one of its own, so that a hidden army's jam does not change a scout's walk. */
  budgetOf(agent: Agent): Budget {
    const { roster, budgets } = this.parts;
    const side = roster.sight && agent.task?.order.side;
    if (!side) return budgets.tileChoices;
    const team = side.team ?? side.owner;
    const budget = this.teamBudgets.get(team) ?? new Budget(budgets.tileChoices.perTick);
    this.teamBudgets.set(team, budget);
    return budget;
  }

  /** A walker's intent, with its next cell. There is none if its path is lost, which this reports. */
  intentOf(agent: Agent, facts: Facts): Intent | undefined {
    if (agent.intent?.next !== undefined) return agent.intent;
    const { navigator } = this;
    const { path, profile, slot } = agent;
    if (!path) return undefined;
    const anchor = navigator.anchorOf(agent);
    const [next = -1] = navigator.chooseLeg(agent, path) ? navigator.cellsAhead(agent, 1) : [];
    if (!agent.path || (next >= 0 && !isLegalStep(profile.grid, anchor, next))) {
      navigator.halt(agent);
      facts.lost.push(agent.id);
      return undefined;
    }
    const { remaining, topStride } = this.parts.roster.bodies;
    const due = this.parts.clock.tick + (remaining[slot] / topStride[slot] || 0);
    agent.intent ??= { due, next, choices: undefined, isAstray: false, letsOut: undefined };
    // A diagonal that the grid does not have becomes two straight steps.
    const [side] =
      next >= 0 && profile.grid.directions === 4 ? sidesOf(anchor, next, profile.grid.width) : [];
    if (side !== undefined) navigator.splice(agent, path, 1, [next, side]);
    agent.intent.next = side ?? next;
    return agent.intent;
  }

  /** What a walker saw when it last looked round holds until it steps, or its progress is reviewed. */
  ofWalker(agent: Agent, intent: Intent, facts: Facts): Ranking {
    if (intent.choices && this.parts.roster.bodies.recentTicks[agent.slot] > 0) return intent.choices;
    const choices = this.lookRound(agent, intent, facts);
    this.board.wishes[agent.slot] = intent.next ?? -1;
    return choices;
  }

  /** Plans the next stretch of a walker's path anew among the units on it, and ranks the cells beside it. */
  lookRound(agent: Agent, intent: Intent, facts: Facts): Ranking {
    const { navigator, field } = this;
    const { path } = agent;
    const { grid } = agent.profile;
    const budget = this.budgetOf(agent);
    const anchor = navigator.anchorOf(agent);
    const cells = navigator.cellsAhead(agent, budget.isSpent ? TILES.glance : TILES.ahead);
    const [first] = cells;
    this.looker = agent.slot;
    // It plans only as far as a unit that is there to stay. `TileDetours` finds the way round that, which may be long.
    const barredAt = cells.findIndex((cell) => this.isBarredForGood(cell));
    const isShutOff = barredAt >= 0 && barredAt < Math.min(TILES.glance, cells.length - 1);
    if (barredAt >= 0) cells.length = barredAt;
    const goal = cells.at(-1) ?? anchor;
    const isFound = goal !== anchor && field.fill(grid, anchor, goal, this);
    if (goal !== anchor) budget.spend(field.expanded);
    if (isShutOff || !isFound) facts.obstructed.push(agent.id);
    if (!path || !isFound) {
      const onward = first === undefined ? [] : [first];
      intent.choices = { onward, astray: this.besides(agent, anchor).filter((cell) => cell !== onward[0]) };
      return intent.choices;
    }
    const way = field.way(grid);
    // Nobody is pushed out of the cells that a diagonal passes between, so a walker goes through one of them.
    const sides = sidesOf(anchor, way[way.length - 1], grid.width);
    if (sides.some((side) => this.board.occupantOf(agent.slot, side) >= 0))
      way.push(sides[Number(this.board.occupantOf(agent.slot, sides[0]) >= 0)]);
    navigator.splice(agent, path, cells.length, way);
    navigator.measure(agent, path);
    const next = way[way.length - 1];
    const others = this.directionsFrom(agent, anchor)
      .map((to) => ({ cell: anchor + STEP_Y[to] * grid.width + STEP_X[to], loss: field.lossVia(to) }))
      .sort((a, b) => a.loss - b.loss || 0);
    intent.next = next;
    intent.choices = { onward: [next], astray: [] };
    // A step is better than standing if it leaves less to go, which it does if it loses less than a step.
    for (const { cell, loss } of others)
      if (cell !== next) intent.choices[loss < 1 ? "onward" : "astray"].push(cell);
    return intent.choices;
  }

  /** The step that a steered unit will take if any is free, as its client predicts; or else those that it pushes for. */
  ofSteered(agent: Agent, direction: Point): number[] {
    const { profile, radius } = agent;
    const { width } = profile.grid;
    const anchor = this.navigator.anchorOf(agent);
    const free = chooseTileStep(
      steerGroundOf(agent, (cell) => this.board.occupantOf(agent.slot, cell) >= 0),
      { ...profile.centreOf(anchor), radius, headingX: 0, headingY: 0 },
      direction,
    );
    return (free ? [free] : axesOf(direction))
      .map(({ x, y }) => anchor + y * width + x)
      .filter((cell) => isLegalStep(profile.grid, anchor, cell));
  }

  /**
   * For an idle unit that is pushed: by how many moves each cell needs, counting another for one on the leader's way.
   * Other things being equal, it stays in the range that it came to. The site that it approached comes last of all.
   */
  ofIdle(agent: Agent, leader: number, way: number[]): number[] {
    const isFree = (cell: number): boolean => this.board.isFree(leader, cell);
    const { profile } = agent;
    const zone = agent.rest?.zone;
    return this.besides(agent, this.navigator.anchorOf(agent))
      .map((cell) => {
        const again = Number(way.includes(cell));
        const first = isFree(cell) ? 0 : this.besides(agent, cell).some(isFree) ? 1 : 2;
        const onSite = zone ? Number(isOnSite(zone, profile.centreOf(cell))) : 0;
        const outside = zone ? Number(!isInZone(zone, profile, profile.centreOf(cell))) : 0;
        return { cell, again, onSite, outside, moves: first + again };
      })
      .sort((a, b) => a.onSite - b.onSite || a.moves - b.moves || a.again - b.again || a.outside - b.outside)
      .map(({ cell }) => cell);
  }

  /** The cells that a unit means to enter next. */
  wayOf(agent: Agent): number[] {
    if (!agent.steering) return this.navigator.cellsAhead(agent, TILES.ahead);
    const anchor = this.navigator.anchorOf(agent);
    const { width } = agent.profile.grid;
    return axesOf(agent.steering).flatMap(({ x, y }) =>
      Array.from({ length: TILES.ahead }, (_, index) => anchor + (index + 1) * (y * width + x)),
    );
  }

  /** The cells a straight step from one. */
  private besides(agent: Agent, cell: number): number[] {
    const { width } = agent.profile.grid;
    return this.directionsFrom(agent, cell, 4).map((to) => cell + STEP_Y[to] * width + STEP_X[to]);
  }

  /** Nobody steps aside over a one-way fence, since it could not step back. */
  private directionsFrom({ profile: { grid } }: Agent, cell: number, count = grid.directions): number[] {
    const mask = grid.steps[cell] & grid.stepsBack[cell] & stepMask(count);
    const directions: number[] = [];
    for (let direction = 0; direction < 8; direction++)
      if (mask & (1 << direction)) directions.push(direction);
    return directions;
  }

  private isBarredForGood(cell: number): boolean {
    const other = this.board.occupantOf(this.looker, cell);
    return (other < 0 || this.board.wishes[other] < 0) && this.tollAt(cell) === Infinity;
  }

  tollAt(cell: number): number {
    const { board, looker } = this;
    const other = board.occupantOf(looker, cell);
    if (other >= 0 && board.isStepping(other)) return 0;
    if (this.detours.isBarredAt(looker, cell, other)) return Infinity;
    return other >= 0 && board.wishes[other] < 0 ? TILES.idleSteps : 0;
  }

  flowAt(cell: number): number {
    const { board } = this;
    const { width } = this.parts.grid;
    const other = board.occupantOf(this.looker, cell);
    if (other < 0 || board.wishes[other] < 0) return -1;
    const wish = board.wishes[other];
    return indexOfStep((wish % width) - (cell % width), ((wish / width) | 0) - ((cell / width) | 0));
  }
}
