import type { Bot } from "../clients/bot.js";
import { Phase } from "../measure/phase.js";
import { evenSchedule, pace } from "../pace.js";
import type { Scenario } from "../settings.js";
import { editMaps, sendVisitors } from "./disturbances.js";
import type { Driver } from "./driver.js";
import { playRamp } from "./ramp.js";
import { steerUnits } from "./steering.js";

/** What a scenario does once it is being measured. */
type Play = () => Promise<unknown>;

/** Each does its setting up, which is not measured, and returns the rest. */
export const scenarios: Record<Scenario, (driver: Driver) => Play | Promise<Play>> = {
  steady: (driver) => () => steady(driver),

  burst: (driver) => () => {
    const { burst: count, duration } = driver.settings;
    const startAt = performance.now();
    const schedule = { startAt, endAt: startAt + duration * 1000, count, gapMs: 0 };
    return driver.run(new Phase("burst", count), schedule, (bot, dueAt) =>
      driver.order(bot, 1, dueAt, driver.tallies),
    );
  },

  group: (driver) => () => steady(driver, Math.min(driver.settings.groupSize, driver.settings.units)),

  edits: (driver) => () => Promise.all([steady(driver), editMaps(driver)]),

  churn: (driver) => () => Promise.all([steady(driver), editMaps(driver), sendVisitors(driver)]),

  viewport: (driver) => () => steady(driver),

  overload: (driver) => async () => {
    const { rate, overloadRate, duration } = driver.settings;
    await driver.steady("before", rate, duration / 3);
    await driver.steady("overload", overloadRate, duration / 3);
    await driver.steady("recovering", rate, duration / 6);
    await driver.steady("after", rate, duration / 6);
  },

  async flood(driver) {
    const { swarm, recorder, stop } = driver;
    const { rate, floodRate, duration } = driver.settings;
    const flooder = await swarm.join(swarm.leaders[0]);
    const tallies = [recorder.flooder];
    const flood = async (bot: Bot): Promise<void> => {
      recorder.unsentFlood = await pace(evenSchedule(floodRate, duration / 2), stop, (dueAt) =>
        driver.order(bot, 1, dueAt, tallies),
      );
    };
    return async () => {
      await driver.steady("calm", rate, duration / 2);
      await Promise.all([driver.steady("flood", rate, duration / 2), flooder && flood(flooder)]);
    };
  },

  steer: steerUnits,

  ramp: (driver) => () => playRamp(driver),
};

function steady(driver: Driver, groupSize = 1): Promise<Phase> {
  const { scenario, rate, duration } = driver.settings;
  return driver.steady(scenario, rate, duration, groupSize);
}
