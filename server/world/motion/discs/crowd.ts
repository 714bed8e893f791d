// The solver for discs turns the steps that units would take alone into the ones that they take together. Walkers
// turn aside for those ahead, constraints part those that would still overlap, and walls and enemies have the last
// word. It knows bodies and nothing of orders, and cannot find a way round anything: that is for detours.
import type { Clock } from "../../base/clock.js";
import type { Facts } from "../../bodies/facts.js";
import { REARRANGE_FROM, type Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import { Anticipation } from "./anticipation.js";
import { BroadPhase } from "./broad-phase.js";
import { Constraints } from "./constraints.js";
import { Contacts } from "./contacts.js";
import { Integration } from "./integration.js";

/** Units drift out of their order in memory; restoring it costs about half a tick. */
const REARRANGE_TICKS = 50;

export class Crowd {
  private readonly broadPhase: BroadPhase;
  private readonly anticipation: Anticipation;
  private readonly constraints: Constraints;
  private readonly contacts: Contacts;
  private readonly integration: Integration;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
    width: number,
    height: number,
  ) {
    this.broadPhase = new BroadPhase(roster, width, height);
    this.anticipation = new Anticipation(clock, roster);
    this.constraints = new Constraints(roster);
    this.contacts = new Contacts(clock, roster, this.constraints);
    this.integration = new Integration(clock, roster, this.contacts, this.constraints);
  }

  move(facts: Facts): void {
    if (!this.broadPhase.chooseUnits()) return;
    this.anticipation.bendSteps();
    this.integration.holdStepsToWalls();
    this.broadPhase.findPairs();
    this.contacts.gather(this.broadPhase, facts);
    this.constraints.solve();
    this.integration.moveAll(facts);
    this.integration.reviewWalkers(facts);
    if (this.clock.tick % REARRANGE_TICKS !== 1 || this.roster.bodies.end < REARRANGE_FROM) return;
    const order = this.broadPhase.mapOrder();
    if (order) this.roster.rearrange(order);
  }
}
