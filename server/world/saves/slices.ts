import type { Coroutine } from "../../search/coroutine.js";

/** How many units, orders or routes are dealt with between two pauses. */
export const ITEMS_PER_SLICE = 128;

export function* mapInSlices<Item, Result>(
  items: Item[],
  convert: (item: Item) => Result,
): Coroutine<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(convert(item)) % ITEMS_PER_SLICE === 0) yield;
  return results;
}
