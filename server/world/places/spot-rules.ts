import type { Point } from "../../../shared/space.js";
import type { AgentProfile } from "../terrain/profile.js";

/** What needs room. `slot` is -1 for a unit that is yet to be spawned. */
export interface Footprint {
  profile: AgentProfile;
  radius: number;
  layer: number;
  slot: number;
}

/** Picks some of the other units, by slot. */
export type Counts = (slot: number) => boolean;

/** Where units can stand: the part of `Motion` that finding a spot needs. */
export interface SpotRules {
  /** Whether they stand on cells' centres alone. */
  readonly centresOnly: boolean;
  /** Whether another unit leaves no room on a spot. */
  isTaken(footprint: Footprint, spot: Point, counts?: Counts): boolean;
}
