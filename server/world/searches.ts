import { Line } from "../../shared/line.js";
import { regionsOf } from "../grid/regions.js";
import type { RouteAnswer, RouteJob, RouteService, RouteSession } from "../search/routes.js";
import { LocalSession } from "./local-session.js";
import type { Scene } from "./scene.js";
import type { Errand, Task, Traveller } from "./tasks/task.js";

/** Budgets for one tick, which keep a burst of orders or a large edit from stretching it. */
const ROUTES_PER_ROUND = 150;
const ROUNDS_PER_TICK = 4;
const REPEAT_SEARCHES_PER_TICK = 250;

interface Batch {
  tasks: Traveller[];
  errand: Errand;
}

function belongsIn({ tasks, errand }: Batch, task: Traveller, { goal, range }: Errand): boolean {
  const sameGoal = goal.x === errand.goal.x && goal.y === errand.goal.y && range === errand.range;
  return sameGoal && task.unit.footing === tasks[0].unit.footing;
}

/** One search, for one or many tasks. A task that holds another ticket by now ignores the answer. */
export interface Ticket extends Batch {
  serial: number;
  job: RouteJob;
  /** How many of its tasks still hold it, and how many have been given their route. */
  holders: number;
  applied: number;
  answer?: RouteAnswer;
}

/** Drops the spent tickets at the front of a line. */
function firstStillHeld(tickets: Line<Ticket>): Ticket | undefined {
  while (tickets.size > 0) {
    const ticket = tickets.take();
    if (ticket.holders === 0) continue;
    tickets.putBack(ticket);
    return ticket;
  }
  return undefined;
}

/** Sends searches off, and keeps their answers until a tick applies them. */
export class Searches {
  private readonly session: RouteSession;
  private readonly fresh = new Set<Traveller>();
  private readonly repeats = new Set<Traveller>();
  private answered: Ticket[] = [];
  /** Answers that a tick has taken in but not yet applied, by owner. */
  private readonly backlogs = new Map<string, Line<Ticket>>();
  private serials = 0;

  constructor(
    private readonly scene: Scene,
    pool: RouteService | undefined,
    private readonly giveUp: (task: Task, outcome: "rejected" | "failed", reason: string) => void,
  ) {
    this.session = pool?.openSession() ?? new LocalSession();
  }

  ask(task: Traveller): void {
    this.withdraw(task);
    this.fresh.add(task);
  }

  /** Like `ask`, but waits its turn within the budget for repeated searches. */
  askAgain(task: Traveller): void {
    if (this.fresh.has(task) || this.repeats.has(task)) return;
    this.withdraw(task);
    this.repeats.add(task);
  }

  isAsking(task: Traveller): boolean {
    return task.ticket !== undefined || this.fresh.has(task) || this.repeats.has(task);
  }

  withdraw(task: Task): void {
    this.fresh.delete(task as Traveller);
    this.repeats.delete(task as Traveller);
    const { ticket } = task;
    task.ticket = undefined;
    if (ticket && --ticket.holders === 0 && !ticket.answer) this.session.cancel(ticket.job);
  }

  sendFresh(): void {
    // A refusal ends a task, which may begin the unit's next one.
    while (this.fresh.size > 0) this.send(this.fresh, this.fresh.size);
  }

  sendRepeats(): void {
    if (this.repeats.size > 0) this.send(this.repeats, REPEAT_SEARCHES_PER_TICK);
  }

  /** Returns whether any route that it applied was found on an older version of its grid. */
  applyAnswers(): boolean {
    const { backlogs } = this;
    const local = this.session instanceof LocalSession ? this.session : undefined;
    local?.finishAll();
    this.fileAnswers();
    let anyStale = false;
    let applied = 0;
    // Owners take turns route by route, so that one's burst does not keep the others waiting. Setting a key
    // again sends it to the back, and the next tick goes on where this one stops.
    for (const [owner, tickets] of backlogs) {
      backlogs.delete(owner);
      const ticket = firstStillHeld(tickets);
      if (!ticket) continue;
      backlogs.set(owner, tickets);
      const answer = ticket.answer as RouteAnswer;
      anyStale ||= "routes" in answer && answer.gridVersion !== ticket.job.grid.version;
      this.applyNext(ticket, answer);
      if (!local && this.isBudgetSpent(++applied)) break;
    }
    return anyStale;
  }

  close(): void {
    this.session.close();
    this.answered = [];
    this.backlogs.clear();
  }

  private fileAnswers(): void {
    // The order in which workers happened to finish must not shape the world.
    for (const ticket of this.answered.splice(0).sort((a, b) => a.serial - b.serial)) {
      const backlog = this.backlogs.get(ticket.job.player) ?? new Line<Ticket>();
      backlog.push(ticket);
      this.backlogs.set(ticket.job.player, backlog);
    }
  }

  private isBudgetSpent(applied: number): boolean {
    if (applied % ROUTES_PER_ROUND !== 0) return false;
    return applied === ROUTES_PER_ROUND * ROUNDS_PER_TICK || this.scene.observer?.isTickLate() === true;
  }

  private applyNext(ticket: Ticket, answer: RouteAnswer): void {
    const index = ticket.applied++;
    if (index === 0 && "routes" in answer && answer.timing) this.scene.observer?.searchApplied(answer.timing);
    const task = ticket.tasks[index];
    if (task.ticket !== ticket) return;
    this.withdraw(task);
    if ("failure" in answer) {
      this.giveUp(task, "failed", answer.failure);
      return;
    }
    // The unit walked on during the search, and an edit may since have parted it from where it was.
    const start = ticket.job.query.starts[index];
    const { cell, footing } = task.unit;
    const regions = cell === start ? undefined : regionsOf(footing.grid);
    if (regions && regions.labelAt(cell) !== regions.labelAt(start)) this.askAgain(task);
    else task.answered(answer.routes[index], ticket.errand, answer.gridVersion);
  }

  /** Tasks of one order with the same footing and goal share a search. */
  private send(waiting: Set<Traveller>, most: number): void {
    const batchesByOrder = new Map<number, Batch[]>();
    let taken = 0;
    for (const task of waiting) {
      if (taken++ === most) break;
      waiting.delete(task);
      const errand = task.errand();
      const batches = batchesByOrder.get(task.order) ?? [];
      const batch = batches.find((other) => belongsIn(other, task, errand));
      if (batch) batch.tasks.push(task);
      else batchesByOrder.set(task.order, [...batches, { tasks: [task], errand }]);
    }
    for (const batches of batchesByOrder.values()) for (const batch of batches) this.submit(batch);
  }

  private submit({ tasks, errand }: Batch): void {
    const { footing, owner } = tasks[0].unit;
    const { goal, range, partial } = errand;
    const starts = new Int32Array(tasks.length);
    for (let index = 0; index < tasks.length; index++) starts[index] = tasks[index].unit.cell;
    const goalCell = { x: Math.floor(goal.x - footing.inset), y: Math.floor(goal.y - footing.inset) };
    const job: RouteJob = {
      grid: footing.searchGrid,
      player: owner,
      query: { starts, goal: goalCell, size: footing.size, range, partial },
      answer: (answer) => {
        ticket.answer = answer;
        if (ticket.holders > 0) this.answered.push(ticket);
      },
    };
    const ticket: Ticket = {
      serial: this.serials++,
      tasks,
      errand,
      job,
      holders: tasks.length,
      applied: 0,
      answer: undefined,
    };
    const refusal = this.session.submit(job);
    for (const task of tasks) {
      if (refusal === undefined) task.ticket = ticket;
      else this.giveUp(task, task.started ? "failed" : "rejected", refusal);
    }
  }
}
