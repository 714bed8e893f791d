import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { rounded } from "./distribution.js";
import { Driver } from "./driver.js";
import { type Phase, Recorder } from "./recorder.js";
import type { Measurements, PhaseReport, Report, TimelinePoint } from "./report.js";
import { scenarios } from "./scenarios.js";
import type { Settings } from "./settings.js";
import { Swarm } from "./swarm.js";
import { judge, memoryGrowthPercent } from "./verdict.js";

/** What had been counted when the scenario's time was up. */
interface Totals {
  seconds: number;
  paths: number;
  bytesByClient: number[];
  busyShare: number;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Runs one scenario against a server. Throws only if no bot can join. */
export async function runLoadTest(
  url: string,
  settings: Settings,
  onSecond: (point: TimelinePoint) => void = () => {},
): Promise<Report> {
  const recorder = new Recorder();
  const swarm = new Swarm(url, settings, recorder);
  let totals: Totals;
  try {
    await swarm.gather();
    totals = await measure(swarm, recorder, settings, onSecond);
  } finally {
    await swarm.disperse();
  }
  const { width: mapWidth, height: mapHeight } = swarm.leaders[0].map.grid;
  const run = {
    settings,
    server: { url, workers: recorder.workers, mapWidth, mapHeight },
    clients: { joined: recorder.joined, failed: recorder.failedJoins.count, dropped: swarm.drops.count },
    ...summarize(recorder, totals),
  };
  const { walls, disagreements } = recorder.audit;
  return judge(run, {
    join: recorder.failedJoins.first,
    drop: swarm.drops.first,
    wall: walls.first,
    disagreement: disagreements.first,
  });
}

async function measure(
  swarm: Swarm,
  recorder: Recorder,
  settings: Settings,
  onSecond: (point: TimelinePoint) => void,
): Promise<Totals> {
  const everyoneGone = new AbortController();
  const driver = new Driver(swarm, recorder, settings, everyoneGone.signal);
  const play = await scenarios[settings.scenario](driver);
  // Starting just after a report keeps the ticks spent on joining out of the figures.
  const reports = await swarm.nextReports();
  recorder.refusals.clear();
  swarm.startMeasuring();

  const startAt = performance.now();
  const loopAtStart = performance.eventLoopUtilization();
  const elapsedSeconds = (): number => (performance.now() - startAt) / 1000;
  const bytesByClient = (): number[] => swarm.residents.map((bot) => bot.bytesReceived);
  const sampler = setInterval(() => {
    onSecond(recorder.sample(elapsedSeconds(), mean(bytesByClient())));
    if (!swarm.residents.some((bot) => bot.connected)) everyoneGone.abort();
  }, 1000);
  try {
    // Rates are taken over the duration, even if a generator that is behind sends for longer. A ramp has none.
    const timeLimit = settings.scenario === "ramp" ? undefined : settings.duration;
    const playing = play();
    await (timeLimit ? Promise.race([playing, sleep(timeLimit * 1000, undefined, { ref: false })]) : playing);
    const totals = {
      seconds: timeLimit && !everyoneGone.signal.aborted ? timeLimit : elapsedSeconds(),
      paths: recorder.paths,
      bytesByClient: bytesByClient(),
      busyShare: performance.eventLoopUtilization(loopAtStart).utilization,
    };
    await playing;
    await Promise.all([driver.awaitAnswers(), reports && swarm.nextReports()]);
    return totals;
  } finally {
    clearInterval(sampler);
  }
}

function describePhase({ name, rate, orders, ticks, peakMemoryBytes }: Phase): PhaseReport {
  return {
    name,
    rate,
    orders: orders.counts,
    latencyMs: orders.latency.percentiles(),
    tickMs: ticks.percentiles(),
    peakMemoryBytes: peakMemoryBytes || null,
  };
}

function summarize(
  recorder: Recorder,
  totals: Totals,
): Omit<Measurements, "settings" | "server" | "clients"> {
  const { whole, audit, pathTimes, timeline } = recorder;
  const { seconds, bytesByClient } = totals;
  const { orders, latencyMs, tickMs, peakMemoryBytes } = describePhase(whole);
  const flooder = recorder.flooder.counts;
  return {
    seconds: rounded(seconds, 2),
    orders,
    refusals: Object.fromEntries(recorder.refusals),
    latencyMs,
    pathMs: {
      waiting: pathTimes.waiting.percentiles(),
      searching: pathTimes.searching.percentiles(),
      waitingForTick: pathTimes.waitingForTick.percentiles(),
    },
    tickMs,
    pathsPerSecond: rounded(totals.paths / seconds, 1),
    bytesPerClientPerSecond: rounded(mean(bytesByClient) / seconds),
    bytesForBusiestClientPerSecond: rounded(Math.max(...bytesByClient) / seconds),
    edits: recorder.edits,
    positionsChecked: audit.checked,
    wallViolations: audit.walls.count,
    disagreements: audit.disagreements.count,
    memory: { peakBytes: peakMemoryBytes, growthPercent: memoryGrowthPercent(timeline) },
    generator: {
      limited: whole.generatorLimited,
      lagMs: whole.lag.percentiles(),
      unsent: whole.unsent,
      busyPercent: rounded(totals.busyShare * 100),
    },
    flooder: flooder.sent > 0 ? flooder : undefined,
    ramp: recorder.ramp,
    phases: recorder.phases.map(describePhase),
    timeline,
  };
}
