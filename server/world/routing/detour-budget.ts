import type { Roster } from "../crowd/roster.js";
import type { Agent } from "./agent.js";

/**
 * Cells to search with: earned in a tick, saved up, and spent in a tick at most. So a new hold-up is dealt with at
 * once, while a world that is jammed all over pays little. A search that overdraws is paid off afterwards.
 */
export const BUDGET = {
  barred: { income: 1000, savings: 100_000, spending: 4000 },
  jammed: { income: 50, savings: 60_000, spending: 3000 },
};
/** A side's reserve earns this share of that income. */
const RESERVE_INCOME = 0.1;

export type Cause = keyof typeof BUDGET;

export interface Account {
  credit: number;
}

/** Under fog each team has savings of its own, so that a hidden army's jam does not hold up its scout. */
export class Reserves {
  /** Those that are not full. */
  state = { barred: new Map<string, Account>(), jammed: new Map<string, Account>() };

  constructor(private readonly roster: Roster<Agent>) {}

  /** Serves the teams that have anything left, richest first. Returns the units that are left to the common budget. */
  serveFirst(cause: Cause, waiting: Set<number>, serve: (ids: number[], account: Account) => void): number[] {
    const { savings, spending } = BUDGET[cause];
    const accounts = this.state[cause];
    const others: number[] = [];
    const queues = new Map<Account, number[]>();
    this.earn(cause);
    for (const id of waiting) {
      const side = this.roster.byId.get(id)?.task?.order.side;
      const name = side && (side.team ?? side.owner);
      if (name !== undefined && !accounts.has(name)) accounts.set(name, { credit: savings });
      const account = accounts.get(name as string);
      if (!account || account.credit <= 0) others.push(id);
      else if (!queues.get(account)?.push(id)) queues.set(account, [id]);
    }
    let spent = 0;
    for (const [account, ids] of [...queues].sort(([a], [b]) => b.credit - a.credit)) {
      // However many teams there are, a tick pays for about two.
      if (spent > spending + spending / 2) break;
      const { credit } = account;
      serve(ids, account);
      spent += credit - account.credit;
    }
    return others;
  }

  private earn(cause: Cause): void {
    const { income, savings } = BUDGET[cause];
    for (const [name, account] of this.state[cause]) {
      account.credit += RESERVE_INCOME * income;
      if (account.credit >= savings) this.state[cause].delete(name);
    }
  }
}
