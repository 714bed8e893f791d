import { regionsOf } from "../../grid/regions.js";
import type {
  Route,
  RouteAnswer,
  RouteJob,
  RouteQuery,
  RouteSession,
  SearchFailure,
} from "../../search/routes.js";
import type { Roster } from "../bodies/roster.js";
import type { Budget, Budgets } from "../step/budgets.js";
import type { EventSink } from "../step/sync-events.js";
import type { MapChanges } from "../terrain/map-changes.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent } from "./agent.js";
import { type Batch, Batches } from "./batches.js";
import { LocalSession } from "./local-session.js";
import { flightRoutes, type PathGoal, queryFor } from "./path-goal.js";

/** A tick that is running late stops after a multiple of this many routes. */
const ROUTES_PER_ROUND = 150;

/** What one more unit adds to a search, in searches. */
const SHARED_SEARCH = 1 / 8;

/** In place of a ticket: the unit's search has yet to be sent. */
const UNSENT = -1;

/** One search. A unit that holds another ticket by now ignores the answer. */
export interface Ticket {
  serial: number;
  owner: string;
  units: number[];
  goal: PathGoal;
  query: RouteQuery;
  /** The latest revision of the map that the answer is sure to have seen. */
  revision: number;
  /** How many of its units still hold it, and how many have been given their route. */
  holders: number;
  applied: number;
  answer: Route[] | SearchFailure | undefined;
}

export type TicketJob = RouteJob & { serial: number };

export interface RequestsState {
  lastSerial: number;
  tickets: Map<number, Ticket>;
  /** The ids of units whose searches go at the end of this tick, and of those that wait their turn. */
  fresh: Set<number>;
  repeats: Set<number>;
  /** Answered tickets by owner, oldest first. The owner whose turn it is comes first. */
  backlogs: Map<string, Set<number>>;
}

/** Hears all that a pool and the time of day decide, which a replay could not work out. */
export interface SearchLog {
  refused(serial: number, reason: string): void;
  /** `isFresh` if a search of the map as it is now gives the same answer. */
  filed(ticket: Ticket, isFresh: boolean): void;
  /** This tick leaves the rest of the routes to the next. */
  cut(applied: number): void;
}

/** Sends searches off, and keeps their answers until a tick applies them. */
export class PathRequests {
  state: RequestsState = {
    lastSerial: 0,
    tickets: new Map(),
    fresh: new Set(),
    repeats: new Set(),
    backlogs: new Map(),
  };
  log: SearchLog | undefined;
  /** Without a pool a tick applies every route, unless a replay says where the recorded one stopped. */
  routeLimit = Infinity;
  private readonly jobs = new Map<number, TicketJob>();
  /** Answers become state only at a step, so that when they came between two steps does not shape the world. */
  private arrivals: { ticket: Ticket; answer: RouteAnswer; job: TicketJob }[] = [];

  constructor(
    private readonly roster: Roster<Agent>,
    private readonly changes: MapChanges,
    public session: RouteSession,
    private readonly sink: EventSink,
    private readonly budgets: Budgets,
  ) {}

  ask(agent: Agent): void {
    this.withdraw(agent);
    agent.ticket = UNSENT;
    this.state.fresh.add(agent.id);
  }

  /** Like `ask`, but waits its turn within the budget for repeated searches. */
  askAgain(agent: Agent): void {
    if (agent.ticket === UNSENT) return;
    this.withdraw(agent);
    agent.ticket = UNSENT;
    this.state.repeats.add(agent.id);
  }

  withdraw(agent: Agent): void {
    const { state } = this;
    const serial = agent.ticket;
    agent.ticket = 0;
    if (serial === UNSENT && !state.fresh.delete(agent.id)) state.repeats.delete(agent.id);
    const ticket = serial > 0 ? state.tickets.get(serial) : undefined;
    if (!ticket || --ticket.holders > 0) return;
    state.tickets.delete(serial);
    const backlog = state.backlogs.get(ticket.owner);
    if (backlog?.delete(serial) && backlog.size === 0) state.backlogs.delete(ticket.owner);
    this.cancel(serial);
  }

  /** Takes the units whose searches are to be sent now, in batches. */
  takeUnsent<Unit extends Agent>(
    kind: "fresh" | "repeats",
    goalOf: (agent: Unit) => PathGoal,
  ): Batch<Unit>[] {
    const waiting = this.state[kind];
    if (waiting.size === 0) return [];
    const budget = kind === "repeats" ? this.budgets.repeatSearches : undefined;
    const batches = new Batches<Unit>();
    for (const id of waiting) {
      if (budget?.isSpent) break;
      const agent = this.roster.get(id) as Unit;
      if (budget && agent.cuts?.waitUntil) continue;
      waiting.delete(id);
      agent.ticket = 0;
      const isNew = batches.add(agent, goalOf(agent));
      budget?.spend(isNew ? 1 : SHARED_SEARCH);
    }
    return batches.all;
  }

  /** Returns the ticket, which each of the units must then be given, or the reason for a refusal. */
  submit({ agents, goal, supersedes }: Batch, isRepeat: boolean): number | string {
    const { profile, traits } = agents[0];
    const starts = new Int32Array(agents.length);
    for (let index = 0; index < agents.length; index++) starts[index] = this.roster.cellOf(agents[index]);
    const ticket: Ticket = {
      serial: ++this.state.lastSerial,
      owner: traits.owner,
      units: agents.map(({ id }) => id),
      goal,
      query: queryFor(profile, starts, goal),
      revision: this.changes.state.revision,
      holders: agents.length,
      applied: 0,
      answer: undefined,
    };
    const refusal = this.send(ticket, profile, isRepeat, supersedes);
    if (refusal === undefined) this.state.tickets.set(ticket.serial, ticket);
    return refusal ?? ticket.serial;
  }

  /** Sends every unanswered search again, to another session. Those that it refuses wait their turn. */
  moveTo(session: RouteSession): void {
    for (const serial of this.jobs.keys()) this.cancel(serial);
    this.arrivals = [];
    this.session = session;
    for (const ticket of this.state.tickets.values()) {
      if (ticket.answer) continue;
      const holders = this.holdersOf(ticket);
      if (this.send(ticket, holders[0].profile, true) === undefined) continue;
      for (const agent of holders) this.askAgain(agent);
    }
  }

  holdersOf({ units, serial }: Ticket): Agent[] {
    const { byId } = this.roster;
    return units.filter((id) => byId.get(id)?.ticket === serial).map((id) => this.roster.get(id));
  }

  /** Hands out answers, with owners taking turns route by route, so that one's burst keeps no other waiting. */
  applyAnswers(apply: (agent: Agent, answer: Route | SearchFailure, ticket: Ticket) => void): void {
    const { backlogs, tickets } = this.state;
    if (this.session instanceof LocalSession) this.session.finishAll();
    this.fileArrivals();
    const budget = this.budgets.routes;
    // Setting a key again sends it to the back, and the next tick goes on where this one stops.
    for (const [owner, backlog] of backlogs) {
      backlogs.delete(owner);
      backlogs.set(owner, backlog);
      const ticket = tickets.get(backlog.values().next().value as number) as Ticket;
      const index = ticket.applied++;
      const agent = this.roster.byId.get(ticket.units[index]);
      if (agent?.ticket !== ticket.serial) continue;
      this.withdraw(agent);
      const answer = ticket.answer as Route[] | SearchFailure;
      if (!Array.isArray(answer)) apply(agent, answer, ticket);
      else if (this.isPartedFrom(agent, ticket.query.starts[index])) this.askAgain(agent);
      else apply(agent, answer[index], ticket);
      budget.spend(1);
      if (!this.isEnough(budget)) continue;
      this.log?.cut(budget.spent);
      break;
    }
  }

  private send(
    ticket: Ticket,
    profile: AgentProfile,
    isRepeat: boolean,
    supersedes = false,
  ): string | undefined {
    const { serial, owner, query } = ticket;
    const job: TicketJob = {
      serial,
      grid: profile.searchGrid,
      player: owner,
      query,
      isRepeat,
      supersedes,
      answer: (answer) => {
        if (this.jobs.delete(serial)) this.arrivals.push({ ticket, answer, job });
      },
    };
    this.jobs.set(serial, job);
    if (profile.flies) job.answer({ routes: flightRoutes(profile, query), gridVersion: job.grid.version });
    const refusal = profile.flies ? undefined : this.session.submit(job);
    if (refusal === undefined) return undefined;
    this.jobs.delete(serial);
    this.log?.refused(serial, refusal);
    return refusal;
  }

  private cancel(serial: number): void {
    const job = this.jobs.get(serial);
    this.jobs.delete(serial);
    if (job) this.session.cancel(job);
  }

  private fileArrivals(): void {
    const { backlogs } = this.state;
    // The order in which workers happened to finish must not shape the world.
    for (const { ticket, answer, job } of this.arrivals
      .splice(0)
      .sort((a, b) => a.ticket.serial - b.ticket.serial)) {
      if (ticket.holders === 0) continue;
      const isFresh = "routes" in answer && answer.gridVersion === job.grid.version;
      ticket.answer =
        "routes" in answer ? answer.routes : { failure: answer.failure, isRefusal: answer.isRefusal };
      if (isFresh) ticket.revision = this.changes.state.revision;
      backlogs.set(ticket.owner, (backlogs.get(ticket.owner) ?? new Set<number>()).add(ticket.serial));
      this.log?.filed(ticket, isFresh);
      if ("routes" in answer && answer.timing)
        this.sink.events?.searches.push({ timing: answer.timing, owner: ticket.owner });
    }
  }

  private isEnough({ spent, isSpent }: Budget): boolean {
    if (this.session instanceof LocalSession) return spent === this.routeLimit;
    return isSpent || (spent % ROUTES_PER_ROUND === 0 && this.sink.isTickLate?.() === true);
  }

  /** The unit walked on during the search, and an edit or a link may since have parted it from where it was. */
  private isPartedFrom(agent: Agent, start: number): boolean {
    if (agent.exit) return true;
    const cell = this.roster.cellOf(agent);
    if (cell === start || agent.profile.flies) return false;
    const regions = regionsOf(agent.profile.grid);
    return regions.labelAt(cell) !== regions.labelAt(start);
  }
}
