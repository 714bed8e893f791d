export type Outcome =
  "arrived" | "partial" | "unreachable" | "stuck" | "superseded" | "cancelled" | "rejected" | "failed";

/** A unit's id, and the number of an order that it was given. */
export interface UnitOrder {
  unit: number;
  order: number;
}

/** How an order ended for one unit. */
export interface OrderOutcome extends UnitOrder {
  outcome: Outcome;
  /** Why the order ended, where the outcome alone does not say. It is a short sentence, fit to show a player. */
  reason?: string;
}
