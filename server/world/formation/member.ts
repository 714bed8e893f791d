import type { Side } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Agent } from "../routing/agent.js";
import type { Group } from "./groups.js";

/** A unit as formations know it. */
export interface Member extends Agent {
  task: MemberTask | undefined;
  /** The id of the group that it is moving with, or 0. */
  group: number;
  reservation: Reservation | undefined;
  /** The direction of the lane in which it is running at an enemy. */
  charge: Point | undefined;
}

export interface MemberTask {
  readonly order: { readonly side?: Side; readonly group?: Group };
  /** Whether it walks after its moving spot in a formation, so that its path does not lead to its goal. */
  isFormed?: boolean;
}

/** A member's part in a gathering. */
export interface Reservation {
  gathering: number;
  spot: Point | undefined;
  /** It has a spot that is not yet matched to where it comes from; is walking its route; or has left that for its spot. */
  stage: "new" | "approaching" | "entering";
}
