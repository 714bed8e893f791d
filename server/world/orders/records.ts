// What a unit was told, and how far it has got. All of it is plain data: the kinds hold no state of their own.
import type { Outcome } from "../../../shared/outcomes.js";
import type { Formation } from "../../../shared/protocol.js";
import type { Point, Rect } from "../../../shared/space.js";
import type { PathStatus } from "../../search/routes.js";
import type { Group } from "../formation/groups.js";
import type { Gear } from "../formation/marching.js";
import type { Member } from "../formation/member.js";
import type { Zone } from "../places/zone.js";
import type { Side, UnitData } from "../types.js";

// An order is shared by all its units, and never changes.

interface AnyOrder {
  readonly number: number;
  /** The client that gave it, where units may be hidden. The order then acts only on what that client knows. */
  readonly side?: Side;
}

export interface MoveOrder extends AnyOrder {
  readonly type: "move" | "approach";
  /** A point has no width or height. */
  readonly goal: Rect;
  /** From a point to the unit's centre, or from a rectangle to its edge. */
  readonly range: number;
  readonly partial: boolean;
  readonly group: Group;
  /** Whether it was given to several units. */
  readonly isShared: boolean;
}

export interface FollowOrder extends AnyOrder {
  readonly type: "follow";
  readonly target: number;
  readonly range: number | undefined;
  readonly threshold: number;
  readonly lineOfSight: boolean;
}

export interface PatrolOrder extends AnyOrder {
  readonly type: "patrol";
  readonly points: Point[];
  readonly group: Group;
}

export interface HoldOrder extends AnyOrder {
  readonly type: "hold";
}

export type Order = MoveOrder | FollowOrder | PatrolOrder | HoldOrder;

/** One unit's share of the order that it is carrying out. */
export interface Task<Of extends Order = Order> {
  readonly order: Of;
  started: boolean;
}

/** A task that walks paths. */
export interface Travel<Of extends Order = Order> extends Task<Of> {
  /** Of the latest answer. Until there is one, any path that the unit walks is a stopgap. */
  status: PathStatus | undefined;
  toldNoWay: boolean;
  /** The revision of the map on which the goal was last found out of reach. */
  lookedAt: number;
  retryAt: number;
  uselessPaths: number;
}

export interface MoveTask extends Travel<MoveOrder> {
  /** The revision of the map that the latest answer, or else the order, was based on. */
  answeredAt: number;
  /** A move whose path was cut waits until then for it to open. */
  waitUntil: number;
  lastLooks: number;
  /** The length of its latest path, of its longest, and of what it walked of those before the latest. */
  planned: number;
  longest: number;
  walked: number;
  gear: Gear;
}

export interface FollowTask extends Travel<FollowOrder> {
  readonly range: number;
  /** Where the target was when the follower last set off for it. */
  aimedAt: Point | undefined;
  searchAt: number;
  mustSearch: boolean;
  /** Whether every post was taken when it last looked. */
  isCrowdedOut: boolean;
  /** With no room by its target, its post is by this other enemy, or 0. */
  host: number;
  /** How many posts it has failed to get to, and the last of them. */
  tries: number;
  shunned: Point | undefined;
  /** The post that it was walking to under its last order, until it is dealt one. */
  formerPost: Point | undefined;
  /** Its side has lost sight of the target, and it is making for where that was last seen. */
  isSearching?: boolean;
  /** How things stood when it stopped short of the target. */
  waiting:
    | { target: Point; apart: number; releases: number; since: number; company: number | undefined }
    | undefined;
}

export interface PatrolTask extends Travel<PatrolOrder> {
  /** With one point, it goes between that and here. */
  readonly post: Point | undefined;
  next: number;
  legStart: Point;
  legsGoingNowhere: number;
}

/** The move that an idle unit arrived from. */
export interface Rest {
  readonly goal: Rect;
  readonly zone: Zone | undefined;
  readonly formation: Formation | undefined;
  /** Where that left it, and how often it has since had to step back into the zone. */
  readonly at: Point;
  returns: number;
}

export interface Unit extends Member {
  team: string | undefined;
  movementClass: string | undefined;
  mass: number;
  collides: boolean;
  readonly flies: boolean;
  sight: number;
  data: UnitData;
  /** The heading that the host last gave it, which a vector gives back only nearly. */
  givenHeading: number;
  task: Task | undefined;
  queue: Order[];
  rest: Rest | undefined;
  pack: Pack | undefined;
}

/** A unit's followers: how many there are, how many wait for a post or have one, and where the first post lay. */
export interface Pack {
  size: number;
  waiting: number;
  posted: number;
  anchor: Point | undefined;
}

/** What a kind returns: the task's outcome if the event has ended it. */
export type Ending = Outcome | { outcome: Outcome; reason: string } | undefined;
