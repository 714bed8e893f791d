import type { Point } from "../../../shared/space.js";
import { steerStep } from "../../../shared/steer.js";
import { slide } from "../../../shared/walls.js";
import { DRIVEN } from "../bodies/bodies.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Agent } from "./agent.js";
import { type Crossings, openLinkFrom } from "./crossings.js";
import type { Navigator } from "./navigator.js";
import type { Progress } from "./progress.js";

/** A steered unit looks for a link after each such length, or a fast one would stride over it. */
const LINK_LOOK = 0.9;

/** The steps of units that do not choose their own: those that are steered or knocked back. */
export class Driving {
  /** The units driven in this tick, with the cells that they began it in. */
  private readonly driven = new Map<Agent, number>();

  constructor(
    private readonly roster: Roster<Agent>,
    private readonly navigator: Navigator,
    private readonly crossings: Crossings,
    private readonly progress: Progress,
  ) {}

  knockBack(agent: Agent, offset: Point, ticks: number): void {
    // What is left of an earlier push still counts.
    const { x = 0, y = 0, ticks: left = 0 } = agent.knockback ?? {};
    agent.knockback = { x: (offset.x + x * left) / ticks, y: (offset.y + y * left) / ticks, ticks };
    agent.crossing = undefined;
    this.navigator.refreshMode(agent);
  }

  chooseSteps(): void {
    const { bodies, inSlot } = this.roster;
    const { mode, end, x, y, stepX, stepY } = bodies;
    for (let slot = mode.indexOf(DRIVEN); slot >= 0 && slot < end; slot = mode.indexOf(DRIVEN, slot + 1)) {
      const agent = inSlot[slot];
      const to =
        agent.crossing || agent.profile.grid.blocked[bodies.cell[slot]] ? undefined : this.driveFrom(agent);
      stepX[slot] = to ? to.x - x[slot] : 0;
      stepY[slot] = to ? to.y - y[slot] : 0;
      this.driven.set(agent, bodies.cell[slot]);
    }
  }

  /** Ends the knock-backs that are over, and has steered units take the links that they walked onto. */
  review(facts: Facts): void {
    if (this.driven.size === 0) return;
    for (const id of facts.stopped) {
      const { knockback } = this.roster.get(id);
      if (knockback) knockback.ticks = 1;
    }
    for (const [agent, cell] of this.driven) {
      if (agent.knockback) this.countDown(agent, agent.knockback, facts);
      else if (agent.steering && cell !== this.roster.cellOf(agent)) this.crossings.enterAny(agent);
    }
    this.driven.clear();
  }

  private driveFrom(agent: Agent): Point | undefined {
    const { profile, radius, slot, knockback, steering } = agent;
    const { headingX, headingY, stride } = this.roster.bodies;
    const body = {
      ...this.roster.positionOf(agent),
      radius,
      headingX: headingX[slot],
      headingY: headingY[slot],
    };
    if (knockback) slide(profile, radius, body, knockback.x, knockback.y);
    else if (steering && !steering.waits) {
      const { inset, grid } = profile;
      const stepsAt = profile.stepsAt.bind(profile);
      const ground = { inset, stepsAt, directions: grid.directions, tileLocked: false };
      for (let left = stride[slot], piece = left; left > 0; left -= piece) {
        if (grid.allLinks.length > 0) piece = Math.min(left, LINK_LOOK);
        steerStep(ground, body, steering, piece);
        const cell = profile.cellAt(body.x, body.y);
        if (cell !== this.roster.cellOf(agent) && openLinkFrom(profile, cell)) break;
      }
      headingX[slot] = body.headingX;
      headingY[slot] = body.headingY;
    }
    return body;
  }

  countDown(agent: Agent, knockback: { ticks: number }, facts: Facts): void {
    if (--knockback.ticks > 0) return;
    const { vx, vy } = this.roster.bodies;
    agent.knockback = undefined;
    vx[agent.slot] = vy[agent.slot] = 0;
    this.roster.moves.add(agent.slot);
    this.navigator.refreshMode(agent);
    this.progress.beginJourney(agent);
    if (agent.path && !this.navigator.resume(agent, agent.path)) facts.lost.push(agent.id);
  }
}
