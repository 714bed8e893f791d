/** The work that one kind of job may do in a tick. It is counted, never timed, so that a world repeats. */
export class Budget {
  spent = 0;

  constructor(readonly perTick: number) {}

  get left(): number {
    return this.perTick - this.spent;
  }

  get isSpent(): boolean {
    return this.spent >= this.perTick;
  }

  /** The last piece of work may overdraw it. */
  spend(work: number): void {
    this.spent += work;
  }
}

/** A world's budgets. The end of each step renews them, and work that did not fit waits for the next. */
export const newBudgets = () => ({
  /** Searches that are sent again, as after an edit. A unit that shares one counts for part of one. */
  repeatSearches: new Budget(250),
  /** Routes from a pool that are handed to their units. */
  routes: new Budget(600),
  /** Cells of paths that are checked against edits. Walls hold meanwhile. */
  pathChecks: new Budget(100_000),
  /** Cells looked at to tell whether an edit has opened the way to a goal. */
  reachability: new Budget(50_000),
  /** Looks at openings for walkers that may gain by them. It buys 100 searches. */
  shortCuts: new Budget(50_000),
  /** Cells flooded to find spots for groups round their goals. */
  gatherings: new Budget(8000),
  /** Spots looked at for followers' posts. */
  posts: new Budget(4000),
  /** Cells that walkers on tiles search for ways through a crowd. Each one's glance ahead is paid for first. */
  tileChoices: new Budget(15_000),
  /** Outcomes of queued orders that were thrown away. A stop for an army may end 64 for each unit. */
  droppedOrders: new Budget(10_000),
});

export type Budgets = ReturnType<typeof newBudgets>;
