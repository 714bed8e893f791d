import { performance } from "node:perf_hooks";
import type { Swarm } from "../clients/swarm.js";
import type { Gauges } from "./phase.js";

/** Gives a function that reads the gauges for the time from now. */
export function startGauges({ residents, leaders }: Swarm): () => Gauges {
  const startAt = performance.now();
  const loop = performance.eventLoopUtilization();
  const bytes = residents.map((bot) => bot.bytesReceived);
  const gameMs = leaders.map(({ view }) => view.gameMs);
  return () => {
    const elapsedMs = performance.now() - startAt;
    const playedMs = Math.min(...leaders.map(({ view }, index) => view.gameMs - gameMs[index]));
    return {
      seconds: elapsedMs / 1000,
      bytesByClient: residents.map((bot, index) => bot.bytesReceived - bytes[index]),
      busyShare: performance.eventLoopUtilization(loop).utilization,
      ticksPerSecond: (playedMs / elapsedMs) * (1000 / leaders[0].view.tickMs),
      behindMs: elapsedMs - playedMs,
    };
  };
}
