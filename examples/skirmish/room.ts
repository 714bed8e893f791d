// Whoever joins plays blue; the computer plays red. The side that loses its hall loses.
import { fileURLToPath } from "node:url";
import { type Client, definePlugins, Room } from "colyseus";
import type { Point } from "gridmarch";
import { NavigationPlugin } from "gridmarch/colyseus";
import { z } from "zod";
import { Army } from "./army.js";
import { SIGHT, type Team, TROOPS, type TroopKind } from "./rules.js";
import { State } from "./state.js";
import { Town } from "./town.js";

const TRAINING_MS = 6000;
const WAVE_MS = 45_000;
const WAGE = 20;

const coordinate = z.number().min(-100).max(100);
const order = z.object({ units: z.array(z.int()), x: coordinate, y: coordinate });
const attackOrder = order.extend({ formation: z.enum(["box", "line", "column"]) });
const buildOrder = order.extend({
  kind: z.enum(["barracks", "gate"]),
  x: coordinate.int(),
  y: coordinate.int(),
});

export class SkirmishRoom extends Room {
  override state = new State({ gold: 100, winner: "" });
  override plugins = definePlugins({
    nav: new NavigationPlugin({
      map: fileURLToPath(new URL("field.txt", import.meta.url)),
      mapOptions: {
        legend: { T: { blocked: true, terrain: "forest" }, R: { blocked: true, terrain: "rock" } },
      },
      sync: "stream",
      fog: true,
      ownerOf: () => "blue",
      teamOf: () => "blue",
      canOrder: (_client, { units }): true => {
        this.army.forget(units);
        return true;
      },
    }),
  });
  private town!: Town;
  private army!: Army;

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    this.town = new Town(nav.world, this.state);
    this.army = new Army(nav.world, this.town);
    for (let count = 0; count < 3; count++) this.town.gather(this.enlist("worker", "blue", { x: 6, y: 7 }));
    for (let count = 0; count < 8; count++)
      this.enlist(count < 5 ? "soldier" : "archer", "blue", { x: 7, y: 14 });
    for (let count = 0; count < 7; count++)
      this.enlist(count < 4 ? "soldier" : "archer", "red", { x: 32, y: 12 });

    this.onMessage("attack", attackOrder, (_client, { units, x, y, formation }) => {
      this.army.attackMove(this.blue(units), { x, y }, formation);
    });
    this.onMessage("gather", order, (_client, { units }) => {
      for (const worker of this.workers(units)) this.town.gather(worker);
    });
    this.onMessage("build", buildOrder, (client, { units, kind, x, y }) => {
      const [worker = this.workers(nav.world.unitIds())[0]] = this.workers(units);
      const refuse = (reason: string): void => client.send("refused", reason);
      if (worker === undefined) refuse("there is no worker left");
      else this.town.build(worker, kind, { x, y }, refuse);
    });

    this.clock.setInterval(() => this.train(), TRAINING_MS);
    this.clock.setInterval(
      () => this.army.attackMove(nav.world.unitIds("red"), { x: 6, y: 11 }, "box"),
      WAVE_MS,
    );
    this.setFixedTimestep(() => {
      for (const outcome of nav.step()) this.town.onOutcome(outcome);
      this.army.fight();
      if (this.town.sitesOf("hall", "red").length === 0) this.state.winner ||= "blue";
      if (this.town.sitesOf("hall", "blue").length === 0) this.state.winner ||= "red";
    }, 20);
  }

  override onDrop(client: Client): void {
    this.allowReconnection(client, 30).catch(() => {});
  }

  private enlist(kind: TroopKind, team: Team, { x, y }: Point): number {
    const { health, speed } = TROOPS[kind];
    return this.plugins.nav.world.spawn({
      x,
      y,
      owner: team,
      team,
      speed,
      sight: SIGHT,
      data: { kind, health },
    });
  }

  /** Each barracks adds a fighter. The computer pays no wages. */
  private train(): void {
    if (this.state.winner) return;
    for (const team of ["blue", "red"] as const) {
      for (const { x, y } of this.town.sitesOf("barracks", team)) {
        if (team === "blue" && this.state.gold < WAGE) continue;
        if (team === "blue") this.state.gold -= WAGE;
        this.enlist(Math.random() < 0.6 ? "soldier" : "archer", team, { x: x + 1, y: y + 2.5 });
      }
    }
  }

  private blue(ids: number[]): number[] {
    return this.plugins.nav.world.unitIds("blue").filter((id) => ids.includes(id));
  }

  private workers(ids: number[]): number[] {
    return this.blue(ids).filter((id) => this.plugins.nav.world.unit(id).data.kind === "worker");
  }
}
