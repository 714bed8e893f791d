import type { Alliances } from "./base/alliances.js";
import type { Clock } from "./base/clock.js";
import type { Roster } from "./bodies/roster.js";
import { Sight } from "./bodies/sight.js";
import { Verdicts } from "./bodies/verdicts.js";
import { Pursuits } from "./orders/follow/pursuits.js";
import type { Order, Unit } from "./orders/records.js";
import { TeamAccounts } from "./routing/detour-budget.js";
import { Sightings } from "./routing/sightings.js";
import type { LineOfSight } from "./terrain/line-of-sight.js";
import type { Visibility } from "./types.js";

/** What each side sees and remembers. Only a world in which units may be hidden has it. */
export class Knowledge {
  readonly verdicts: Verdicts;
  readonly sight: Sight;
  readonly sightings: Sightings;
  readonly pursuits: Pursuits;
  readonly accounts: TeamAccounts;

  constructor(
    clock: Clock,
    roster: Roster<Unit>,
    lineOfSight: LineOfSight,
    alliances: Alliances,
    rules: Visibility,
  ) {
    this.verdicts = new Verdicts(clock);
    this.sight = new Sight(roster, lineOfSight, alliances, rules, this.verdicts);
    this.sightings = new Sightings(clock, roster, this.sight);
    this.pursuits = new Pursuits(roster, this.sight);
    this.accounts = new TeamAccounts();
  }

  tidy(pendingOrders: Order[]): void {
    this.verdicts.dropOldQuestions();
    this.sightings.forgetOld();
    this.pursuits.dropIdle(pendingOrders);
  }
}
