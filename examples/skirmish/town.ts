// Buildings, and the workers who raise them and bring in gold.
import type { OrderOutcome, Point, Rect, World } from "gridmarch";
import { BASES, BUILDINGS, type BuildingKind, siteOf, TEAMS, type Team } from "./rules.js";
import { Building, Plan, type SkirmishState } from "./state.js";

const LOAD = 5;
/** No barracks may part these. A gate may, since its own side walks through it and the other can break it. */
const LANDMARKS = Object.values(BASES).flatMap(({ hall, mine, exit }) => [hall, mine, exit]);

/** What a worker does when its walk to a site ends, there or short of it. */
type Errand = (outcome: OrderOutcome["outcome"]) => void;

export class Town {
  /** By the number of the order. */
  private readonly errands = new Map<number, Errand>();

  constructor(
    private readonly world: World,
    private readonly state: SkirmishState,
    private readonly tell: (team: Team, news: string) => void,
  ) {
    for (const team of TEAMS) {
      this.place("hall", BASES[team].hall, team);
      this.place("mine", BASES[team].mine);
    }
  }

  gather(team: Team, worker: number): void {
    const { hall, mine } = BASES[team];
    this.visit(worker, mine, (outcome) => {
      if (outcome !== "arrived") return;
      this.world.setUnit(worker, { data: { laden: true } });
      this.visit(worker, hall, (outcome) => {
        if (outcome !== "arrived") return;
        this.world.setUnit(worker, { data: { laden: false } });
        this.state[team].gold += LOAD;
        this.gather(team, worker);
      });
    });
  }

  /** Takes the gold at once, and sends the least busy of the workers. If nothing is built, the gold comes back. */
  build(team: Team, workers: number[], kind: BuildingKind, { x, y }: Point): void {
    const side = this.state[team];
    const { gold } = BUILDINGS[kind];
    const key = `${x},${y}`;
    const jobsOf = (id: number): number =>
      [...side.plans.values()].filter((plan) => plan.worker === id).length;
    const [worker] = [...workers].sort((a, b) => jobsOf(a) - jobsOf(b));
    const refuse = (reason: string): void => this.tell(team, `No ${kind}: ${reason}.`);
    const finish: Errand = (outcome) => {
      side.plans.delete(key);
      const isCalledOff = outcome === "superseded" || outcome === "cancelled";
      const mishap = isCalledOff ? "its worker was called away or killed" : "there is no way there";
      const reason = outcome === "arrived" ? this.place(kind, { x, y }, team) : mishap;
      if (reason) {
        side.gold += gold;
        refuse(`${reason}. You have your ${gold} gold back`);
      }
      if (!isCalledOff && jobsOf(worker) === 0) this.gather(team, worker);
    };

    if (worker === undefined) refuse("you have no worker left");
    else if (side.gold < gold) refuse(`it costs ${gold} gold, and you had ${side.gold}`);
    else if (side.plans.has(key)) refuse("a building is planned there already");
    else {
      this.visit(worker, siteOf(kind, { x, y }), finish, jobsOf(worker) > 0);
      side.plans.set(key, new Plan({ kind, x, y, worker }));
      side.gold -= gold;
    }
  }

  damage(structure: number, points: number): void {
    const building = this.state.buildings.get(`${structure}`);
    if (!building) return;
    building.health -= points;
    if (building.health > 0) return;
    this.state.buildings.delete(`${structure}`);
    this.world.demolish(structure);
  }

  sitesOf(kind: BuildingKind, team: Team): Rect[] {
    const isWanted = (id: number): boolean => this.state.buildings.get(`${id}`)?.kind === kind;
    return this.world.structures().filter((site) => site.team === team && isWanted(site.id));
  }

  /** Each order has exactly one outcome, even if another order replaces it or its worker dies. */
  onOutcome({ order, outcome }: OrderOutcome): void {
    this.errands.get(order)?.(outcome);
    this.errands.delete(order);
  }

  private visit(worker: number, site: Rect, errand: Errand, queue = false): void {
    this.errands.set(this.world.approach([worker], site, { queue }), errand);
  }

  /** Gives the reason if it cannot. */
  private place(kind: BuildingKind, corner: Point, team?: Team): string | undefined {
    const { id, reason } = this.world.place(siteOf(kind, corner), {
      team,
      gate: kind === "gate",
      keepConnected: kind === "barracks" ? LANDMARKS : [],
    });
    if (id !== undefined)
      this.state.buildings.set(`${id}`, new Building({ kind, health: BUILDINGS[kind].health }));
    return reason;
  }
}
