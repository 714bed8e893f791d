import type { Bot } from "../clients/bot.js";
import type { Tally } from "../clients/orders.js";
import type { Swarm } from "../clients/swarm.js";
import { startGauges } from "../measure/gauges.js";
import { Phase } from "../measure/phase.js";
import type { Recorder } from "../measure/recorder.js";
import { evenSchedule, pace, type Schedule, waitUntil } from "../pace.js";
import { LOST_AFTER_MS, type Settings } from "../settings.js";

/** Sends a scenario's orders. */
export class Driver {
  /** Where an order sent now counts. */
  tallies: Tally[] = [];
  private lastOrderAt = 0;
  private turn = 0;

  constructor(
    readonly swarm: Swarm,
    readonly recorder: Recorder,
    readonly settings: Settings,
    readonly stop: AbortSignal,
  ) {}

  /** `rate` counts units, so a group's order goes out once for every `groupSize` of them. */
  steady(name: string, rate: number, seconds: number, groupSize = 1): Promise<Phase> {
    return this.run(new Phase(name, rate), evenSchedule(rate / groupSize, seconds), (bot, dueAt) =>
      this.order(bot, groupSize, dueAt, this.tallies),
    );
  }

  /** Gives the bots their turns to `send`, on a schedule. */
  async run(phase: Phase, schedule: Schedule, send: (bot: Bot, dueAt: number) => void): Promise<Phase> {
    const { recorder } = this;
    const { residents } = this.swarm;
    if (this.stop.aborted) return phase;
    recorder.phases.push(phase);
    const readGauges = startGauges(this.swarm);
    const { current } = recorder;
    this.tallies = current.map(({ orders }) => orders);
    phase.unsent = await pace(schedule, this.stop, (dueAt) => {
      send(residents[this.turn++ % residents.length], dueAt);
      this.lastOrderAt = performance.now();
      for (const { lag } of current) lag.add(this.lastOrderAt - dueAt);
    });
    phase.gauges = readGauges();
    recorder.whole.unsent += phase.unsent;
    return phase;
  }

  order(bot: Bot, groupSize: number, dueAt: number, tallies: Tally[]): void {
    bot.order(groupSize, this.swarm.randomGoal(), dueAt, tallies);
    this.lastOrderAt = performance.now();
  }

  /** Returns when every order has its answer, or those that have none count as lost. */
  async awaitAnswers(): Promise<void> {
    await waitUntil(() => this.swarm.unanswered === 0, this.lastOrderAt + LOST_AFTER_MS - performance.now());
  }
}
