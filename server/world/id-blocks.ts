// Ids that rise by one would count every side's spawns. So where units may be hidden, each owner and team draws from
// blocks of its own, the first of which is picked by a hash of their names.
import { crc32 } from "./base/hash.js";

const IDS_PER_BLOCK = 1024;
/** Together they stay far enough below 2³¹ for any engine's integers, and two sides seldom meet. */
const FIRST_BLOCKS = 2 ** 20;
/** Past this many, the side that has gone longest without a spawn is forgotten, and will begin another block. */
const MOST_SIDES = 4096;

export interface IdBlocks {
  /** The ids up to here were given out before there were blocks. */
  floor: number;
  /** For each owner and team, as JSON, the last id that it was given. */
  last: Map<string, number>;
  taken: Set<number>;
}

export const newIdBlocks = (floor: number): IdBlocks => ({ floor, last: new Map(), taken: new Set() });

export const copyIdBlocks = ({ floor, last, taken }: IdBlocks): IdBlocks => ({
  floor,
  last: new Map(last),
  taken: new Set(taken),
});

export function takeId({ floor, last, taken }: IdBlocks, owner: string, team: string | undefined): number {
  const name = JSON.stringify([owner, team]);
  const firstBlock = (): number =>
    Math.ceil(floor / IDS_PER_BLOCK) + (crc32(new TextEncoder().encode(name)) % FIRST_BLOCKS);
  let id = last.get(name) ?? firstBlock() * IDS_PER_BLOCK;
  if (id % IDS_PER_BLOCK === 0) {
    while (taken.has(id / IDS_PER_BLOCK)) id += IDS_PER_BLOCK;
    taken.add(id / IDS_PER_BLOCK);
  }
  last.delete(name);
  last.set(name, id + 1);
  if (last.size > MOST_SIDES) last.delete(last.keys().next().value as string);
  return id + 1;
}
