// A load test: bots join (clients/), a scenario sends their orders on a schedule that no answer can slow
// (scenarios/), what comes back is recorded (measure/), and the figures are judged and shown (report/). The
// generator is one thread, so it measures its own lateness too, and says when it was the limit.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Access } from "./clients/entry.js";
import { Swarm } from "./clients/swarm.js";
import { mean, rounded } from "./measure/distribution.js";
import { startGauges } from "./measure/gauges.js";
import { NEGLIGIBLE_SHARE } from "./measure/phase.js";
import { startProbes } from "./measure/probes.js";
import { Recorder } from "./measure/recorder.js";
import { findingOf } from "./report/finding.js";
import type { Measurements, Report, TimelinePoint } from "./report/report.js";
import { summarize } from "./report/summary.js";
import { cautions, problemsOf } from "./report/verdict.js";
import { Driver } from "./scenarios/driver.js";
import { scenarios } from "./scenarios/scenarios.js";
import { LOST_AFTER_MS, type Wishes } from "./settings.js";

/** Outside a ramp, a server keeps up within the longer of these, unless --max-latency allows more. */
const KEPT_UP = { latencyMs: 250, ticks: 3 };

export interface Target extends Access {
  /** The map's name, if the test started the server. */
  map: string | null;
  /** Says how the server ended, if that can be known. */
  ended?: Promise<string>;
}

export interface RunControl {
  /** Ends the run early, with a sentence as its reason. What has run is still reported. */
  interruption: AbortSignal;
  onSecond(point: TimelinePoint): void;
}

/** Runs one scenario against a server. Throws if it cannot begin. */
export async function runLoadTest(target: Target, wishes: Wishes, control: RunControl): Promise<Report> {
  const { interruption } = control;
  const stop = new AbortController();
  void target.ended?.then((how) => stop.abort(how));
  const interrupted = (interruption.aborted ? Promise.resolve() : once(interruption, "abort")).then(() =>
    stop.abort(interruption.reason),
  );
  const recorder = new Recorder();
  const swarm = new Swarm(target, wishes, recorder, stop);
  let measured: Awaited<ReturnType<typeof measure>>;
  try {
    await Promise.race([swarm.gather(), interrupted]);
    if (stop.signal.aborted) throw new Error(`before the run began, ${stop.signal.reason}`);
    measured = await measure(swarm, recorder, stop, control);
  } finally {
    await swarm.disperse();
  }
  judgePhases(recorder, swarm);

  const { startedAt, cutShort, paths } = measured;
  const [leader] = swarm.leaders;
  const { width: mapWidth, height: mapHeight } = leader.map.grid;
  const map = target.map ?? leader.view.mapName;
  const { serverBusyShares } = recorder.whole;
  const busyPercent = serverBusyShares.length > 0 ? rounded(mean(serverBusyShares) * 100) : null;
  const run: Measurements = {
    settings: swarm.settings,
    startedAt,
    cutShort,
    server: { url: target.url, map, mapWidth, mapHeight, workers: recorder.workers, busyPercent },
    clients: { joined: recorder.joined, failed: recorder.failedJoins.count, dropped: swarm.drops.count },
    ...summarize(recorder, paths),
  };
  const problems = problemsOf(run, {
    join: recorder.failedJoins.first,
    drop: swarm.drops.first,
    wall: recorder.audit.walls.first,
    disagreement: recorder.audit.disagreements.first,
  });
  const finding = findingOf(
    run,
    recorder,
    problems,
    cutShort === interruption.reason || swarm.hasScriptFailed,
  );
  const warnings = [...swarm.notes, ...cautions(run)];
  return { finding, passed: problems.length === 0, problems, warnings, ...run };
}

async function measure(
  swarm: Swarm,
  recorder: Recorder,
  stop: AbortController,
  { onSecond }: RunControl,
): Promise<{ startedAt: string; cutShort?: string; paths: number }> {
  const { scenario, duration, rate, warmUp } = swarm.settings;
  const unrecorded = new Driver(swarm, new Recorder(), swarm.settings, stop.signal);
  await unrecorded.steady("warm-up", rate, warmUp);
  await unrecorded.awaitAnswers();
  const driver = new Driver(swarm, recorder, swarm.settings, stop.signal);
  const play = await scenarios[scenario](driver);
  // Starting just after a report keeps the ticks spent on joining out of the figures.
  const reports = await swarm.nextReports();
  recorder.refusals.counts.clear();
  recorder.paths = 0;
  swarm.startMeasuring();

  const startedAt = new Date().toISOString();
  const readGauges = startGauges(swarm);
  const endProbes = startProbes(swarm, recorder);
  const sampler = setInterval(() => {
    const { seconds, bytesByClient } = readGauges();
    onSecond(recorder.sample(seconds, mean(bytesByClient)));
    // A ramp has no end of its own, and would try ever lower rates on a server that has hung.
    const recent = recorder.timeline.slice(-LOST_AFTER_MS / 1000);
    const isSilent = recent.every((point) => point.bytesPerClientPerSecond === 0);
    if (scenario === "ramp" && seconds * 1000 >= LOST_AFTER_MS && isSilent)
      stop.abort("the server stopped answering");
  }, 1000);
  try {
    // Rates are taken over the duration, even if a generator that is behind sends for longer. A ramp has none.
    const timeLimit = scenario === "ramp" ? undefined : duration;
    const playing = play();
    await (timeLimit ? Promise.race([playing, sleep(timeLimit * 1000, undefined, { ref: false })]) : playing);
    const { paths } = recorder;
    recorder.whole.gauges = readGauges();
    await playing;
    const cutShort: string | undefined = stop.signal.reason;
    if (timeLimit && !cutShort) recorder.whole.gauges.seconds = timeLimit;
    await Promise.all([driver.awaitAnswers(), reports && !cutShort && swarm.nextReports()]);
    return { startedAt, cutShort, paths };
  } finally {
    clearInterval(sampler);
    endProbes();
  }
}

/** A ramp judges its own steps as it goes. */
function judgePhases({ whole, phases, ramp }: Recorder, { settings, leaders }: Swarm): void {
  if (ramp) return;
  const tickMs = Math.max(...leaders.map(({ view }) => view.tickMs));
  const latencyMs = Math.max(KEPT_UP.latencyMs, KEPT_UP.ticks * tickMs, settings.maxLatency ?? 0);
  for (const phase of [whole, ...phases]) phase.judge({ latencyMs, refusedShare: NEGLIGIBLE_SHARE });
}
