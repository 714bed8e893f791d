import type { Point } from "../../../../shared/space.js";
import type { Order, Task, Travel } from "../records.js";

/** How things stood when a follower stopped short of its target. */
export interface Waiting {
  readonly name: "waiting";
  /** Where it stopped. Its way is judged from there, so that being nudged does not look like a change in it. */
  readonly spot: Point;
  readonly target: Point;
  readonly releases: number;
  /** Whether units bar it from a target that is in no fight, and that none of its pack has got to. */
  readonly isShutOut: boolean;
  readonly since: number;
  /** A checksum of the units in its way, if the target is close by. */
  readonly blockers: number | undefined;
}

/** `Packs.enter` makes every change of state. */
export type FollowState =
  /** The target runs. The follower heads for it, and matches its pace once in range. */
  | { readonly name: "chasing" }
  /** The target stands. The follower heads for it, and asks for a post. A wary one looks for a way past units first. */
  | { readonly name: "closing"; readonly isWary?: boolean }
  /** It walks to a post, or stands firm on it. That is `beside` its target or, for want of room, another enemy. */
  | { readonly name: "posted"; readonly post: Point; readonly beside: number }
  /** No post is to be had. It keeps out of the way until one comes free or the target moves. */
  | Waiting
  /** Its side has lost sight of the target. It makes for where that was last seen. */
  | { readonly name: "investigating" };

export const CHASING: FollowState = { name: "chasing" };
export const CLOSING: FollowState = { name: "closing" };
export const WARY: FollowState = { name: "closing", isWary: true };
export const INVESTIGATING: FollowState = { name: "investigating" };

export interface FollowTask extends Travel<Order<"follow">> {
  state: FollowState;
  readonly range: number;
  /** Where the target was when the follower last set off for it. */
  aimedAt: Point | undefined;
  /** The tick from which it may ask for another path, and whether it must even if the target has not moved. */
  repathAt: number;
  needsRepath: boolean;
  /** Whether every post was taken when it last looked. */
  isCrowdedOut: boolean;
  /** The posts that it has failed to get to, and the tick of its first setback. The list is replaced, never changed. */
  setbacks: { readonly posts: readonly Point[]; readonly since: number } | undefined;
  /** The post that it was walking to under its last order, until it is given one. */
  formerPost: Point | undefined;
}

export const postOf = (task: Task | undefined): Point | undefined => {
  const state = (task as FollowTask | undefined)?.state;
  return state?.name === "posted" ? state.post : undefined;
};
