// One match, with no clock and no network. A side's units have its team as their owner, whoever commands them.
import type { Point, World } from "gridmarch";
import { Army } from "./army.js";
import {
  BASES,
  enemyOf,
  SIGHT,
  STARTING_GOLD,
  TEAMS,
  type Team,
  TICKS_A_SECOND,
  TRAINING,
  TROOPS,
  type TroopKind,
} from "./rules.js";
import { Side, type SkirmishState } from "./state.js";
import { Town } from "./town.js";

export class Match {
  readonly town: Town;
  readonly army: Army;

  constructor(
    readonly world: World,
    readonly state: SkirmishState,
    tell: (team: Team, news: string) => void,
  ) {
    this.town = new Town(world, state, tell);
    this.army = new Army(world, this.town);
    for (const team of TEAMS) {
      state[team] = new Side({ gold: STARTING_GOLD });
      const { mine, camp } = BASES[team];
      for (let count = 0; count < 3; count++)
        this.town.gather(team, this.enlist("worker", team, { x: mine.x + 1, y: mine.y + 4 }));
      for (let count = 0; count < 8; count++) this.enlist(count < 5 ? "soldier" : "archer", team, camp);
    }
  }

  step(): void {
    const outcomes = this.world.step();
    if (this.state.winner) return;
    for (const outcome of outcomes) this.town.onOutcome(outcome);
    this.army.fight();
    for (const team of TEAMS) {
      if (this.every(TRAINING.seconds)) this.train(team);
      if (this.town.sitesOf("hall", team).length === 0) this.lose(team, `The ${team} hall has fallen.`);
    }
  }

  /** True on one tick in so many seconds. */
  every(seconds: number): boolean {
    return this.world.tick % (seconds * TICKS_A_SECOND) === 0;
  }

  lose(team: Team, ending: string): void {
    if (this.state.winner) return;
    this.state.assign({ winner: enemyOf(team), ending });
    this.world.pause(this.world.unitIds());
  }

  workersOf(team: Team): number[] {
    return this.world.unitIds(team).filter((id) => this.world.unit(id).data.kind === "worker");
  }

  enlist(kind: TroopKind, team: Team, { x, y }: Point): number {
    const { health, speed } = TROOPS[kind];
    return this.world.spawn({ x, y, owner: team, team, speed, sight: SIGHT, data: { kind, health } });
  }

  private train(team: Team): void {
    const side = this.state[team];
    for (const { x, y } of this.town.sitesOf("barracks", team)) {
      if (side.gold < TRAINING.wage || this.world.unitIds(team).length >= TRAINING.maxUnits) return;
      side.gold -= TRAINING.wage;
      this.enlist(Math.random() < 0.6 ? "soldier" : "archer", team, { x: x + 1, y: y + 2.5 });
    }
  }
}
