import type { World } from "../../dist/server/index.js";
import { PHASE_NAMES, PhaseTimer } from "../../dist/server/world/step/phases.js";
import { section } from "./search-kit.js";

/** Starts to time a world's steps. The function that it returns gives each phase's mean since, in ms. */
export function timePhases(world: World) {
  const from = world.tick;
  world.phaseTimer = new PhaseTimer(() => performance.now());
  return () => Object.values(world.phaseTimer.take()).map((total: number) => total / (world.tick - from));
}

export const phaseSection = (title: string, rows: Record<string, number[]>) =>
  section(
    title,
    "Mean elapsed ms of each phase of a step. docs/architecture.md says what each does.",
    ["", ...PHASE_NAMES],
    Object.entries(rows).map(([name, means]) => [name, ...means.map((ms) => ms.toFixed(2))]),
  );
