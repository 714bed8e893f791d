import type { Point } from "../../../shared/space.js";
import type { Agent } from "../routing/agent.js";

/** A unit as formations know it. */
export interface Member extends Agent {
  /** The id of the group that it is moving with, or 0. */
  group: number;
  berth: Berth | undefined;
  /** The spot that is its own beside the unit that it follows. */
  post: Point | undefined;
  /** The direction of the lane in which it is running at an enemy. */
  charge: Point | undefined;
}

/** A member's part in a gathering. */
export interface Berth {
  gathering: number;
  slot: Point | undefined;
  /** It has a slot that is not yet matched to where it comes from; is walking its route; or has left that for its slot. */
  stage: "new" | "approaching" | "entering";
}
