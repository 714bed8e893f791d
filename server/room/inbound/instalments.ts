import { SAME_COMMAND_SECONDS } from "../../world/formation/groups.js";
import type { Session } from "../session.js";

/** Ordering this many units costs about a tick of 10,000 walkers. */
const UNITS_AT_ONCE = 2500;

interface Debt {
  /** The number by which the client knows the order. */
  order: number;
  shares: Set<number>[];
  /** Its first share has been given for the coming step. */
  isNew: boolean;
  give(units: number[]): void;
}

/** Gives an army's order to the world a share in each tick, yet soon enough that it counts as one command. */
export class Instalments {
  private readonly debts = new Map<Session, Debt>();
  private readonly mostShares: number;

  constructor(tickMs: number) {
    this.mostShares = 1 + Math.floor((1000 * SAME_COMMAND_SECONDS) / tickMs);
  }

  split(units: number[]): number[][] {
    const count = Math.min(this.mostShares, Math.ceil(units.length / UNITS_AT_ONCE));
    const size = Math.ceil(units.length / count);
    return Array.from({ length: count }, (_, index) => units.slice(index * size, (index + 1) * size));
  }

  owe(session: Session, debt: Debt): void {
    if (debt.shares.length > 0) this.debts.set(session, debt);
  }

  orderOwedTo(session: Session): number | undefined {
    return this.debts.get(session)?.order;
  }

  beforeStep(): void {
    for (const [session, debt] of this.debts) {
      if (!debt.isNew) this.pay(session, 1);
      debt.isNew = false;
    }
  }

  payOff(session: Session): void {
    this.pay(session, Infinity);
  }

  /** Must come before whatever else is asked of these units, by anyone, or that would be overtaken. */
  payOffFor(units?: readonly number[]): void {
    for (const [session, { shares }] of this.debts) {
      if (!units || shares.some((share) => units.some((id) => share.has(id)))) this.payOff(session);
    }
  }

  private pay(session: Session, count: number): void {
    const debt = this.debts.get(session);
    if (!debt) return;
    for (const units of debt.shares.splice(0, count)) debt.give([...units]);
    if (debt.shares.length === 0) this.debts.delete(session);
  }
}
