// The way that a unit looks, where that is not the way that it walks. Movement never reads it. A unit turns to what
// `face` has given it, and without that turns back to its way; one that is going nowhere stays as it looks.
import type { Point } from "../../../shared/space.js";
import { rotate } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Agent } from "./agent.js";

const hasWay = ({ path, step, steering }: Agent): boolean =>
  Boolean(path || step || steering?.x || steering?.y);

export class Facings {
  /** The ids of the units that have yet to turn. */
  state = { turning: new Set<number>() };

  constructor(private readonly roster: Roster<Agent>) {}

  /** A unit vector. */
  of({ slot }: Agent): Point {
    const { bodies } = this.roster;
    if (bodies.looksAside(slot)) return { x: bodies.facingX[slot], y: bodies.facingY[slot] };
    return { x: bodies.headingX[slot], y: bodies.headingY[slot] };
  }

  /** Turns a unit at once. Must also follow a change to its `faces`. */
  set(agent: Agent, facing: Point): void {
    if (agent.faces || hasWay(agent)) {
      this.show(agent, facing);
      this.state.turning.add(agent.id);
      return;
    }
    this.roster.bodies.headingX[agent.slot] = facing.x;
    this.roster.bodies.headingY[agent.slot] = facing.y;
    this.show(agent, { x: 0, y: 0 });
    this.state.turning.delete(agent.id);
  }

  update(): void {
    for (const id of this.state.turning) {
      const agent = this.roster.byId.get(id);
      if (!agent || (!agent.paused && this.turn(agent))) this.state.turning.delete(id);
    }
  }

  /** Returns whether it has finished. */
  private turn(agent: Agent): boolean {
    const { headingX, headingY, turnCos, turnSin } = this.roster.bodies;
    const { slot, faces } = agent;
    const facing = this.of(agent);
    const wanted = faces ?? (hasWay(agent) ? { x: headingX[slot], y: headingY[slot] } : facing);
    if (facing.x * wanted.x + facing.y * wanted.y < turnCos[slot]) {
      const side = facing.x * wanted.y - facing.y * wanted.x < 0 ? -1 : 1;
      this.show(agent, rotate(facing, { x: turnCos[slot], y: side * turnSin[slot] }));
      return false;
    }
    if (!faces) [headingX[slot], headingY[slot]] = [wanted.x, wanted.y];
    this.show(agent, faces ?? { x: 0, y: 0 });
    return true;
  }

  private show({ slot }: Agent, { x, y }: Point): void {
    this.roster.bodies.facingX[slot] = x;
    this.roster.bodies.facingY[slot] = y;
    this.roster.moves.add(slot);
  }
}
