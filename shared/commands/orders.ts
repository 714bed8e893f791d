// Each kind of order, defined once. The checks on a host's call, a client's message, the argument of `canOrder`, and
// what a recording and a save hold all follow from here. What a unit does about it is in server/world/orders.
import { checkBoolean, checkNumber } from "../checks.js";
import type { Point, Rect } from "../space.js";
import { type Fields, readId, readLength, readPoint, readPoints, type Source } from "./fields.js";

export const MAX_PATROL_POINTS = 64;
/** The longest side of a rectangle to approach, and the longest range from it. Its whole rim is looked at. */
export const MAX_APPROACH_LENGTH = 1024;

export type Formation = "keep" | "box" | "line" | "column";
export const FORMATIONS: readonly Formation[] = ["keep", "box", "line", "column"];

/** A client as the world knows it. It sees what the units of its owner and of its team do. */
export interface Side {
  readonly owner: string;
  readonly team: string | undefined;
}

export interface QueueOption {
  /** Do this after the unit's present orders, instead of superseding them. */
  queue?: boolean;
  /** @internal The client that gave the order, whose sight limits it. */
  onBehalfOf?: Side;
  /** @internal An army may be given it over a few ticks. */
  overTicks?: boolean;
}

export interface MoveOptions extends QueueOption {
  /** Go as near as possible if the goal cannot be reached. Default true. */
  partial?: boolean;
  /** Stop once this near to the goal. Default 0. */
  range?: number;
  /** March in a shape, at the speed of the slowest unit. "keep" is the shape in which the units stand now. */
  formation?: Formation;
  /** End `unreachable`, without moving, if the route costs more than this many straight steps. Default: no limit. */
  maxCost?: number;
  /** If an edit cuts the only route, how long to wait for it to open again. It may be `Infinity`. Default 2,000. */
  waitMs?: number;
}

export interface ApproachOptions extends QueueOption {
  /** Stop with the unit's edge this near to the rectangle. Default 0.25. */
  range?: number;
}

export interface FollowOptions extends QueueOption {
  /** Wait once this near to the target, between centres. Default: a gap of 0.25 between the two discs. */
  range?: number;
  /** How far the target moves before the follower searches again. Default 0.5. */
  threshold?: number;
  /** Go on until the target is in sight as well as in range. */
  lineOfSight?: boolean;
}

/** What a client sends with each kind of order, beside its `units`. */
export interface Orders {
  move: Point & MoveOptions;
  follow: { target: number } & Omit<FollowOptions, "threshold">;
  patrol: { points: Point[] } & QueueOption;
  hold: QueueOption;
  approach: Rect & ApproachOptions;
}

export type OrderType = keyof Orders;

/** What a unit is doing: its present order, if it has one. */
export type Activity = "idle" | OrderType | "steer";

/** The stream gives an activity by this number, so a new one takes the next. */
export const ACTIVITY_NUMBERS: Record<Activity, number> = {
  idle: 0,
  move: 1,
  follow: 2,
  patrol: 3,
  hold: 4,
  approach: 5,
  steer: 6,
};

export interface OrderDefinition {
  /** The argument that follows the ids, if any. A message has the fields of a `goal` beside its others. */
  subject?: { name: string; read(name: string, value: never, source: Source): unknown };
  options: Fields<unknown>;
  /** What the world keeps of the order, defaults filled in. Saves hold it, so no field may change its name or sense. */
  record(args: never): object;
}

type Own<Options> = Fields<Omit<Options, keyof QueueOption>>;

export const ORDERS = {
  move: {
    subject: { name: "goal", read: readPoint },
    options: {
      partial: checkBoolean,
      range: readLength,
      formation: readFormation,
      maxCost: readLimit,
      waitMs: readLimit,
    } satisfies Own<MoveOptions>,
    record({ goal: { x, y }, options = {} }: { goal: Point; options?: MoveOptions }) {
      const { range = 0, partial = true, formation, maxCost, waitMs } = options;
      return { goal: { x, y, width: 0, height: 0 }, range, partial, formation, maxCost, waitMs };
    },
  },
  follow: {
    subject: { name: "target", read: readId },
    options: {
      range: readLength,
      threshold: (name, length, { isClient }) => (isClient ? undefined : readLength(name, length)),
      lineOfSight: checkBoolean,
    } satisfies Own<FollowOptions>,
    record({ target, options = {} }: { target: number; options?: FollowOptions }) {
      const { range, threshold = 0.5, lineOfSight = false } = options;
      return { target, range, threshold, lineOfSight };
    },
  },
  patrol: {
    subject: { name: "points", read: (name, points) => readPoints(name, points, 1, MAX_PATROL_POINTS) },
    options: {},
    record: ({ points }: { points: readonly Point[]; options?: QueueOption }) => ({ points }),
  },
  hold: {
    options: {},
    record: (_: { options?: QueueOption }) => ({}),
  },
  approach: {
    subject: { name: "goal", read: readApproached },
    options: {
      range: (name, range) => checkNumber(name, range, 0, MAX_APPROACH_LENGTH),
    } satisfies Own<ApproachOptions>,
    record({ goal, options = {} }: { goal: Point & Partial<Rect>; options?: ApproachOptions }) {
      const unset = { formation: undefined, maxCost: undefined, waitMs: undefined };
      return { goal: goal as Rect, range: options.range ?? 0.25, partial: true, ...unset };
    },
  },
} satisfies Record<OrderType, OrderDefinition>;

export type OrderArguments<Type extends OrderType> = Parameters<(typeof ORDERS)[Type]["record"]>[0];
export type OrderRecord<Type extends OrderType> = ReturnType<(typeof ORDERS)[Type]["record"]>;

function readLimit(name: string, limit: number): number {
  return checkNumber(name, limit, 0, Infinity);
}

function readFormation(name: string, formation: Formation, { tileLocked }: Source): Formation {
  if (!FORMATIONS.includes(formation))
    throw new RangeError(`${name} must be one of ${FORMATIONS.join(", ")}`);
  if (tileLocked) throw new RangeError(`a tile-locked world cannot move in formation ("${formation}")`);
  return formation;
}

function readApproached(name: string, rect: Point & Partial<Rect>): Rect {
  const { x, y } = readPoint(name && "rect", rect);
  const width = checkNumber("width", rect.width ?? 1, 0.01, MAX_APPROACH_LENGTH);
  return { x, y, width, height: checkNumber("height", rect.height ?? 1, 0.01, MAX_APPROACH_LENGTH) };
}
