import { CLOSED, DEARER } from "../../grid/change-log.js";
import type { Facts } from "../bodies/facts.js";
import type { StepEvents } from "../orders/events.js";
import { returnToZone } from "../orders/resting.js";
import type { Parts } from "../parts.js";
import { isAtRest } from "./rest.js";

/** What is no longer needed is looked for this often, as is whether the world has come to rest. */
const TIDYING_SECONDS = 1;

/** In the order in which they run. Each leaves facts, which the orders are told before the next. */
const PHASES = {
  dispatch(parts) {
    const { clock, knowledge, roster, reachability, groups, dispatcher } = parts;
    if (knowledge) roster.putOldestFirst();
    reachability.forget();
    groups.expire();
    dispatcher.update();
    if (clock.tick % clock.ticksIn(TIDYING_SECONDS) !== 0) return;
    parts.dropIdleGrids();
    knowledge?.tidy(dispatcher.pending.map(({ order }) => order));
  },
  edits({ terrain, evictions, gatherings, flickers, pathChecks, shortCuts }, facts) {
    terrain.catchUp();
    evictions.update(facts.lost);
    if (flickers.update(terrain.changes.state.pending)) pathChecks.schedule();
    terrain.changes.handlePending((changes) => {
      shortCuts.afterEdits(changes);
      evictions.afterEdits(changes, facts.lost);
      flickers.afterEvictions(facts.lost, changes);
      gatherings.afterEdits(changes);
      if (changes.some(({ effects }) => effects & (CLOSED | DEARER))) pathChecks.schedule();
    });
    pathChecks.update(facts);
    shortCuts.update(facts);
  },
  answers({ orders, gatherings }, facts) {
    orders.sendSearches("repeats");
    orders.applyAnswers();
    gatherings.update(facts.lost);
  },
  orders({ knowledge, orders, detours }, facts) {
    knowledge?.pursuits.lookAtAll();
    orders.updateWatched();
    detours.update(facts.lost);
  },
  paths({ navigator, progress, crossings, events, roster }, facts) {
    navigator.update(facts);
    progress.update(facts);
    for (const id of facts.nearing) events.watch(roster.get(id));
    crossings.update(facts);
  },
  motion(parts, facts) {
    const { motion, pushes, facings, orders, roster } = parts;
    pushes.bumped = [];
    motion.move(facts);
    pushes.finish(facts);
    facings.update();
    orders.tell("reachedEnd", facts.arrived);
    for (const id of facts.settled) returnToZone(parts, roster.get(id));
    orders.tell("obstructed", facts.obstructed);
  },
  searches({ orders }) {
    orders.sendSearches("fresh");
  },
} satisfies Record<string, (parts: Parts, facts: Facts) => void>;

export type Phase = keyof typeof PHASES;
export const PHASE_NAMES = Object.keys(PHASES) as Phase[];

/** Adds up how long each phase takes. A world reads no clock, so it is lent one. */
export class PhaseTimer {
  private totals = noTimes();

  constructor(readonly now: () => number) {}

  add(phase: Phase, time: number): void {
    this.totals[phase] += time;
  }

  /** The totals since the last call. */
  take(): Record<Phase, number> {
    const { totals } = this;
    this.totals = noTimes();
    return totals;
  }
}

const noTimes = (): Record<Phase, number> =>
  Object.fromEntries(PHASE_NAMES.map((phase) => [phase, 0])) as Record<Phase, number>;

export function step(parts: Parts, timer: PhaseTimer | undefined): StepEvents {
  const { clock, grid, history } = parts;
  history?.beforeStep();
  clock.tick++;
  const isTidying = clock.tick % clock.ticksIn(TIDYING_SECONDS) === 0;
  const rests = parts.restsAt === grid.version && !isTidying;
  const told = rests ? { started: [], noWay: [], outcomes: [] } : runPhases(parts, timer);
  history?.record();
  if (!rests) parts.restsAt = isTidying && isAtRest(parts) ? grid.version : undefined;
  return told;
}

function runPhases(parts: Parts, timer: PhaseTimer | undefined): StepEvents {
  const { orders, places, events, budgets } = parts;
  const facts: Facts = {
    lost: [],
    slow: [],
    stuck: [],
    nearing: [],
    arrived: [],
    obstructed: [],
    stopped: new Map(),
    settled: [],
  };
  for (const phase of PHASE_NAMES) {
    const began = timer?.now() ?? 0;
    PHASES[phase](parts, facts);
    if (facts.stuck.length > 0) orders.tell("stuck", facts.stuck.splice(0));
    if (facts.slow.length > 0) orders.tell("slow", facts.slow.splice(0));
    if (facts.lost.length > 0) orders.tell("pathLost", facts.lost.splice(0));
    timer?.add(phase, timer.now() - began);
  }
  places.forget();
  const told = events.take();
  for (const budget of Object.values(budgets)) budget.spent = 0;
  return told;
}
