import type { Side } from "../../../shared/commands/orders.js";

/** For each unit's id, a record for each side that has one. */
export type BySide<Entry extends { side: Side }> = Map<number, Entry[]>;

export const isSameSide = (first: Side, second: Side): boolean =>
  first.owner === second.owner && first.team === second.team;

export function entryOf<Entry extends { side: Side }>(
  table: BySide<Entry>,
  id: number,
  side: Side,
): Entry | undefined {
  return table.get(id)?.find((entry) => isSameSide(entry.side, side));
}

export function addEntry<Entry extends { side: Side }>(
  table: BySide<Entry>,
  id: number,
  entry: Entry,
): Entry {
  table.set(id, [...(table.get(id) ?? []), entry]);
  return entry;
}

export function keepEntries<Entry extends { side: Side }>(
  table: BySide<Entry>,
  id: number,
  isKept: (entry: Entry) => boolean,
): void {
  const kept = table.get(id)?.filter(isKept) ?? [];
  if (kept.length > 0) table.set(id, kept);
  else table.delete(id);
}
