import type { Room } from "@colyseus/core";
import type { SaveEvent } from "./keeper.js";
import type { Lease, SaveStore } from "./store.js";

export interface PersistOptions {
  /** From `fileStore` or `redisStore`. Make one for the process, outside the room. */
  store: SaveStore;
  /**
   * The name under which the world is saved. Only one room at a time can use a key. If it is a function, it is
   * called before the room's `onCreate`.
   */
  key: string | ((room: Room) => string);
  /** The time between two saves. Default 5,000. */
  everyMs?: number;
  /** Returns your own JSON, to be saved with the world. It comes back as `plugin.restored.extra`. */
  extra?(): unknown;
  /**
   * After a restore, how long an owner who was connected at the save has to come back before `whenOwnerLeaves`
   * applies. Default 60,000.
   */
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
