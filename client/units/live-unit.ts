import type { Activity } from "../../shared/commands/orders.js";
import type { SyncedUnit } from "../../shared/protocol.js";
import type { Scale } from "../scale.js";
import { UnitTrack } from "./unit-track.js";

const NO_DATA = Object.freeze({});

/** A unit as it should be drawn. The object lives as long as the unit is in view; `update()` moves it. */
export interface NavUnit {
  readonly id: number;
  readonly owner: string;
  readonly team?: string;
  readonly radius: number;
  readonly x: number;
  readonly y: number;
  /** Radians from the x axis towards the y axis. */
  readonly heading: number;
  /** In cells a second, or in pixels a second with a `scale`. It is 0 at rest. */
  readonly speed: number;
  readonly activity: Activity;
  /** Your own fields, as the server set them. Each change brings a new object. */
  // biome-ignore lint/suspicious/noExplicitAny: like the result of JSON.parse, it has the shape that the game gave it
  readonly data: Readonly<Record<string, any>>;
}

/** A unit as the game sees it: its motion, and what the server says that it is. */
export class LiveUnit extends UnitTrack implements NavUnit {
  owner = "";
  radius = 0;
  team: string | undefined;
  activity: Activity = "idle";
  data: NavUnit["data"] = NO_DATA;
  /** Kept by `LiveUnits`: its place in the list, and the number of the last patch that held it. */
  index = 0;
  putInPatch = 0;
  private dataText: string | undefined;

  constructor(
    readonly id: number,
    synced: SyncedUnit,
    scale: Scale,
  ) {
    super(synced, scale);
    this.radius = scale.pixels(synced.radius);
    this.readTraits();
  }

  /** Returns whether its owner, team or data changed. */
  readTraits(): boolean {
    const { owner, team, activity, data } = this.synced;
    this.activity = activity ?? "idle";
    if (owner === this.owner && team === this.team && data === this.dataText) return false;
    if (data !== this.dataText) this.data = data ? JSON.parse(data) : NO_DATA;
    this.owner = owner;
    this.team = team;
    this.dataText = data;
    return true;
  }
}
