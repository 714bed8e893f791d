import type { Point } from "../../../shared/space.js";
import type { Agent } from "../routing/agent.js";

/** A unit as formations know it. */
export interface Member extends Agent {
  /** The id of the group that it is moving with, or 0. */
  group: number;
  reservation: Reservation | undefined;
  /** The direction of the lane in which it is running at an enemy. */
  charge: Point | undefined;
}

/** A member's part in a gathering. */
export interface Reservation {
  gathering: number;
  spot: Point | undefined;
  /** It has a spot that is not yet matched to where it comes from; is walking its route; or has left that for its spot. */
  stage: "new" | "approaching" | "entering";
}
