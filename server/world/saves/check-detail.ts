import { FORMATIONS, type OrderType } from "../../../shared/commands/orders.js";
import { MAX_PENALTY } from "../../../shared/space.js";
import { DRIVEN } from "../bodies/bodies.js";
import { pack } from "./check-knowledge.js";
import { areaOn } from "./check-meaning.js";
import * as is from "./checks.js";
import type { SavedWorld } from "./format.js";
import { DETAIL_COLUMNS, type Detail } from "./snapshot.js";

const { boolean, count, each, finite, integer, length, listOf, number, optional, point, record, string } = is;

const ids = listOf(count, Set);
const anyNumber = number(-Infinity, Infinity);
const direction = number(-2, 2);
const step = number(-20_000, 20_000);
const radius = number(0.01, 16);
const zone = record({ ...each("x y", is.coordinate), ...each("width height reach", length) });
const unitOrders = listOf(record({ order: count }));
const detourQueue = record({ waiting: ids, credit: finite });
const goal = record({ ...each("x y", is.coordinate), range: length, beside: optional(record({ zone })) });
const followState = is.anyOf(
  record({ name: is.oneOf("chasing", "closing", "investigating") }),
  record({ name: is.oneOf("posted"), post: point }),
  record({ name: is.oneOf("waiting"), target: point }),
);
const TASKS: Partial<Record<OrderType, is.Check>> = {
  patrol: record({ tripStart: point }),
  follow: record({ state: followState, setbacks: optional(record({ posts: listOf(point) })) }),
};
const place = record({ offset: point, facing: record(each("x y", direction)) });
const muster = record(each("fewest most slowest", anyNumber));
const march = record({
  shape: is.oneOf(...FORMATIONS),
  members: listOf(count),
  offsets: optional(is.mapOf(count, point)),
  goal: point,
  facing: record(each("x y", direction)),
  line: listOf(record({ ...each("x y", is.coordinate), at: finite })),
  ...each("progress pace", finite),
  ...each("slowest lag laidAt", anyNumber),
  round: record(each("slowest lag", anyNumber)),
});

const COLUMNS: Record<string, is.Check> = {
  mode: integer(0, DRIVEN),
  ...each("vx vy", step),
  ...each("legX legY facingX facingY", direction),
  ...each("aimX aimY", is.coordinate),
  ...each("swerve braking wariness", number(-100, 100)),
  beyond: number(0, Number.MAX_VALUE),
  remaining: finite,
  paceLimit: number(0, Infinity),
  ceiling: integer(0, MAX_PENALTY),
};

/** Whatever the simulation uses as an index, a size or a place. `resume` checks that the parts agree. */
export function checkDetail(detail: Detail, saved: SavedWorld): void {
  const { width, height } = saved.grid;
  const cell = integer(0, width * height - 1);
  const cells = listOf(cell, Int32Array);
  const spot = record({ x: number(-1, width + 1), y: number(-1, height + 1) });
  const area = areaOn(saved.grid);
  const changes = listOf((change) => area(change) ?? record(each("effects revision", count))(change));
  const oneEach =
    (like: unknown[], item: is.Check): is.Check =>
    (list) =>
      listOf(
        item,
        list instanceof Uint8Array ? Uint8Array : list instanceof Int32Array ? Int32Array : Array,
      )(list) ?? record({ length: is.oneOf(like.length) })(list);

  const task = record({
    started: boolean,
    status: is.oneOf(undefined, "found", "partial", "unreachable"),
    ...each("aimedAt formerPost home point offset", optional(point)),
    range: optional(length),
  });
  const unit = record({
    givenHeading: finite,
    stance: is.oneOf(undefined, "holding", "firm"),
    path: optional(record({ cell, left: finite, end: point, detour: optional(listOf(point)) })),
    ticket: integer(-1),
    holdUp: optional(record({})),
    plannedAt: count,
    cuts: optional(
      record({
        doors: listOf(record({ key: string, tick: count })),
        ...each("waitUntil stood", count),
        longestWait: finite,
      }),
    ),
    steering: optional(point),
    knockback: optional(record({ x: step, y: step, ticks: integer(1) })),
    faces: optional(record(each("x y", direction))),
    landing: optional(record({ x: number(0, width), y: number(0, height) })),
    crossing: optional(record({ link: count, exit: cell, ticks: finite })),
    step: optional(record(each("from to", cell))),
    intent: optional(
      record({
        due: anyNumber,
        next: optional(integer(-1, width * height - 1)),
        choices: optional(record(each("onward astray", listOf(cell)))),
      }),
    ),
    charge: optional(record(each("x y", direction))),
    reservation: optional(record({ gathering: count, spot: optional(spot) })),
    exit: optional(spot),
    missedGoal: optional(goal),
    task: optional(task),
    rest: optional(record({ goal: point, at: point, zone: optional(zone), place: optional(place) })),
    pack: optional(pack),
  });
  const ticket = record({
    ...each("serial revision applied", count),
    holders: integer(1),
    owner: string,
    units: listOf(count),
    goal,
    query: record({
      starts: cells,
      goal: record(each("x y", integer(-Number.MAX_SAFE_INTEGER))),
      range: length,
      ends: optional(cells),
      maxCost: optional(length),
    }),
    answer: optional((answer) => (Array.isArray(answer) ? undefined : record({ failure: string })(answer))),
  });
  const gathering = record({
    ...each("id group offered areaSize formerSize", count),
    ...each("radius largest", radius),
    ...each("members newcomers", ids),
    ...each("sample matchAt wakeAt", finite),
    goalCell: cell,
    zone: optional(zone),
  });
  const frame = record({
    places: is.where(
      (bytes: Uint8Array) => bytes instanceof Uint8Array && bytes.length === 16 * saved.units.length,
    ),
    reach: length,
    ...each("strays jumped", listOf(count)),
  });
  const columns = DETAIL_COLUMNS.map((name) => [name, oneEach(saved.units, COLUMNS[name] ?? anyNumber)]);
  const whole = record({
    units: oneEach(saved.units, unit),
    motion: record(Object.fromEntries(columns)),
    hasRelations: boolean,
    spent: listOf(length),
    ...each("releases lastGathering", count),
    changes: record({
      ...each("revision handledAt openedAt closedAt harmedAt", count),
      ...each("pending harms", changes),
    }),
    oldWalls: optional(record({ area, cells: listOf(integer(0, 1), Uint8Array) })),
    gateTeams: listOf(string),
    atLinks: listOf(count),
    parts: record({
      pathChecks: record({ nextSlot: count }),
      flickers: record({ waiting: ids }),
      shortCuts: record(each("known fresh", listOf(area))),
      evictions: record({ waiting: listOf(count), perTick: count, buried: ids }),
      facings: record({ turning: ids }),
      history: optional(record({ frames: listOf(frame), jumps: ids })),
      detours: record(each("barred jammed", detourQueue)),
    }),
    tickets: listOf(ticket),
    dropped: listOf(record({ orders: listOf(count), outcome: is.outcome })),
    requests: record({
      lastSerial: count,
      ...each("fresh repeats", ids),
      backlogs: is.mapOf(string, ids),
    }),
    events: record({
      ...each("started noWay outcomes", unitOrders),
      watched: is.mapOf(count, count),
    }),
    gatherings: listOf(gathering),
    recentGroups: listOf(record({ key: string })),
    orders: oneEach(saved.orders, record({})),
    groups: listOf(
      record({
        ...each("id givenAt", count),
        size: finite,
        radii: record({}),
        march: optional(march),
        beat: optional(record({ middle: point, ...each("last next", muster) })),
      }),
    ),
  });
  is.check("detail", detail, whole);
  for (const [slot, { order }] of saved.units.entries()) {
    const { landing, knockback } = detail.units[slot];
    is.demand(!landing || knockback?.passesUnits, "a unit lands without a leap");
    const check = order === undefined ? undefined : TASKS[saved.orders[order].type];
    if (check) is.check("a task", detail.units[slot].task, check);
  }
}
