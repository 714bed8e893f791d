import type { Side } from "../../../shared/commands/orders.js";
import { DETOUR } from "./detour-tuning.js";

export type Cause = keyof typeof DETOUR.income;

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
      account = { waiting: new Set(), credit: DETOUR.savings[cause] / DETOUR.teams };
      this.state[cause].set(team, account);
    }
    return account;
  }

  /** Pays in a tick's income, and has the richest that wait served. */
  update(cause: Cause, serve: (account: Account, share: number) => void): void {
    const { income, teams } = DETOUR;
    const savings = DETOUR.savings[cause];
    const accounts = this.state[cause];
    const share = income[cause] / Math.max(teams, accounts.size);
    for (const [team, account] of accounts) {
      account.credit = Math.min(savings / teams, account.credit + share);
      if (account.credit === savings / teams && account.waiting.size === 0) accounts.delete(team);
    }
    const due = [...accounts.values()].filter(({ waiting }) => waiting.size > 0);
    for (const account of due.sort((a, b) => b.credit - a.credit).slice(0, teams)) serve(account, 1 / teams);
  }
}
