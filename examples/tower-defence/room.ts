// Waves of creeps cross the field. Players build towers, which block and shoot, but may never seal the way.

import { definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Grid, type Point, type Rect } from "gridmarch";
import { NavigationPlugin, NavState } from "gridmarch/colyseus";

const GATE = { x: 0.5, y: 1.5 };
const BASE = { x: 19.5, y: 1.5 };
const TOWER_RANGE = 2.5;
const TOWER_DAMAGE = 5;
const CREEP_HEALTH_PER_WAVE = 40;

const State = schema({ nav: t.ref(NavState), wave: t.uint16(), kills: t.uint16(), lives: t.int16() });

export class TowerDefenceRoom extends Room {
  override state = new State({ wave: 0, kills: 0, lives: 20 });
  override plugins = definePlugins({
    nav: new NavigationPlugin({
      map: new Grid(20, 7),
      canEdit: (_client, edit): true | string =>
        edit.blocked ? this.buildTower(edit) : "Towers are for good.",
    }),
  });
  private readonly towers: Point[] = [];
  private readonly creepHealth = new Map<number, number>();

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    this.onMessage("next-wave", () => this.sendWave());
    this.setFixedTimestep(() => {
      for (const { unit, outcome } of nav.step()) {
        if (!this.creepHealth.has(unit)) continue;
        if (outcome === "arrived") this.state.lives--;
        this.removeCreep(unit);
      }
      for (const tower of this.towers) this.shoot(tower);
    }, 20);
  }

  private buildTower(site: Rect): true | string {
    const { world } = this.plugins.nav;
    if (site.width * site.height > 1 || world.grid.isBlocked(site.x, site.y))
      return "A tower needs one free cell.";
    const creeps = world.unitIds().map((id) => world.unit(id));
    if (!world.tryPlace(site, { keepConnected: [GATE, BASE, ...creeps] })) return "That would block the way.";
    this.towers.push({ x: site.x + 0.5, y: site.y + 0.5 });
    return true;
  }

  private sendWave(): void {
    if (this.creepHealth.size > 0 || this.state.lives <= 0) return;
    const { world } = this.plugins.nav;
    const wave = ++this.state.wave;
    for (let count = 0; count < 3 * wave; count++) {
      this.creepHealth.set(world.spawn({ ...GATE, radius: 0.3, speed: 8 }), CREEP_HEALTH_PER_WAVE * wave);
    }
    // One order is enough: creeps find a new way by themselves when a tower goes up.
    world.move([...this.creepHealth.keys()], BASE, { range: 1 });
  }

  private shoot(tower: Point): void {
    const [creep] = this.plugins.nav.world.unitsWithin(tower, TOWER_RANGE);
    if (creep === undefined) return;
    const health = (this.creepHealth.get(creep) ?? 0) - TOWER_DAMAGE;
    this.creepHealth.set(creep, health);
    if (health > 0) return;
    this.state.kills++;
    this.removeCreep(creep);
  }

  private removeCreep(id: number): void {
    this.creepHealth.delete(id);
    this.plugins.nav.world.despawn(id);
  }
}
