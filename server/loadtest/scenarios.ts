import { editMaps, sendVisitors, setViewports } from "./disturbances.js";
import type { Driver } from "./driver.js";
import { evenSchedule, pace } from "./pace.js";
import { findHighestRate } from "./ramp.js";
import { Phase } from "./recorder.js";
import { RAMP_LATENCY_MS, type Scenario } from "./settings.js";

/** What a scenario does once it is being measured. */
type Play = () => Promise<unknown>;

/** Each does its setting up, which is not measured, and returns the rest. */
export const scenarios: Record<Scenario, (driver: Driver) => Play | Promise<Play>> = {
  steady: (driver) => () => steady(driver),

  burst: (driver) => () => {
    const { burst: count, duration } = driver.settings;
    const startAt = performance.now();
    return driver.run(new Phase("burst", count), {
      startAt,
      endAt: startAt + duration * 1000,
      count,
      gapMs: 0,
    });
  },

  group: (driver) => () => steady(driver, Math.min(driver.settings.groupSize, driver.settings.units)),

  edits: (driver) => () => Promise.all([steady(driver), editMaps(driver)]),

  churn: (driver) => () => Promise.all([steady(driver), editMaps(driver), sendVisitors(driver)]),

  viewport(driver) {
    setViewports(driver);
    return () => steady(driver);
  },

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
    return async () => {
      await driver.steady("calm", rate, duration / 2);
      await Promise.all([
        driver.steady("flood", rate, duration / 2),
        flooder &&
          pace(evenSchedule(floodRate, duration / 2), stop, (dueAt) =>
            driver.order(flooder, 1, dueAt, tallies),
          ),
      ]);
    };
  },

  ramp: (driver) => async () => {
    const { rate, duration, maxLatency = RAMP_LATENCY_MS } = driver.settings;
    const tryRate = async (
      stepRate: number,
      name = `step ${driver.recorder.phases.length}`,
    ): Promise<Phase> => {
      const phase = await driver.steady(name, stepRate, duration);
      await driver.awaitAnswers();
      return phase;
    };
    // A cold server could fail the first step, and no higher rate would then be tried.
    await tryRate(rate, "warm-up");
    driver.recorder.ramp = await findHighestRate(rate, maxLatency, tryRate, driver.stop);
  },
};

function steady(driver: Driver, groupSize = 1): Promise<Phase> {
  const { scenario, rate, duration } = driver.settings;
  return driver.steady(scenario, rate, duration, groupSize);
}
