import type { WorldRoomSettings } from "../room/world-settings.js";

export interface HostSettings {
  host: string;
  port: number;
  workers?: number;
  maxQueuedSearches?: number;
  redis?: string;
  /** `host[:port][/path]`, or a path alone, which is then added to the host that each client asked for. */
  publicAddress?: string;
  /** The folder of saved rooms. With `redis`, they are saved there instead. */
  data?: string;
  saveSeconds: number;
  keepOldMaps: boolean;
  patchMap: boolean;
  forgetDays?: number;
  maxSavedRooms: number;
  /** The folder of recordings. */
  record?: string;
  maxRooms: number;
  maxMessageBytes: number;
  drainSeconds: number;
  logLevel: string;
  /** Under fog too, anyone may read `/metrics`. */
  openMetrics: boolean;
  room: WorldRoomSettings;
}

/** Only a server that is `ready` takes new players. */
export type Status = "starting" | "ready" | "waiting for Redis" | "draining";
