// Fighters turn on the nearest enemy that no wall shields, or else on an enemy building, unless they were told just to move.
import type { MoveOptions, Point, Rect, UnitSnapshot, World } from "gridmarch";
import { distance, distanceToSite, nearestPoint, SIGHT, TROOPS, type Troop } from "./rules.js";
import type { Town } from "./town.js";

const TICKS_A_BLOW = 15;

export class Army {
  /** Where an attack-move goes on to once the fight is over. */
  private readonly goals = new Map<number, Point>();
  private readonly targets = new Map<number, string>();

  constructor(
    private readonly world: World,
    private readonly town: Town,
  ) {}

  attackMove(ids: number[], goal: Point, formation: MoveOptions["formation"]): void {
    this.forget(ids);
    for (const id of ids) this.goals.set(id, goal);
    this.world.move(ids, goal, { formation });
  }

  forget(ids: number[]): void {
    for (const id of ids) {
      this.goals.delete(id);
      this.targets.delete(id);
    }
  }

  /** Called every tick; each fighter takes its turn in one out of several. */
  fight(): void {
    const { world } = this;
    for (const id of world.unitIds()) {
      if ((world.tick + id) % TICKS_A_BLOW !== 0 || !world.has(id)) continue;
      const unit = world.unit(id);
      if (unit.data.kind === "worker" || (unit.activity === "move" && !this.goals.has(id))) continue;
      if (!this.fightUnit(unit) && !this.fightBuilding(unit)) this.marchOn(id);
    }
  }

  private fightUnit(unit: UnitSnapshot): boolean {
    const { world } = this;
    const { range, damage } = TROOPS[(unit.data as Troop).kind];
    const enemy = world
      .unitsWithin(unit, SIGHT, { enemiesOf: unit.id })
      .map((id) => world.unit(id))
      .find((near) => this.hasClearShot(unit, near));
    if (!enemy) return false;
    if (this.turnOn(unit, `unit ${enemy.id}`))
      world.follow([unit.id], enemy.id, { range, lineOfSight: true });
    if (!this.strikes(unit, enemy)) return true;
    if (enemy.data.health > damage) {
      world.setUnit(enemy.id, { data: { health: enemy.data.health - damage } });
    } else {
      world.despawn(enemy.id);
      this.forget([enemy.id]);
    }
    return true;
  }

  private fightBuilding(unit: UnitSnapshot): boolean {
    const { world } = this;
    const { range, damage } = TROOPS[(unit.data as Troop).kind];
    const away = (site: Rect): number => distanceToSite(unit, site);
    const site = world
      .structures()
      .filter((near) => near.team && near.team !== unit.team && away(near) < SIGHT)
      .sort((a, b) => away(a) - away(b))
      .find((near) => this.hasClearShot(unit, nearestPoint(unit, near)));
    if (!site) return false;
    if (this.turnOn(unit, `building ${site.id}`))
      world.approach([unit.id], site, { range: range - unit.radius });
    if (this.strikes(unit, nearestPoint(unit, site))) this.town.damage(site.id, damage);
    return true;
  }

  /** A wall at the very end of the line is the building that is aimed at. */
  private hasClearShot(from: Point, to: Point): boolean {
    const wall = this.world.cast(from, to, { units: false });
    return !wall || distance(wall.point, to) < 0.01;
  }

  private marchOn(id: number): void {
    if (!this.targets.delete(id)) return;
    const goal = this.goals.get(id);
    if (goal) this.world.move([id], goal, { range: 2 });
    else this.world.stop([id]);
  }

  /** Whether the target is new to the unit, which then needs an order. */
  private turnOn({ id }: UnitSnapshot, target: string): boolean {
    const isNew = this.targets.get(id) !== target;
    this.targets.set(id, target);
    return isNew;
  }

  private strikes(unit: UnitSnapshot, { x, y }: Point): boolean {
    const isInRange = distance(unit, { x, y }) <= TROOPS[(unit.data as Troop).kind].range + 0.2;
    if (isInRange) this.world.setUnit(unit.id, { data: { blow: { x, y, tick: this.world.tick } } });
    return isInRange;
  }
}
