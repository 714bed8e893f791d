import { SingleBar } from "cli-progress";
import type { Report, TimelinePoint } from "../loadtest/report/report.js";
import { figure } from "../loadtest/report/tables.js";
import { runLoadTest, type Target } from "../loadtest/run.js";
import type { Wishes } from "../loadtest/settings.js";

/** Shows progress on standard error. */
export async function runWithProgress(
  target: Target,
  wishes: Wishes,
  interruption: AbortSignal,
  showLog: () => void,
): Promise<Report> {
  // The SDK warns of each join that fails, and the report counts those.
  console.warn = () => {};
  const isOpenEnded = wishes.scenario === "ramp";
  const bar = new SingleBar({
    format: `${isOpenEnded ? "" : "{bar} "}{seconds} s  {answered} answers/s  latency p99 {latency} ms  tick {tick} ms`,
    barsize: 20,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  let tickMs: number | null = null;
  const onSecond = (point: TimelinePoint): void => {
    showLog();
    // The server's seconds drift against ours, so now and then one of ours has no report.
    tickMs = point.tickP50Ms ?? tickMs;
    const seconds = Math.round(point.seconds);
    const [answered, latency, tick] = [point.answeredPerSecond, point.latencyP99Ms, tickMs].map(figure);
    if (bar.isActive) bar.update(seconds, { seconds, answered, latency, tick });
    else bar.start(wishes.duration, seconds, { seconds, answered, latency, tick });
  };
  try {
    return await runLoadTest(target, wishes, { interruption, onSecond });
  } finally {
    bar.stop();
  }
}
