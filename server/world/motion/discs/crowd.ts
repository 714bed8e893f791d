// The crowd turns the steps that units would take alone into the ones that they take together. It knows bodies
// and nothing of orders: desired steps come in, and positions and facts go out. It looks only a step or two
// ahead, so it cannot find a way round anything, and friends that must pass in a tight place overlap meanwhile.
import type { Clock } from "../../base/clock.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import { type Body, REARRANGE_FROM, type Roster } from "../../bodies/roster.js";
import { Avoidance } from "./avoidance.js";
import { BroadPhase } from "./broad-phase.js";
import { Integration } from "./integration.js";
import { Yielding } from "./yielding.js";

/** Units drift out of their order in memory; restoring it costs about half a tick. */
const REARRANGE_TICKS = 50;

export class Crowd {
  private readonly broadPhase: BroadPhase;
  private readonly avoidance: Avoidance;
  private readonly yielding: Yielding;
  private readonly integration: Integration;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    width: number,
    height: number,
  ) {
    this.broadPhase = new BroadPhase(roster, width, height);
    this.avoidance = new Avoidance(clock, roster, this.broadPhase);
    this.yielding = new Yielding(clock, roster, this.broadPhase);
    this.integration = new Integration(clock, roster, this.broadPhase);
  }

  move(facts: CrowdFacts): void {
    if (!this.broadPhase.update()) return;
    this.avoidance.bendSteps(facts);
    this.yielding.chooseSteps();
    this.integration.moveAll(facts);
    this.yielding.keepWokenAwake();
    if (this.clock.tick % REARRANGE_TICKS !== 1 || this.roster.bodies.end < REARRANGE_FROM) return;
    const order = this.broadPhase.mapOrder();
    if (order) this.roster.rearrange(order);
  }
}
