// Heroes and monsters strike whatever enemy is within reach. Walking is the library's; moods are in monster.ts.
import type { Point, Spawn, World } from "gridmarch";
import { CREATURES, type Creature, type Kind } from "./creatures.js";
import { Monster } from "./monster.js";

const REACH = 1.3;
const KNOCK_BACK = 0.3;
const RESPAWN_TICKS = 400;
/** Past this many, the hero that has been away longest is forgotten. */
const MAX_ABSENT = 10_000;

/** What is not in the world, and so must be saved beside it. */
export interface Offstage {
  absent: (Point & { owner: string; health: number })[];
  slain: { kind: Kind; home: Point; backAt: number }[];
}

export class Realm {
  readonly offstage: Offstage;
  private readonly monsters = new Map<number, Monster>();
  private readonly start: Point;

  /** Without `saved` the world is new, and gets its monsters from the level's spawn points. */
  constructor(
    private readonly world: World,
    spawns: readonly Spawn[],
    saved?: Offstage,
  ) {
    this.offstage = saved ?? { absent: [], slain: [] };
    this.start = spawns.find(({ name }) => name === "hero") as Point;
    for (const id of world.unitIds("monsters")) this.monsters.set(id, new Monster(world, id));
    if (saved) return;
    for (const { name, x, y } of spawns) if (name !== "hero") this.addMonster(name as Kind, { x, y });
  }

  /** After a reload or a restart the hero is still in the world. After a longer absence it comes back where it left. */
  enter(owner: string): void {
    if (this.world.unitIds(owner).length > 0) return;
    const { absent } = this.offstage;
    const { health, speed } = CREATURES.hero;
    const hero = absent.find((each) => each.owner === owner) ?? { ...this.start, health };
    const data: Creature = { kind: "hero", health: hero.health };
    this.world.spawn({ x: hero.x, y: hero.y, owner, team: "heroes", speed, data });
    this.offstage.absent = absent.filter((each) => each !== hero);
  }

  leave(owner: string): void {
    const { world, offstage } = this;
    for (const id of world.unitIds(owner)) {
      const { x, y, data } = world.unit(id);
      offstage.absent = [...offstage.absent, { owner, x, y, health: data.health }].slice(-MAX_ABSENT);
      world.despawn(id);
    }
  }

  /** Called after each tick. Times are counted in ticks, which a save keeps, and not by timers, which it does not. */
  play(): void {
    const { world } = this;
    const { slain } = this.offstage;
    if (world.tick % 5 === 0) for (const monster of this.monsters.values()) monster.think();
    if (world.tick % 10 === 0) for (const id of world.unitIds()) this.strike(id);
    if (world.tick % 40 === 0) this.healHeroes();
    if (slain[0]?.backAt <= world.tick) {
      this.addMonster(slain[0].kind, slain[0].home);
      slain.shift();
    }
  }

  private addMonster(kind: Kind, home: Point): void {
    const { health, speed } = CREATURES[kind];
    const data: Creature = { kind, health, home };
    const id = this.world.spawn({ ...home, owner: "monsters", team: "monsters", speed, data });
    this.monsters.set(id, new Monster(this.world, id));
  }

  private strike(id: number): void {
    const { world } = this;
    if (!world.has(id)) return;
    const unit = world.unit(id);
    const enemy = world
      .unitsWithin(unit, REACH, { enemiesOf: id })
      .find((near) => world.sightClear(unit, world.unit(near)));
    if (enemy === undefined) return;
    const { x, y } = world.unit(enemy);
    if (this.monsters.has(enemy))
      world.push(enemy, { x: (x - unit.x) * KNOCK_BACK, y: (y - unit.y) * KNOCK_BACK });
    this.wound(enemy, CREATURES[(unit.data as Creature).kind].damage);
  }

  private healHeroes(): void {
    const { world } = this;
    for (const id of world.unitIds()) {
      const { kind, health } = world.unit(id).data as Creature;
      if (kind === "hero" && health < CREATURES.hero.health)
        world.setUnit(id, { data: { health: health + 1 } });
    }
  }

  private wound(id: number, damage: number): void {
    const { world } = this;
    const { kind, health, home } = world.unit(id).data as Creature;
    if (health > damage) {
      world.setUnit(id, { data: { health: health - damage } });
    } else if (home) {
      world.despawn(id);
      this.monsters.delete(id);
      this.offstage.slain.push({ kind, home, backAt: world.tick + RESPAWN_TICKS });
    } else {
      world.stop([id]);
      world.teleport(id, this.start);
      world.setUnit(id, { data: { health: CREATURES.hero.health } });
    }
  }
}
