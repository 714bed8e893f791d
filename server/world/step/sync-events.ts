import type { Crossing } from "../../../shared/protocol.js";
import type { SearchTiming } from "../../search/routes.js";
import type { MoveLog } from "../bodies/move-log.js";

/** What a room must know to keep its clients' copies. It reads them after each step and each command, never during. */
export class SyncEvents {
  /** `handle` is a small index that is the unit's own while it lives. */
  readonly spawned: { id: number; handle: number }[] = [];
  readonly despawned: number[] = [];
  /** The units whose traits or pause have changed. */
  readonly changed: number[] = [];
  /** The units whose present order, queue or steering has changed. */
  readonly reordered: number[] = [];
  /** The units that got a new path, or lost theirs. */
  readonly rerouted: number[] = [];
  /** The units that were set down somewhere, as by a teleport or a link. */
  readonly jumped: number[] = [];
  readonly enteredLinks: Crossing[] = [];
  readonly searches: { timing: SearchTiming; owner: string }[] = [];
  private readonly lists: unknown[][] = Object.values(this);

  clear(): void {
    for (const list of this.lists) if (list.length > 0) list.length = 0;
  }
}

export interface SyncListener {
  /** `moves` holds each unit that moved or turned, and each once more after it stops. A unit's last record counts. */
  read(events: SyncEvents, moves: MoveLog): void;
  /** Whether the routes still waiting are better left to the next tick. A world has no clock of its own. */
  isTickLate(): boolean;
}

/** What the parts of a world have of a listener. Both are undefined while there is none. */
export interface EventSink {
  events: SyncEvents | undefined;
  isTickLate: (() => boolean) | undefined;
}
