import type { WorldRoomSettings } from "../world-settings.js";

export interface HostSettings {
  host: string;
  port: number;
  workers?: number;
  maxQueuedSearches?: number;
  redis?: string;
  /** `host[:port][/path]`, or a path alone, which is then added to the host that each client asked for. */
  publicAddress?: string;
  maxRooms: number;
  maxMessageBytes: number;
  drainSeconds: number;
  logLevel: string;
  room: WorldRoomSettings;
}

/** Only a server that is `ready` takes new players. */
export type Status = "starting" | "ready" | "waiting for Redis" | "draining";
