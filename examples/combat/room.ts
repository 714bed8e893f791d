// Every hero is a team of its own, against the others and the horde. Walking, hiding and sync are the library's.
import { fileURLToPath } from "node:url";
import { type Client, definePlugins, Room } from "@colyseus/core";
import type { Point, UnitSnapshot } from "gridmarch";
import { NavigationPlugin } from "gridmarch/colyseus";
import { z } from "zod";
import { logIn, playerIdOf } from "../login.js";
import { hunt, raiseZombie } from "./horde.js";
import { type Beam, FULL_HEALTH, HORDE, SKILLS, type Skill } from "./rules.js";
import { Player, State } from "./state.js";

const BITE = { reach: 0.8, damage: 3 };
const POINTS = { zombie: 1, hero: 10 };
/** Wider than the arena, so that fog hides only what is in a bush or a camp. */
const SIGHT = 40;

const Aim = z.object({ x: z.number(), y: z.number(), at: z.number() });

export class ArenaRoom extends Room {
  static override onAuth = logIn;
  /** Generous, since a closed tab keeps its place through the grace, and its player may open another. */
  override maxClients = 32;
  override state = new State();
  override plugins = definePlugins({
    nav: new NavigationPlugin({
      map: fileURLToPath(new URL("arena.txt", import.meta.url)),
      mapOptions: {
        legend: {
          '"': { terrain: "bush" },
          c: { terrain: "camp" },
          C: { terrain: "camp", spawn: true },
          Z: { terrain: "grave", spawn: true },
        },
      },
      classes: { [HORDE]: { camp: "forbidden" } },
      sync: "stream",
      fog: true,
      opaque: ["bush", "camp"],
      historyMs: 600,
      ownerOf: playerIdOf,
      teamOf: playerIdOf,
      whenOwnerLeaves: (owner, units): void => {
        for (const id of units) this.plugins.nav.world.despawn(id);
        this.state.players.delete(owner);
      },
    }),
  });

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    this.onMessage("shot", Aim, (client, aim) => this.use("shot", client, (hero) => this.shoot(hero, aim)));
    this.onMessage("leap", Aim, (client, aim) => this.use("leap", client, (hero) => this.leap(hero, aim)));
    this.setFixedTimestep(() => {
      nav.step();
      if (nav.world.tick % 10 !== 0) return;
      raiseZombie(nav.world, this.spawnsOn("grave"));
      const heroes = [...this.state.players.keys()].map((owner) => this.heroOf(owner));
      hunt(nav.world, heroes);
      for (const hero of heroes) this.bite(hero);
    }, 20);
  }

  override onJoin(client: Client): void {
    const owner = this.plugins.nav.ownerOf(client);
    const { players } = this.state;
    if (players.has(owner)) return;
    const taken = [...players.values()].map(({ number }) => number);
    let number = 0;
    while (taken.includes(number)) number++;
    players.set(owner, new Player({ number, score: 0 }));
    const hero = { owner, team: owner, sight: SIGHT, data: { health: FULL_HEALTH } };
    this.plugins.nav.world.spawn({ ...this.homeOf(owner), ...hero });
  }

  override onDrop(client: Client): void {
    this.allowReconnection(client, 20).catch(() => {});
  }

  private use(skill: Skill, client: Client, effect: (hero: UnitSnapshot) => void): void {
    const { world } = this.plugins.nav;
    const hero = this.heroOf(this.plugins.nav.ownerOf(client));
    if (world.tick < (hero.data[skill] ?? -Infinity) + SKILLS[skill].cooldown) return;
    world.setUnit(hero.id, { data: { [skill]: world.tick } });
    effect(hero);
  }

  /** `at` is the tick that the player was looking at, so the shot meets others where that player saw them. */
  private shoot(hero: UnitSnapshot, { at, ...aim }: z.infer<typeof Aim>): void {
    const { range, radius, damage } = SKILLS.shot;
    const { x, y } = hero;
    const reach = towards(hero, aim, range, range);
    const end = { x: x + reach.x, y: y + reach.y };
    const hit = this.plugins.nav.world.cast(hero, end, { radius, enemiesOf: hero.id, at });
    const beam: Beam = { from: { x, y }, to: hit?.point ?? end, hasHit: hit?.unit !== undefined };
    // Everyone sees the beam, so a shot from a bush gives the shooter away.
    this.broadcast("beam", beam);
    if (hit?.unit !== undefined) this.wound(hit.unit, damage, hero.owner);
  }

  private leap(hero: UnitSnapshot, aim: Point): void {
    const { world } = this.plugins.nav;
    const { range, duration } = SKILLS.leap;
    world.stop([hero.id]);
    world.push(hero.id, towards(hero, aim, 0, range), {
      through: "all",
      durationMs: duration * world.tickMs,
    });
  }

  private bite({ id, x, y }: UnitSnapshot): void {
    const biters = this.plugins.nav.world.overlap({ x, y, radius: BITE.reach }, { team: HORDE });
    if (biters.length > 0) this.wound(id, biters.length * BITE.damage);
  }

  private wound(id: number, damage: number, by?: string): void {
    const { world } = this.plugins.nav;
    const { owner, data } = world.unit(id);
    if (data.health > damage) {
      world.setUnit(id, { data: { health: data.health - damage } });
      return;
    }
    const scorer = by && this.state.players.get(by);
    if (scorer) scorer.score += owner === HORDE ? POINTS.zombie : POINTS.hero;
    if (owner === HORDE) {
      world.despawn(id);
    } else {
      world.stop([id]);
      world.teleport(id, this.homeOf(owner));
      world.setUnit(id, { data: { health: FULL_HEALTH } });
      for (const client of this.clients) if (playerIdOf(client) === owner) client.send("fallen");
    }
  }

  private heroOf(owner: string): UnitSnapshot {
    const { world } = this.plugins.nav;
    return world.unit(world.unitIds(owner)[0]);
  }

  private homeOf(owner: string): Point {
    const camps = this.spawnsOn("camp");
    return camps[(this.state.players.get(owner)?.number ?? 0) % camps.length];
  }

  private spawnsOn(terrain: string): Point[] {
    const { spawns, world } = this.plugins.nav;
    return spawns.filter(({ x, y }) => world.grid.terrainAt(x, y) === terrain);
  }
}

/** The offset from one point to another, with its length kept between `least` and `most`. */
function towards(from: Point, to: Point, least: number, most: number): Point {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const length = Math.max(least, Math.min(most, Math.hypot(to.x - from.x, to.y - from.y)));
  return { x: length * Math.cos(angle), y: length * Math.sin(angle) };
}
