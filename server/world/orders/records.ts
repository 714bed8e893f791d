// What a unit was told, and how far it has got. All of it is plain data: the kinds of order hold no state of their own.
import type { Formation, OrderRecord, OrderType, Side } from "../../../shared/commands/orders.js";
import type { Outcome } from "../../../shared/outcomes.js";
import type { Point, Rect } from "../../../shared/space.js";
import type { PathStatus } from "../../search/routes.js";
import type { Group } from "../formation/groups.js";
import type { Member } from "../formation/member.js";
import type { Zone } from "../places/zone.js";
import type { PathGoal } from "../routing/path-goal.js";

/** What an order means, which is how a save has it. */
export type OrderMeaning<Type extends OrderType = OrderType> = {
  [Each in Type]: OrderRecord<Each> & {
    readonly type: Each;
    readonly number: number;
    /** The client that gave it, where units may be hidden. The order then acts only on what that client knows. */
    readonly side?: Side;
  };
}[Type];

/** It is shared by all its units, and never changes once they have it. */
export type Order<Type extends OrderType = OrderType> = OrderMeaning<Type> & {
  group?: Group;
  /** Whether it was given to several units. */
  isShared?: boolean;
};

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
  uselessPaths: number;
}

/** The move that an idle unit arrived from, or ended `partial`. */
export interface Rest {
  readonly hasArrived: boolean;
  readonly goal: Rect;
  readonly zone: Zone | undefined;
  readonly place: Place | undefined;
  /** Where that left it, and on which tick. */
  readonly at: Point;
  readonly tick: number;
}

/** A unit's place in a formation, which is known by its group's id and has `size` members. */
export interface Place {
  readonly group: number;
  readonly size: number;
  readonly shape: Formation;
  readonly offset: Point;
  readonly facing: Point;
}

export interface Unit extends Member {
  /** The heading that the host last gave it, which a vector gives back only nearly. */
  givenHeading: number;
  task: Task | undefined;
  queue: Order[];
  rest: Rest | undefined;
  /** The goal that an idle unit's last order found no way to. */
  missedGoal: PathGoal | undefined;
  pack: Pack | undefined;
}

/** A unit's followers: how many there are, how many wait for a post or have one, and where the first post lay. */
export interface Pack {
  size: number;
  waiting: number;
  posted: number;
  alignment: Point | undefined;
}

/** What a kind of order returns for an event: the task's outcome, if that has ended it. */
export type Ending = Outcome | { outcome: Outcome; reason: string } | undefined;
