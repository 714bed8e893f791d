// Buildings, and the workers who raise them and bring in gold.
import type { OrderOutcome, Point, Rect, World } from "gridmarch";
import { BUILDINGS, type BuildingKind, type Team } from "./rules.js";
import { Building, type SkirmishState } from "./state.js";

const LOAD = 5;

/** What a worker does when its order ends at the site, or short of it. */
interface Errand {
  order: number;
  next: () => void;
  fail?: () => void;
}

export class Town {
  private readonly errands = new Map<number, Errand>();
  private readonly hall: Rect;
  private readonly mine: Rect;

  constructor(
    private readonly world: World,
    private readonly state: SkirmishState,
  ) {
    this.hall = siteOf("hall", { x: 2, y: 9 });
    this.mine = siteOf("mine", { x: 3, y: 3 });
    this.place("hall", this.hall, "blue");
    this.place("mine", this.mine);
    this.place("hall", { x: 35, y: 9 }, "red");
    this.place("barracks", { x: 32, y: 5 }, "red");
    this.place("gate", { x: 28, y: 10 }, "red");
  }

  gather(worker: number): void {
    const { world, state } = this;
    this.visit(worker, this.mine, () => {
      world.setUnit(worker, { data: { laden: true } });
      this.visit(worker, this.hall, () => {
        world.setUnit(worker, { data: { laden: false } });
        state.gold += LOAD;
        this.gather(worker);
      });
    });
  }

  build(worker: number, kind: BuildingKind, corner: Point, refuse: (reason: string) => void): void {
    const { gold } = BUILDINGS[kind];
    const finish = (reason?: string): void => {
      if (reason) refuse(reason);
      else this.state.gold -= gold;
      this.gather(worker);
    };
    const raise = (): string | undefined =>
      this.state.gold < gold
        ? "there is not enough gold"
        : this.place(kind, corner, "blue", [this.hall, this.mine]);
    this.visit(
      worker,
      siteOf(kind, corner),
      () => finish(raise()),
      () => finish("there is no way there"),
    );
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

  /** Any other order ends a worker's errand, whose outcome is then `superseded`. */
  onOutcome({ unit, order, outcome }: OrderOutcome): void {
    const errand = this.errands.get(unit);
    if (errand?.order !== order) return;
    this.errands.delete(unit);
    if (outcome === "superseded" || !this.world.has(unit)) return;
    if (outcome === "arrived") errand.next();
    else errand.fail?.();
  }

  private visit(worker: number, site: Rect, next: () => void, fail?: () => void): void {
    this.errands.set(worker, { order: this.world.approach([worker], site), next, fail });
  }

  /** Gives the reason if it cannot. */
  private place(
    kind: BuildingKind,
    corner: Point,
    team?: Team,
    keepConnected: Point[] = [],
  ): string | undefined {
    const { id, reason } = this.world.place(siteOf(kind, corner), {
      team,
      gate: kind === "gate",
      keepConnected,
    });
    if (id !== undefined)
      this.state.buildings.set(`${id}`, new Building({ kind, health: BUILDINGS[kind].health }));
    return reason;
  }
}

function siteOf(kind: BuildingKind, { x, y }: Point): Rect {
  const { width, height } = BUILDINGS[kind];
  return { x, y, width, height };
}
