// A command as a recording holds it: its arguments by position. A unit's `data` is a list of keys and their JSON, so
// that a key which the change removes stays, as `undefined`.
import type { Arguments } from "../../../shared/commands/forms.js";
import { type CommandName, commandNamed } from "../commands.js";

function withData<Data>(argument: unknown, convert: (data: Data) => unknown): unknown {
  const data = (argument as { data?: Data } | undefined)?.data;
  return data ? { ...(argument as object), data: convert(data) } : argument;
}

export function storedArguments(args: Arguments): unknown[] {
  const toPairs = (data: object): unknown =>
    Object.entries(data).map(([key, value]) => [key, JSON.stringify(value)]);
  return Object.values(args).map((argument) => withData(argument, toPairs));
}

export function liveArguments(name: CommandName, stored: unknown[]): Arguments {
  const toData = (pairs: [string, string | undefined][]): unknown =>
    Object.fromEntries(pairs.map(([key, json]) => [key, json && JSON.parse(json)]));
  const names = Object.keys(commandNamed(name).readers);
  return Object.fromEntries(names.map((key, index) => [key, withData(stored[index], toData)]));
}
