// Heroes and monsters strike whatever enemy is within reach. Walking is the library's; moods are in monster.ts.
import { fileURLToPath } from "node:url";
import { schema, t } from "@colyseus/schema";
import { type Client, definePlugins, Room } from "colyseus";
import type { Point } from "gridmarch";
import { NavigationPlugin, NavState } from "gridmarch/colyseus";
import { CREATURES, type Creature, type Kind } from "./creatures.js";
import { Monster } from "./monster.js";

const LEVEL = fileURLToPath(new URL("public/level.tmj", import.meta.url));
const REACH = 1.3;
const KNOCK_BACK = 0.3;
const HEALING_MS = 2000;
const RESPAWN_MS = 20_000;

const State = schema({ nav: t.ref(NavState) });

export class RpgRoom extends Room {
  override state = new State();
  override plugins = definePlugins({ nav: new NavigationPlugin({ map: LEVEL, transparent: ["water"] }) });
  private readonly monsters = new Map<number, Monster>();
  private start: Point = { x: 0, y: 0 };

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    for (const { name, x, y } of nav.spawns) {
      if (name === "hero") this.start = { x, y };
      else this.addMonster(name as Kind, { x, y });
    }
    this.setFixedTimestep(() => {
      nav.step();
      if (nav.world.tick % 5 === 0) for (const monster of this.monsters.values()) monster.think();
      if (nav.world.tick % 10 === 0) for (const id of nav.world.unitIds()) this.strike(id);
    }, 20);
    this.clock.setInterval(() => this.healHeroes(), HEALING_MS);
  }

  override onJoin(client: Client): void {
    this.spawn("hero", this.start, client.sessionId);
  }

  override onDrop(client: Client): void {
    this.allowReconnection(client, 30).catch(() => {});
  }

  private spawn(kind: Kind, place: Point, owner?: string): number {
    const { health, speed } = CREATURES[kind];
    const team = kind === "hero" ? "heroes" : "monsters";
    return this.plugins.nav.world.spawn({ ...place, owner, team, speed, data: { kind, health } });
  }

  private addMonster(kind: Kind, home: Point): void {
    const id = this.spawn(kind, home);
    this.monsters.set(id, new Monster(this.plugins.nav.world, id, home));
  }

  private strike(id: number): void {
    const { world } = this.plugins.nav;
    if (!world.has(id)) return;
    const unit = world.unit(id);
    const [enemy] = world.unitsWithin(unit, REACH, { enemiesOf: id });
    if (enemy === undefined) return;
    const { x, y } = world.unit(enemy);
    if (this.monsters.has(enemy))
      world.push(enemy, { x: (x - unit.x) * KNOCK_BACK, y: (y - unit.y) * KNOCK_BACK });
    this.wound(enemy, CREATURES[(unit.data as Creature).kind].damage);
  }

  private healHeroes(): void {
    const { world } = this.plugins.nav;
    for (const id of world.unitIds()) {
      const { kind, health } = world.unit(id).data as Creature;
      if (kind === "hero" && health < CREATURES.hero.health)
        world.setUnit(id, { data: { health: health + 1 } });
    }
  }

  private wound(id: number, damage: number): void {
    const { world } = this.plugins.nav;
    const { kind, health } = world.unit(id).data as Creature;
    const monster = this.monsters.get(id);
    if (health > damage) {
      world.setUnit(id, { data: { health: health - damage } });
    } else if (monster) {
      world.despawn(id);
      this.monsters.delete(id);
      this.clock.setTimeout(() => this.addMonster(kind, monster.home), RESPAWN_MS);
    } else {
      world.stop([id]);
      world.teleport(id, this.start);
      world.setUnit(id, { data: { health: CREATURES.hero.health } });
    }
  }
}
