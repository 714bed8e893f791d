import type { Point } from "../../../../shared/space.js";
import { steerStep } from "../../../../shared/steer.js";
import { slide } from "../../../../shared/walls.js";
import { lengthOf } from "../../base/geometry.js";
import { DRIVEN } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Agent, Knockback } from "../../routing/agent.js";
import { openLinkFrom } from "../../routing/crossings.js";
import type { MotionParts } from "../motion.js";

/** A driven unit looks for a link after each such length, or a fast one would stride over it. */
const LINK_LOOK = 0.9;
const ROUNDING = 1e-6;

/** The steps of discs that do not choose their own: those that are steered or pushed. */
export class Driving {
  /** The units driven in this tick, with the cells that they began it in. */
  private readonly driven = new Map<Agent, number>();

  constructor(private readonly parts: MotionParts) {}

  chooseSteps(): void {
    const { bodies, inSlot } = this.parts.roster;
    const { mode, end, x, y, stepX, stepY } = bodies;
    for (let slot = mode.indexOf(DRIVEN); slot >= 0 && slot < end; slot = mode.indexOf(DRIVEN, slot + 1)) {
      const agent = inSlot[slot];
      const to = this.destinationOf(agent);
      stepX[slot] = to.x - x[slot];
      stepY[slot] = to.y - y[slot];
      this.driven.set(agent, bodies.cell[slot]);
    }
  }

  /** Counts pushes down, and has units take the links that they were driven into. */
  review(facts: Facts): void {
    if (this.driven.size === 0) return;
    const { roster, pushes, crossings } = this.parts;
    for (const [unit, other] of facts.stopped) pushes.stopAtUnit(roster.get(unit), other);
    for (const [agent, former] of this.driven) {
      const { profile, knockback, steering } = agent;
      const cell = roster.cellOf(agent);
      if (knockback)
        pushes.countDown(agent, agent.landing ? undefined : openLinkFrom(profile, cell, knockback));
      const open =
        !knockback && !agent.crossing && steering && openLinkFrom(profile, cell, steering, cell !== former);
      if (open) crossings.take(agent, open, facts);
    }
    this.driven.clear();
  }

  private destinationOf(agent: Agent): Point {
    const { profile, radius, slot, knockback, steering } = agent;
    const { headingX, headingY, stride, cell } = this.parts.roster.bodies;
    const position = this.parts.roster.positionOf(agent);
    if (agent.landing) return this.parts.pushes.nextInLeap(agent);
    if (agent.crossing || profile.grid.blocked[cell[slot]]) return position;
    if (knockback) {
      const length = lengthOf(knockback.x, knockback.y);
      this.drive(agent, position, knockback, length, (piece) =>
        this.shove(agent, position, knockback, piece / length),
      );
      return position;
    }
    if (!steering || steering.waits) return position;
    const { inset, grid } = profile;
    const ground = {
      inset,
      stepsAt: profile.stepsAt.bind(profile),
      directions: grid.directions,
      tileLocked: false,
    };
    const body = { ...position, radius, headingX: headingX[slot], headingY: headingY[slot] };
    this.drive(agent, body, steering, stride[slot], (piece) => steerStep(ground, body, steering, piece));
    headingX[slot] = body.headingX;
    headingY[slot] = body.headingY;
    return body;
  }

  /** Has `advance` move a point by a length, piece by piece, as far as the first link that the unit would take. */
  private drive(
    agent: Agent,
    point: Point,
    direction: Point,
    length: number,
    advance: (piece: number) => void,
  ): void {
    const { profile, knockback } = agent;
    for (let left = length, piece = left; left > 0; left -= piece) {
      if (profile.grid.allLinks.length > 0) piece = Math.min(left, LINK_LOOK);
      const former = profile.cellAt(point.x, point.y);
      if (openLinkFrom(profile, former, direction, !knockback && former !== this.parts.roster.cellOf(agent)))
        return;
      advance(piece);
    }
  }

  private shove(agent: Agent, point: Point, knockback: Knockback, share: number): void {
    const step = { x: knockback.x * share, y: knockback.y * share };
    const wanted = { x: point.x + step.x, y: point.y + step.y };
    slide(agent.profile, agent.radius, point, step.x, step.y);
    const lost = { x: wanted.x - point.x, y: wanted.y - point.y };
    const along = (lost.x * step.x + lost.y * step.y) / lengthOf(step.x, step.y);
    // A wall that it meets at 45° or less only turns it.
    if (along > Math.SQRT1_2 * lengthOf(lost.x, lost.y) + ROUNDING)
      this.parts.pushes.meetWall(agent, point, lost);
  }
}
