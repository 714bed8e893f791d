import { YIELDING } from "../bodies/bodies.js";
import type { Parts } from "../parts.js";
import { DETOUR } from "../routing/detour-tuning.js";

/** Whether every phase of a step would leave the world as it is, until it is told something or its grid is edited. */
export function isAtRest(parts: Parts): boolean {
  const { roster, events, requests, detours, shortCuts, knowledge } = parts;
  const { mode, vx, vy, end } = roster.bodies;
  for (let slot = 0; slot < end; slot++) {
    const isAwake = parts.motion.separates
      ? mode[slot] >= YIELDING
      : mode[slot] > YIELDING || roster.inSlot[slot].step;
    if (isAwake || vx[slot] !== 0 || vy[slot] !== 0) return false;
  }
  const workInHand = [
    parts.dispatcher.pending.length,
    parts.groups.recent.size,
    parts.changes.state.pending.length,
    parts.evictions.state.perTick,
    parts.flickers.state.waiting.size,
    parts.pathChecks.state.isDue,
    shortCuts.state.isDue || shortCuts.state.fresh.length,
    requests.state.tickets.size + requests.state.fresh.size + requests.state.repeats.size,
    parts.gatherings.all.size,
    events.state.watched.size + events.state.dropped.length,
    parts.facings.state.turning.size,
    parts.navigator.atLinks.length + parts.crossings.crossed.length + parts.pushes.bumped.length,
    ...(["barred", "jammed"] as const).flatMap((cause) => [
      detours.state[cause].waiting.size,
      detours.state[cause].credit < DETOUR.savings[cause],
      knowledge?.accounts.state[cause].size,
    ]),
    knowledge?.pursuits.state.byTarget.size,
  ];
  return !workInHand.some(Boolean);
}
