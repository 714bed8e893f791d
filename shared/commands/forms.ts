// An order has three forms: the arguments of a call, a client's message, and a saved record. These go between them.
import { checkBoolean } from "../checks.js";
import { type Fields, readOptions, type Source } from "./fields.js";
import {
  ORDERS,
  type OrderDefinition,
  type Orders,
  type OrderType,
  type QueueOption,
  type Side,
} from "./orders.js";

/** A call's arguments by name, in their order. */
export type Arguments = Record<string, unknown>;
type Readers = Record<string, (name: string, value: never, source: Source) => unknown>;

export const ORDER_TYPES = Object.keys(ORDERS) as OrderType[];

export const definitionOf = (type: OrderType): OrderDefinition => ORDERS[type];

export const readSide = (_name: string, { owner, team }: Side): Side => ({ owner, team });

const ANY_ORDER: Fields<QueueOption> = {
  queue: checkBoolean,
  onBehalfOf: (name, side, { isClient }) => (isClient ? undefined : readSide(name, side)),
  overTicks: (name, flag, { isClient }) => (isClient ? undefined : checkBoolean(name, flag)),
};

const READERS = new Map(
  ORDER_TYPES.map((type): [OrderType, Readers] => {
    const { subject, options } = definitionOf(type);
    const fields = { ...ANY_ORDER, ...options };
    const read: Readers[string] = (name, given, source) => readOptions(fields, name, given, source);
    return [type, subject ? { [subject.name]: subject.read, options: read } : { options: read }];
  }),
);

/** For each argument of an order's call that follows the ids. */
export const readersOf = (type: OrderType): Readers => READERS.get(type) as Readers;

/** Checks a client's message, and copies the fields that its kind of order has. */
export function readMessage<Type extends OrderType>(
  type: Type,
  message: Arguments,
  source: Source,
): Orders[Type] {
  const order = {};
  for (const [name, read] of Object.entries(readersOf(type))) {
    if (isFlattened(name)) Object.assign(order, read("", message as never, source));
    else Object.assign(order, { [name]: read(name, message[name] as never, source) });
  }
  return order as Orders[Type];
}

/** The arguments of the call that gives the order in a message. */
export function argumentsOfMessage(type: OrderType, message: object): Arguments {
  const args: Arguments = {};
  for (const name in readersOf(type)) args[name] = isFlattened(name) ? message : (message as Arguments)[name];
  return args;
}

/** Checks a saved record, and makes it anew. */
export function readRecord(type: OrderType, saved: object, source: Source): object {
  const args: Arguments = {};
  for (const [name, read] of Object.entries(readersOf(type)))
    args[name] = read(name, (name === "options" ? saved : (saved as Arguments)[name]) as never, source);
  return definitionOf(type).record(args as never);
}

/** In a message, the fields of these arguments stand beside `units`. */
const isFlattened = (name: string): boolean => name === "goal" || name === "options";
