// Every call that changes a world: its arguments, each with a reader, and what it does. A command that throws has
// changed nothing. Recordings hold the arguments as they were read, by position, so that order must never change.
import { checkAngle, checkBoolean, checkNumber } from "../../shared/checks.js";
import {
  type Fields,
  type Read,
  readId,
  readOptions,
  readPoint,
  readPoints,
  type Source,
} from "../../shared/commands/fields.js";
import {
  type Arguments,
  definitionOf,
  ORDER_TYPES,
  readersOf,
  readSide,
} from "../../shared/commands/forms.js";
import type { OrderArguments, OrderType, QueueOption } from "../../shared/commands/orders.js";
import type { Point, Rect } from "../../shared/space.js";
import type { SpawnOptions, UnitChanges } from "../../shared/unit-fields.js";
import { lengthOf } from "./base/geometry.js";
import { demolish, place, readSite, type Site, tryPlace } from "./building.js";
import type { Parts } from "./parts.js";
import { ally } from "./teams.js";
import { checkTeam, GAIT_READERS, TRAIT_READERS } from "./traits.js";
import type { PlaceOptions, PushOptions } from "./types.js";
import {
  despawn,
  face,
  living,
  push,
  setGait,
  setPaused,
  setUnit,
  spawn,
  steer,
  stop,
  teleport,
} from "./units.js";

const MAX_PUSH = { length: 4096, durationMs: 60_000 };
const MAX_KEPT_POINTS = 100_000;

export type Ids = readonly number[];

export interface Command<Args = Arguments, Result = unknown> {
  readers: { [Name in keyof Args]: Read<Args[Name]> };
  run(parts: Parts, args: Args): Result;
}

const command = <Args, Result>(
  readers: Command<Args>["readers"],
  run: (parts: Parts, args: NoInfer<Args>) => Result,
): Command<Args, Result> => ({ readers, run });

const optionsOf =
  <Options>(fields: Fields<Options>): Read<Options> =>
  (name, given, source) =>
    readOptions(fields, name, given, source);

/** For a record that may not be left out. */
const recordOf =
  <Record>(fields: Fields<Record>): Read<Record> =>
  (name, given, source) =>
    readOptions(fields, name, given ?? null, source);

const id: Read<number> = readId;
const ids: Read<Ids> = (name, list, source) => {
  if (!Array.isArray(list)) throw new TypeError(`${name} must be an array of unit ids`);
  return list.map((each) => readId(name, each, source));
};

const heading = (name: string, radians: number | null): number | undefined =>
  radians === null ? undefined : checkAngle(name, radians);
const angle: Read<number | null> = (name, radians) => heading(name, radians) ?? null;
const changes = recordOf({ ...TRAIT_READERS, heading } as Fields<UnitChanges>);
const spawnOptions: Read<SpawnOptions> = (name, given, source) =>
  Object.assign(readPoint("spawn", given), changes(name, given, source)) as SpawnOptions;

const offset: Read<Point> = (name, given) => {
  const point = readPoint(name, given);
  checkNumber(`the length of the ${name}`, lengthOf(point.x, point.y), 0, MAX_PUSH.length);
  return point;
};
const pushOptions = optionsOf<PushOptions>({
  durationMs: (name, ms) => checkNumber(name, ms, 0, MAX_PUSH.durationMs),
  through(name, through) {
    if (through === "units" || through === "all") return through;
    throw new TypeError(`${name} must be "units" or "all"`);
  },
});
const direction: Read<Point | undefined> = (name, given) =>
  given === undefined ? given : readPoint(name, given);

const keepConnected = (name: string, points: Point[]): Point[] =>
  readPoints(name, points, 0, MAX_KEPT_POINTS);
const placeOptions = optionsOf<PlaceOptions>({
  keepConnected,
  team: (_name, team) => checkTeam(team),
  gate: checkBoolean,
  displace: checkBoolean,
  onBehalfOf: readSide,
});
const allyName: Read<string> = (name, given) => {
  const team = checkTeam(given);
  if (team === undefined) throw new TypeError(`${name} must be the name of a team`);
  return team;
};
// The grid checks it, and clips it.
const editedArea: Read<Site> = (_name, { x, y, width, height }) => ({ x, y, width, height });

function orderCommand(type: OrderType): Command<{ ids: Ids; options: QueueOption }, number> {
  const { record } = definitionOf(type);
  return {
    readers: { ids, ...readersOf(type) } as never,
    run: ({ dispatcher }, args) => dispatcher.dispatch(type, record(args as never), args.ids, args.options),
  };
}

type OrderCommands = { [Type in OrderType]: Command<{ ids: Ids } & OrderArguments<Type>, number> };

export const COMMANDS = {
  ...(Object.fromEntries(ORDER_TYPES.map((type) => [type, orderCommand(type)])) as unknown as OrderCommands),
  stop: command({ ids }, (parts, { ids }) => stop(parts, ids)),
  steer: command({ id, direction }, (parts, { id, direction }) =>
    steer(parts, parts.roster.get(id), direction),
  ),
  /** Gives what is left of every army's order at once. */
  dispatchAll: command({}, ({ dispatcher }) => dispatcher.flush()),

  spawn: command({ options: spawnOptions }, (parts, { options }) => spawn(parts, options)),
  despawn: command({ id }, (parts, { id }) => despawn(parts, parts.roster.get(id))),
  setUnit: command({ id, changes }, (parts, { id, changes }) =>
    setUnit(parts, parts.roster.get(id), changes),
  ),
  setGait: command({ id, gait: recordOf(GAIT_READERS) }, (parts, { id, gait }) =>
    setGait(parts, parts.roster.get(id), gait),
  ),
  teleport: command({ id, point: readPoint }, (parts, { id, point }) =>
    teleport(parts, parts.roster.get(id), point),
  ),
  push: command({ id, offset, options: pushOptions }, (parts, { id, offset, options }) =>
    push(parts, parts.roster.get(id), offset, options),
  ),
  face: command({ id, angle }, (parts, { id, angle }) => face(parts, parts.roster.get(id), angle)),
  pause: command({ ids }, (parts, { ids }) => setPaused(parts, living(parts, ids), true)),
  resume: command({ ids }, (parts, { ids }) => setPaused(parts, living(parts, ids), false)),

  place: command({ rect: readSite as Read<Site>, options: placeOptions }, (parts, { rect, options }) =>
    place(parts, rect as Rect, options),
  ),
  tryPlace: command(
    { area: editedArea, options: optionsOf<Pick<PlaceOptions, "keepConnected">>({ keepConnected }) },
    (parts, { area, options }) => tryPlace(parts, area, options.keepConnected),
  ),
  demolish: command({ id }, (parts, { id }) => demolish(parts, id)),

  ally: command({ team: allyName, other: allyName, isOn: checkBoolean }, (parts, { team, other, isOn }) =>
    ally(parts, team, other, isOn),
  ),

  /** The host's word on whether a side may know of a unit. */
  reveal: command({ side: readSide, id, isShown: checkBoolean }, ({ knowledge }, { side, id, isShown }) =>
    knowledge?.verdicts.set(side, id, isShown),
  ),
  close: command({}, (parts) => {
    stop(parts, [...parts.roster.byId.keys()]);
    parts.requests.session.close();
    parts.counters.isClosed = true;
  }),
};

export type CommandName = keyof typeof COMMANDS;
export type ArgumentsOf<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]["run"]>[1];
export type ResultOf<Name extends CommandName> = ReturnType<(typeof COMMANDS)[Name]["run"]>;

export const commandNamed = (name: CommandName): Command => COMMANDS[name] as unknown as Command;

export function readArguments({ readers }: Command, given: Arguments, source: Source): Arguments {
  const args: Arguments = {};
  for (const name in readers) args[name] = readers[name](name, given[name], source);
  return args;
}
