import type { Bot } from "../clients/bot.js";
import type { Swarm } from "../clients/swarm.js";
import type { Phase } from "./phase.js";
import type { Recorder } from "./recorder.js";

const PING_EVERY_MS = 100;

/** Times pings, from each bot in turn, and the arrival of each room's ticks. Gives a function that ends it. */
export function startProbes({ residents, leaders }: Swarm, recorder: Recorder): () => void {
  /** The SDK follows one ping at a time on a connection. */
  const underWay = new Map<Bot, { sentAt: number; phases: Phase[] }>();
  const settle = (bot: Bot): void => {
    const ping = underWay.get(bot);
    if (!ping || !underWay.delete(bot)) return;
    for (const { roundTrips } of ping.phases) roundTrips.add(performance.now() - ping.sentAt);
  };
  let turn = 0;
  const pinging = setInterval(() => {
    const bot = residents[turn++ % residents.length];
    if (!bot.connected || underWay.has(bot)) return;
    underWay.set(bot, { sentAt: performance.now(), phases: recorder.current });
    bot.room.ping(() => settle(bot));
  }, PING_EVERY_MS);

  for (const { view } of leaders) {
    let lastAt = performance.now();
    view.onTick(() => {
      for (const { silences } of recorder.current) silences.add(performance.now() - lastAt);
      lastAt = performance.now();
    });
  }
  return () => {
    clearInterval(pinging);
    // One that is still under way has taken at least this long.
    for (const bot of underWay.keys()) if (bot.connected) settle(bot);
  };
}
