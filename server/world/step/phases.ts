import { CLOSED, DEARER } from "../../grid/change-log.js";
import { noFacts } from "../bodies/facts.js";
import type { StepEvents } from "../orders/events.js";
import type { Parts } from "../parts.js";
import type { RoutingFacts } from "../routing/agent.js";

/** What is no longer needed is looked for this often. */
const TIDYING_SECONDS = 1;

/** One step of a world. Each phase leaves facts, which the orders read before the next. */
export function tick(parts: Parts): StepEvents {
  const facts: RoutingFacts = { lost: [], slow: [], barred: [] };
  parts.clock.tick++;
  if (parts.knowledge) parts.roster.putOldestFirst();
  parts.reachability.beginTick();
  parts.groups.expire();
  if (parts.clock.tick % parts.clock.ticksIn(TIDYING_SECONDS) === 0) tidy(parts);
  for (const phase of [catchUpWithEdits, applyAnswers, updateOrders, followPaths, move]) {
    phase(parts, facts);
    parts.orders.tell("stuck", facts.barred.splice(0));
    parts.orders.tell("slow", facts.slow.splice(0));
    parts.orders.tell("pathLost", facts.lost.splice(0));
  }
  parts.orders.sendSearches("fresh");
  parts.relocation.forget();
  parts.flushMoves();
  return parts.events.take();
}

function tidy(parts: Parts): void {
  parts.dropIdleGrids();
  parts.knowledge?.tidy();
}

function catchUpWithEdits({ terrain, evictions, gatherings, pathChecks }: Parts, facts: RoutingFacts): void {
  terrain.catchUp();
  evictions.update(facts.lost);
  terrain.changes.handlePending((changes) => {
    evictions.afterEdits(changes, facts.lost);
    gatherings.afterEdits(changes);
    if (changes.some(({ effects }) => effects & (CLOSED | DEARER))) pathChecks.schedule();
  });
  pathChecks.update(facts);
}

function applyAnswers({ orders, gatherings }: Parts, facts: RoutingFacts): void {
  orders.sendSearches("repeats");
  orders.applyAnswers();
  gatherings.update(facts.lost);
}

function updateOrders({ clock, knowledge, orders, detours }: Parts, facts: RoutingFacts): void {
  knowledge?.pursuits.lookAtAll();
  orders.updateWatched(clock.tick);
  detours.update(facts.lost);
}

function followPaths({ navigator, crossings }: Parts, facts: RoutingFacts): void {
  navigator.update(facts);
  crossings.update(facts);
}

function move(parts: Parts, facts: RoutingFacts): void {
  const { clock, desiredVelocity, driving, crowd, tileMotion, orders } = parts;
  const crowdFacts = noFacts();
  if (tileMotion) tileMotion.moveAll({ ...crowdFacts, ...facts });
  else {
    desiredVelocity.chooseSteps();
    driving.chooseSteps();
    crowd.move(crowdFacts);
    driving.review(crowdFacts, facts);
  }
  orders.tell("reachedEnd", crowdFacts.arrived);
  orders.returnToZones(crowdFacts.settled, clock.tick);
  orders.tell("obstructed", crowdFacts.obstructed);
}
