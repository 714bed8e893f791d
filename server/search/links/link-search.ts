// A path over links is a chain of plain walks. This picks the chain that would be cheapest if every walk cost
// just its lower bound, has one of its walks searched, and picks again, until the best chain has no guesses left
// (lazy shortest paths). So the fast searches and their tables never see a link. It slows down where bounds are
// poor, as in a maze before its landmarks are built, and with the square of the number of links.

import type { Coroutine } from "../coroutine.js";
import { type CellPath, NO_PATH } from "../paths.js";
import { bestChain, costsLeftOf, TERMINAL } from "./chains.js";
import { leastCost, type Place, type Ports } from "./ports.js";

export interface Walker {
  /** The same object until better bounds can be had. */
  ports(): Ports;
  /** The cheapest walk to any of some cells, all of which it can walk to. */
  walk(start: number, ends: number[]): Coroutine<CellPath>;
}

/** Paths from any number of starts to one set of ends. */
export class LinkSearch {
  private ports!: Ports;
  /** By region: the ends that can be walked to from it. */
  private readonly goals = new Map<number, Place | undefined>();
  /** From each arc's exit: the least cost of walking to the goal, and of getting there by any chain. */
  private toGoal: number[] = [];
  private costsLeft: number[] = [];
  private readonly lastWalks = new Map<number, CellPath>();
  /** The least cost of the walk from the start to each arc's entry, and to the goal. */
  private fromStart: number[] = [];
  private direct = 0;
  private readonly firstWalks = new Map<number, CellPath>();

  constructor(
    private readonly walker: Walker,
    /** By region. */
    private readonly ends: Map<number, number[]>,
  ) {}

  *pathFrom(start: number): Coroutine<CellPath> {
    this.firstWalks.clear();
    let origin: Place | undefined;
    for (;;) {
      const ports = this.walker.ports();
      if (!origin || ports !== this.ports) {
        if (ports !== this.ports) this.boundGoal(ports);
        origin = ports.placeOf([start]);
        this.boundStart(origin);
      }
      const chain = bestChain(ports, this.direct, this.fromStart, this.toGoal, this.costsLeft);
      if (!chain) return NO_PATH;
      const walks = chain.map((next, leg) => this.knownWalk(chain[leg - 1] ?? TERMINAL, next));
      const leg = walks.indexOf(undefined);
      if (leg < 0) return this.joined(chain, walks as CellPath[]);
      const [last, next] = [chain[leg - 1] ?? TERMINAL, chain[leg]];
      const from = last === TERMINAL ? origin : ports.exits[last];
      const ends = next === TERMINAL ? this.endsFrom(from) : [ports.arcs[next].entry];
      this.learn(last, next, yield* this.walker.walk(ports.arcs[last]?.exit ?? start, ends));
      yield;
    }
  }

  private endsFrom({ label, beyond }: Place): number[] {
    return beyond ? [...beyond].flatMap((other) => this.ends.get(other) ?? []) : (this.ends.get(label) ?? []);
  }

  private goalFrom(place: Place): Place | undefined {
    const { label } = place;
    if (!this.goals.has(label)) {
      const cells = this.endsFrom(place);
      this.goals.set(label, cells.length > 0 ? this.ports.placeOf(cells, label) : undefined);
    }
    return this.goals.get(label);
  }

  private boundGoal(ports: Ports): void {
    this.ports = ports;
    this.goals.clear();
    this.toGoal = [];
    for (const exit of ports.exits) this.toGoal.push(leastCost(exit, this.goalFrom(exit)));
    for (const [last, { cost }] of this.lastWalks) this.toGoal[last] = cost;
    this.costsLeft = costsLeftOf(ports, this.toGoal);
  }

  private boundStart(origin: Place): void {
    this.fromStart = [];
    for (const entry of this.ports.entries) this.fromStart.push(leastCost(origin, entry));
    this.direct = leastCost(origin, this.goalFrom(origin));
    for (const [next, walk] of this.firstWalks) this.learn(TERMINAL, next, walk);
  }

  private knownWalk(last: number, next: number): CellPath | undefined {
    if (last === TERMINAL) return this.firstWalks.get(next);
    return next === TERMINAL ? this.lastWalks.get(last) : this.ports.walkBetween(last, next);
  }

  private learn(last: number, next: number, walk: CellPath): void {
    if (last === TERMINAL) {
      this.firstWalks.set(next, walk);
      if (next === TERMINAL) this.direct = walk.cost;
      else this.fromStart[next] = walk.cost;
    } else if (next === TERMINAL) {
      this.lastWalks.set(last, walk);
      this.toGoal[last] = walk.cost;
    } else this.ports.remember(last, next, walk);
  }

  private joined(chain: number[], walks: CellPath[]): CellPath {
    const path: Required<Omit<CellPath, "tail">> = { status: "found", cost: 0, corners: [], links: [] };
    walks.forEach(({ cost, corners }, leg) => {
      for (const corner of corners) path.corners.push(corner);
      path.cost += cost;
      if (chain[leg] === TERMINAL) return;
      const { link, cost: linkCost } = this.ports.arcs[chain[leg]];
      path.links.push({ link: link.id, index: path.corners.length - 1, cost: link.cost });
      path.cost += linkCost;
    });
    return path;
  }
}
