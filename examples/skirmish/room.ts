// A match on the network. The first player is blue, and the second takes red over from the computer.
import { fileURLToPath } from "node:url";
import { type Client, definePlugins, Room } from "@colyseus/core";
import { StateView } from "@colyseus/schema";
import { NavigationPlugin } from "gridmarch/colyseus";
import { z } from "zod";
import { logIn, playerIdOf } from "../login.js";
import { playComputer } from "./computer.js";
import { Match } from "./match.js";
import { TEAMS, type Team, TICKS_A_SECOND, TRAINING } from "./rules.js";
import { findMatch, Seats } from "./seats.js";
import { State } from "./state.js";

/** How long a side waits for a player who has dropped, before the computer takes it. */
const GRACE_SECONDS = 60;

const coordinate = z.number().min(-100).max(100);
const order = z.object({ units: z.array(z.int()).max(TRAINING.maxUnits) });
const attackOrder = order.extend({
  x: coordinate,
  y: coordinate,
  formation: z.enum(["box", "line", "column"]),
});
const buildOrder = order.extend({
  kind: z.enum(["barracks", "gate"]),
  x: coordinate.int(),
  y: coordinate.int(),
});

export class SkirmishRoom extends Room {
  /** More than two, since a closed tab keeps its place through the grace, and its player may open another. */
  override maxClients = 16;
  override maxMessagesPerSecond = 100;
  override state = new State();
  override plugins = definePlugins({
    nav: new NavigationPlugin({
      map: fileURLToPath(new URL("field.txt", import.meta.url)),
      mapOptions: {
        legend: { T: { blocked: true, terrain: "forest" }, R: { blocked: true, terrain: "rock" } },
      },
      sync: "stream",
      fog: true,
      ownerOf: (client): Team => this.seats.take(playerIdOf(client)),
      teamOf: (client): Team => this.teamOf(client),
      whenOwnerLeaves: (team): void => this.seats.handToComputer(team as Team),
      canOrder: (_client, { units }): true => {
        this.match.army.forget(units);
        return true;
      },
    }),
  });
  private match!: Match;
  private seats!: Seats;

  /** Colyseus calls this before it looks for a room, which play.ts has it do by `options.match`. */
  static override async onAuth(secret: string, options: { match?: string }): Promise<{ id: string }> {
    const player = await logIn(secret);
    options.match = await findMatch(player.id);
    return player;
  }

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    const match = new Match(nav.world, this.state, (team, news) => {
      for (const client of this.clientsOf(team)) client.send("news", news);
    });
    this.match = match;
    this.seats = new Seats(this);

    this.onOrder("attack", attackOrder, (_team, { units, x, y, formation }) => {
      match.army.attackMove(units, { x, y }, formation);
    });
    this.onOrder("gather", order, (team, { units }) => {
      for (const worker of match.workersOf(team)) if (units.includes(worker)) match.town.gather(team, worker);
    });
    this.onOrder("build", buildOrder, (team, { units, kind, x, y }) => {
      const workers = match.workersOf(team);
      const selected = workers.filter((id) => units.includes(id));
      match.town.build(team, selected.length > 0 ? selected : workers, kind, { x, y });
    });
    this.onMessage("give up", (client) => {
      const team = this.teamOf(client);
      match.lose(team, `The ${team} side gave up.`);
    });
    this.setFixedTimestep(() => this.step(), TICKS_A_SECOND);
  }

  override onJoin(client: Client): void {
    client.view = new StateView();
    client.view.add(this.state[this.teamOf(client)]);
  }

  /** A finished match keeps no place, so a reload starts the next. */
  override onDrop(client: Client): void {
    if (!this.state.winner) this.allowReconnection(client, GRACE_SECONDS).catch(() => {});
  }

  private step(): void {
    this.match.step();
    if (this.state.winner) {
      this.lock();
      return;
    }
    const { commanders } = this.state;
    for (const team of TEAMS) {
      if (commanders.get(team) === "computer") playComputer(this.match, team);
      else commanders.set(team, this.clientsOf(team).length > 0 ? "player" : "away");
    }
  }

  /** The plugin checks who owns the units of its own orders. The game's orders need the same check. */
  private onOrder<Order extends { units: number[] }>(
    type: string,
    shape: z.ZodType<Order, Order>,
    obey: (team: Team, order: Order) => void,
  ): void {
    this.onMessage(type, shape, (client: Client, order: Order) => {
      const team = this.teamOf(client);
      const units = this.match.world.unitIds(team).filter((id) => order.units.includes(id));
      if (!this.state.winner) obey(team, { ...order, units });
    });
  }

  private teamOf(client: Client): Team {
    return this.seats.teamOf(playerIdOf(client)) as Team;
  }

  private clientsOf(team: Team): Client[] {
    return this.clients.filter((client) => this.teamOf(client) === team);
  }
}
