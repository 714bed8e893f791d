// A monster wanders until it sees a hero, chases it, flees when badly hurt, and goes home to heal.
import type { Point, World } from "gridmarch";
import { CREATURES, type Creature, type Mood } from "./creatures.js";

const SIGHT = 4;
/** How long it keeps after a hero that it cannot see, even down the stairs. */
const CHASE_TICKS = 40;

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export class Monster {
  readonly home: Point;
  private giveUpAt = 0;

  constructor(
    private readonly world: World,
    private readonly id: number,
  ) {
    this.home = world.unit(id).data.home;
  }

  think(): void {
    const { world, id } = this;
    const unit = world.unit(id);
    const { kind, health, mood = "wander" } = unit.data as Creature;
    const isIdle = unit.activity === "idle";
    const hero = world
      .unitsWithin(unit, SIGHT, { enemiesOf: id })
      .find((enemy) => world.sightClear(unit, world.unit(enemy)));

    if (mood === "wander") {
      if (hero !== undefined) this.chase(hero);
      else if (isIdle && Math.random() < 0.2) this.wander();
    } else if (mood === "chase") {
      if (hero !== undefined && health <= CREATURES[kind].health / 2) this.flee(world.unit(hero));
      else if (hero !== undefined) this.giveUpAt = world.tick + CHASE_TICKS;
      else if (world.tick > this.giveUpAt) this.goHome();
    } else if (isIdle && mood === "flee") {
      this.goHome();
    } else if (isIdle) {
      world.setUnit(id, { data: { health: CREATURES[kind].health } });
      this.feel("wander");
    }
  }

  private wander(): void {
    const { x, y } = this.home;
    this.world.move([this.id], { x: x + 4 * Math.random() - 2, y: y + 4 * Math.random() - 2 });
  }

  private chase(hero: number): void {
    this.feel("chase");
    this.giveUpAt = this.world.tick + CHASE_TICKS;
    this.world.follow([this.id], hero, { range: 1, lineOfSight: true });
  }

  private async flee(danger: Point): Promise<void> {
    const { world, id } = this;
    this.feel("flee");
    const cells = await world.reachable(id, 7);
    const [safest] = cells.sort((a, b) => distance(b, danger) - distance(a, danger));
    if (safest) world.move([id], { x: safest.x + 0.5, y: safest.y + 0.5 });
  }

  private goHome(): void {
    this.feel("home");
    this.world.move([this.id], this.home, { range: 1 });
  }

  private feel(mood: Mood): void {
    this.world.setUnit(this.id, { data: { mood } });
  }
}
