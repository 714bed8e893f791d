import { FileError } from "../../world/saves/file.js";
import type { World } from "../../world/world.js";
import { decodeRoom, type RoomFile, type RoomHeader } from "./room-file.js";
import type { SaveStore, WriteOptions } from "./store.js";

export interface LastSave {
  world: World;
  header: RoomHeader;
  /** What was wrong with the latest save, if this is the previous one. */
  damage?: string;
  /** What the next write must spare. */
  toKeep: WriteOptions;
}

/** Opens a key's latest sound save. Nothing only if the key has none at all. */
export async function openLastSave(
  store: SaveStore,
  key: string,
  restore: (file: RoomFile) => World,
): Promise<LastSave | undefined> {
  const now = Date.now();
  function open(bytes: Buffer): LastSave {
    const { world: saved, ...header } = decodeRoom(bytes);
    if (header.key !== key && header.key?.toLowerCase() === key.toLowerCase())
      throw new Error(`this folder does not tell it from the key ${JSON.stringify(header.key)}`);
    const world = restore({ ...header, world: saved });
    return { world, header, toKeep: { aside: world.levelChange ? { [`before-patch-${now}`]: bytes } : {} } };
  }

  const latest = await store.read(key, "latest");
  let damage = new Error("it is missing");
  try {
    if (latest) return open(latest);
  } catch (error) {
    // To go on from the previous save past a newer format, or past a level that does not fit, would lose the latest.
    if (!(error instanceof FileError) || error.code === "newer") throw error;
    damage = error;
  }
  const previous = await store.read(key, "previous");
  if (!previous && latest) throw damage;
  if (!previous) return undefined;
  const opened = open(previous);
  const aside = { ...opened.toKeep.aside, ...(latest && { [`damaged-${now}`]: latest }) };
  return { ...opened, damage: damage.message, toKeep: { aside, keepPrevious: true } };
}
