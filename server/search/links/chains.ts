// Searches over the arcs alone, with whatever is known of the walks between them.
import * as costs from "../costs.js";
import type { Ports } from "./ports.js";

const { lesser, UNREACHED } = costs;

/** In place of an arc: the start where a walk begins, and the goal where it ends. */
export const TERMINAL = -1;
/** A chain's key is its cost times this, plus its number of links: of two that tie, the one with fewer wins. */
const KEY_SCALE = 1024;
/** Past this many arcs, a Dijkstra search over the cells is quicker. */
export const MAX_ARCS = 600;

const open = new Int32Array(MAX_ARCS);
const openCosts = new Int32Array(MAX_ARCS);
const keys = new Float64Array(MAX_ARCS);
const parents = new Int32Array(MAX_ARCS);
const isDone = new Uint8Array(MAX_ARCS);

/** The least cost from each arc's exit to the goal by any chain: Dijkstra's algorithm, backwards. */
export function costsLeftOf(ports: Ports, toGoal: number[]): number[] {
  const left = toGoal.slice();
  for (let arc = 0; arc < left.length; arc++) {
    open[arc] = arc;
    openCosts[arc] = left[arc];
  }
  let walks = ports.fares;
  let onward = UNREACHED;
  for (let count = left.length; count > 0; count--) {
    let least = UNREACHED;
    for (let index = 0; index < count; index++) {
      const cost = lesser(openCosts[index], (walks[open[index]] + onward) | 0);
      openCosts[index] = cost;
      least = lesser(least, cost);
    }
    if (least === UNREACHED) break;
    let place = 0;
    while (openCosts[place] !== least) place++;
    const arc = open[place];
    left[arc] = least;
    walks = ports.costsInto(arc);
    onward = Math.min(UNREACHED, least + ports.fares[arc]);
    open[place] = open[count - 1];
    openCosts[place] = openCosts[count - 1];
  }
  return left;
}

/**
 * A*, which gives the arcs to take and then TERMINAL. Ties are all explored, and the lowest predecessor wins.
 * Every chain that is truly cheapest takes part in the last tie, so the choice does not depend on the bounds.
 */
export function bestChain(
  ports: Ports,
  direct: number,
  fromStart: number[],
  toGoal: number[],
  costsLeft: number[],
): number[] | undefined {
  const { fares } = ports;
  const { length } = fares;
  keys.fill(Infinity, 0, length);
  isDone.fill(0, 0, length);
  let [bestKey, bestLast] = [direct * KEY_SCALE, TERMINAL];
  for (let last = TERMINAL; ; ) {
    const walks = last === TERMINAL ? undefined : ports.costsFrom(last);
    const keySoFar = last === TERMINAL ? 1 : keys[last] + 1;
    let least = Infinity;
    let likeliest = 0;
    for (let next = 0; next < length; next++) {
      const key = keySoFar + ((walks ? walks[next] : fromStart[next]) + fares[next]) * KEY_SCALE;
      if (key < keys[next] || (key === keys[next] && last < parents[next])) {
        keys[next] = key;
        parents[next] = last;
      }
      const total = keys[next] + costsLeft[next] * KEY_SCALE;
      if (total >= least || isDone[next]) continue;
      least = total;
      likeliest = next;
    }
    if (least > bestKey) break;
    last = likeliest;
    isDone[last] = 1;
    const key = keys[last] + toGoal[last] * KEY_SCALE;
    if (key < bestKey || (key === bestKey && last < bestLast)) [bestKey, bestLast] = [key, last];
  }
  if (bestKey >= UNREACHED * KEY_SCALE) return undefined;
  const chain = [TERMINAL];
  for (let last = bestLast; last !== TERMINAL; last = parents[last]) chain.push(last);
  return chain.reverse();
}
