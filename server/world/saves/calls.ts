// The calls that change a world, and how a recording keeps their arguments. A host may pass any object that has
// the right fields, such as a unit of its own, and may change it later: so just those fields are copied.
import type * as Api from "../types.js";

type Copy = (argument: never) => unknown;

/** An id that is no number is refused by the world, whatever it is. */
const plain: Copy = (value: unknown) => (Object(value) === value ? null : value);

const listOf =
  (item: Copy): Copy =>
  (list: never[] | undefined) =>
    list && Array.from(list, item);

/** Naming `Type` makes the compiler ask for each field that is ever added to it. */
function fields<Type>(copies: Record<keyof Type, Copy>): Copy {
  const entries = Object.entries<Copy>(copies);
  return (argument: Record<string, never> | undefined) => {
    if (argument === undefined) return undefined;
    const copy: Record<string, unknown> = {};
    for (const [key, copyOf] of entries) if (argument[key] !== undefined) copy[key] = copyOf(argument[key]);
    return copy;
  };
}

/** As JSON, except that a key which the change removes stays, as `undefined`. */
const data: Copy = (changes: Api.UnitData) =>
  Object.entries(changes).map(([key, value]) => [key, JSON.stringify(value)]);

const ids = listOf(plain);
const point = fields({ x: plain, y: plain });
const points = listOf(point);
const rect = fields({ x: plain, y: plain, width: plain, height: plain });
const gait = { speed: plain, turnDistance: plain, turnSpeed: plain, stoppingDistance: plain };
const traits = {
  ...{ owner: plain, team: plain, mass: plain, collides: plain },
  ...{ movementClass: plain, heading: plain, sight: plain, data },
};
const side = fields<Api.Side>({ owner: plain, team: plain });
const anyOrder = { queue: plain, side };
const queue = fields<Api.QueueOption>(anyOrder);

const CALLS = {
  spawn: [fields<Api.SpawnOptions>({ x: plain, y: plain, radius: plain, flies: plain, ...gait, ...traits })],
  despawn: [plain],
  setUnit: [plain, fields<Api.UnitChanges>(traits)],
  setGait: [plain, fields<Api.Gait>(gait)],
  teleport: [plain, point],
  push: [plain, point, fields<Api.PushOptions>({ durationMs: plain })],
  pause: [ids],
  resume: [ids],
  move: [
    ids,
    point,
    fields<Api.MoveOptions & { formation: unknown }>({
      ...anyOrder,
      partial: plain,
      range: plain,
      formation: plain,
    }),
  ],
  approach: [ids, rect, fields<Api.ApproachOptions>({ ...anyOrder, range: plain })],
  follow: [
    ids,
    plain,
    fields<Api.FollowOptions>({
      ...anyOrder,
      range: plain,
      threshold: plain,
      lineOfSight: plain,
      lastSeen: point,
    }),
  ],
  patrol: [ids, points, queue],
  hold: [ids, queue],
  steer: [plain, point],
  stop: [ids],
  place: [rect, fields<Api.PlaceOptions>({ keepConnected: points, team: plain, gate: plain, side })],
  demolish: [plain],
  tryPlace: [rect, fields({ keepConnected: points })],
  reveal: [side, plain, plain],
  close: [],
} satisfies Record<string, Copy[]>;

export type CallName = keyof typeof CALLS;

export const isCallName = (name: string): name is CallName => Object.hasOwn(CALLS, name);

export function storedArguments(name: CallName, args: unknown[]): unknown[] {
  return CALLS[name].map((copy: Copy, index) => copy(args[index] as never));
}

export function liveArguments(stored: unknown[]): unknown[] {
  return stored.map((argument) => {
    const changes = (argument as { data?: [string, string | undefined][] } | undefined)?.data;
    if (!changes) return argument;
    const data = Object.fromEntries(changes.map(([key, json]) => [key, json && JSON.parse(json)]));
    return { ...(argument as object), data };
  });
}
