import type { Bot } from "./bot.js";
import type { Tally } from "./orders.js";
import { evenSchedule, pace, type Schedule, waitUntil } from "./pace.js";
import { Phase, type Recorder } from "./recorder.js";
import { LOST_AFTER_MS, type Settings } from "./settings.js";
import type { Swarm } from "./swarm.js";

/** Sends a scenario's orders. */
export class Driver {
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
    return this.run(new Phase(name, rate), evenSchedule(rate / groupSize, seconds), groupSize);
  }

  async run(phase: Phase, schedule: Schedule, groupSize = 1): Promise<Phase> {
    const { recorder } = this;
    const { residents } = this.swarm;
    recorder.phases.push(phase);
    const { current } = recorder;
    const tallies = this.tallies;
    phase.unsent = await pace(schedule, this.stop, (dueAt) => {
      this.order(residents[this.turn++ % residents.length], groupSize, dueAt, tallies);
      for (const { lag } of current) lag.add(this.lastOrderAt - dueAt);
    });
    recorder.whole.unsent += phase.unsent;
    return phase;
  }

  /** Where an order sent now counts. */
  get tallies(): Tally[] {
    return this.recorder.current.map(({ orders }) => orders);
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
