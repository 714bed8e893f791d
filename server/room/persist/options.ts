import type { Room } from "@colyseus/core";
import type { SaveEvent } from "./keeper.js";
import type { Lease, SaveStore } from "./store.js";

export interface PersistOptions {
  /** From `fileStore` or `redisStore`. Make one for the process, outside the room. */
  store: SaveStore;
  /** Any string. One room at a time holds it. A function is called before the room's `onCreate`. */
  key: string | ((room: Room) => string);
  /** Default 5,000. */
  everyMs?: number;
  /** JSON of the game's own, saved with the world. It comes back as `plugin.restored.extra`. */
  extra?(): unknown;
  /** How long after a restore `whenOwnerLeaves` waits for an owner who was connected at the save. Default 60,000. */
  graceMs?: number;
  /** @internal */
  host?: PersistHost;
}

/** @internal What `serve` decides for its rooms in the plugin's place. */
export interface PersistHost {
  /** If the key has been taken for the room already. */
  lease(): Lease | undefined;
  /** Whether the room's map is the level of a save that has this `extra`. It may throw to refuse the save. */
  isLevelOf(extra: unknown): boolean;
  /** Asked as the room ends. If not, its saves are deleted. */
  isWorthKeeping(): boolean;
  onEvent(event: SaveEvent, cause?: Error): void;
}

export interface Restored {
  /** What `persist.extra` gave. */
  // biome-ignore lint/suspicious/noExplicitAny: only the game knows what it keeps here.
  extra: any;
}
