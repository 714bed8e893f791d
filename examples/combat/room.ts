// A room with its own state, message, loop and combat rule. Gridmarch adds only the movement.

import { type Client, definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Grid } from "gridmarch";
import { NavigationPlugin, NavState } from "gridmarch/colyseus";

const FULL_HEALTH = 20;
const REACH = 1.5;
const CAMPS = [
  { x: 3.5, y: 2.5 },
  { x: 20.5, y: 2.5 },
];

// A wall down the middle, open at the bottom.
const map = Grid.from(24, 9, (x, y) => x === 12 && y < 6);

const State = schema({ nav: t.ref(NavState), health: t.map("uint8") });

export class CombatRoom extends Room {
  override maxClients = CAMPS.length;
  override state = new State();
  override plugins = definePlugins({ nav: new NavigationPlugin({ map, whenOwnerLeaves: "stop" }) });

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    this.onMessage("attack", (client, target) => {
      if (!nav.world.has(target)) return;
      nav.world.follow(nav.world.unitIds(client.sessionId), target, { range: REACH - 0.3 });
    });
    this.setFixedTimestep(() => {
      nav.step();
      this.fight();
    }, 20);
  }

  override onJoin(client: Client): void {
    const camp = CAMPS[this.clients.some(({ userData }) => userData === CAMPS[0]) ? 1 : 0];
    client.userData = camp;
    for (let soldier = 0; soldier < 3; soldier++) {
      const id = this.plugins.nav.world.spawn({ ...camp, owner: client.sessionId });
      this.state.health.set(`${id}`, FULL_HEALTH);
    }
  }

  /** Each soldier strikes one enemy within reach, once a tick. */
  private fight(): void {
    const { world } = this.plugins.nav;
    for (const id of world.unitIds()) {
      if (!world.has(id)) continue;
      const soldier = world.unit(id);
      const enemy = world
        .unitsWithin(soldier, REACH)
        .find((near) => world.unit(near).owner !== soldier.owner);
      if (enemy !== undefined) this.wound(enemy);
    }
  }

  private wound(id: number): void {
    const health = (this.state.health.get(`${id}`) ?? 0) - 1;
    if (health > 0) {
      this.state.health.set(`${id}`, health);
    } else {
      this.state.health.delete(`${id}`);
      this.plugins.nav.world.despawn(id);
    }
  }
}
