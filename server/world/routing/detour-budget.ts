import type { Side } from "../../../shared/commands/orders.js";

/**
 * Cells to search with: earned in a tick, saved up, and spent in a tick at most. So a new hold-up is dealt with at
 * once, while a world that is jammed all over pays little. A search that overdraws is paid off afterwards.
 */
export const BUDGET = {
  barred: { income: 1000, savings: 100_000, spending: 4000 },
  jammed: { income: 50, savings: 60_000, spending: 3000 },
};
/** A team's account is this many times smaller, and this many are served in a tick. */
const SHARES = 2;

export type Cause = keyof typeof BUDGET;

/** The ids of the units that wait for a search, and the cells that may still be spent on them. */
export interface Account {
  waiting: Set<number>;
  credit: number;
}

/**
 * Under fog, clients' orders search on their team's account, so that a hidden army's jam does not change a scout's
 * walk. Two teams never affect each other. More share the same income, so that a long jam costs no more.
 */
export class TeamAccounts {
  /** Those that are in use, or not yet full again. */
  state = { barred: new Map<string, Account>(), jammed: new Map<string, Account>() };

  of({ owner, team = owner }: Side, cause: Cause): Account {
    let account = this.state[cause].get(team);
    if (!account) {
      account = { waiting: new Set(), credit: BUDGET[cause].savings / SHARES };
      this.state[cause].set(team, account);
    }
    return account;
  }

  /** Pays in a tick's income, and has the richest that wait served. */
  update(cause: Cause, serve: (account: Account, spending: number) => void): void {
    const { income, savings, spending } = BUDGET[cause];
    const accounts = this.state[cause];
    const share = income / Math.max(SHARES, accounts.size);
    for (const [team, account] of accounts) {
      account.credit = Math.min(savings / SHARES, account.credit + share);
      if (account.credit === savings / SHARES && account.waiting.size === 0) accounts.delete(team);
    }
    const due = [...accounts.values()].filter(({ waiting }) => waiting.size > 0);
    for (const account of due.sort((a, b) => b.credit - a.credit).slice(0, SHARES))
      serve(account, spending / SHARES);
  }
}
