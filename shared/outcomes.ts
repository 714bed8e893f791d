export type Outcome =
  "arrived" | "partial" | "unreachable" | "stuck" | "superseded" | "cancelled" | "rejected" | "failed";

/** One unit's share of an order. */
export interface UnitOrder {
  unit: number;
  order: number;
}

export interface OrderOutcome extends UnitOrder {
  outcome: Outcome;
  /** Why, for `rejected` and `failed`: a short sentence fit to show a player. */
  reason?: string;
}
