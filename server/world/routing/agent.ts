import type { Point } from "../../../shared/space.js";
import { DRIVEN, FIRM, FIXED, WALKING, YIELDING } from "../bodies/bodies.js";
import type { Body } from "../bodies/roster.js";
import type { Zone } from "../places/zone.js";
import type { Path } from "./path.js";

/** A unit as routing knows it. */
export interface Agent extends Body {
  paused: boolean;
  stance: "holding" | "firm" | undefined;
  /** What it is walking, which may still be the path of a superseded order. */
  path: Path | undefined;
  /** The one search whose answer it will accept: see `PathRequests`. */
  ticket: number;
  holdUp: HoldUp | undefined;
  /** The revision of the map up to which it knows of no much shorter way. */
  plannedAt: number;
  cuts: Cuts | undefined;
  /** The direction in which it is steered, and whether it moves in the coming tick. */
  steering: (Point & { waits: boolean }) | undefined;
  /** The direction that it has been told to look in. */
  faces: Point | undefined;
  knockback: Knockback | undefined;
  /** The link that it has entered. It stands at the entrance until `ticks` is 0 and there is room at the exit. */
  crossing: { link: number; exit: number; ticks: number } | undefined;
  /** While it stands in a new wall and waits to be evicted: where it will come out. */
  exit: Point | undefined;
  /** In a tile-locked world: the cells that it is between, and what it means to do next. */
  step: { from: number; to: number } | undefined;
  intent: Intent | undefined;
  /** If its last move ended at its goal, or as near as it could: when, and in which zone. */
  readonly rest: { readonly tick: number; readonly zone: Zone | undefined } | undefined;
}

/** The step of a push, and how many more of them there are. A leap goes by the unit's `landing` instead. */
export interface Knockback extends Point {
  ticks: number;
  /** Whether the unit takes no room until it is over. */
  passesUnits: boolean;
  hasMetWall: boolean;
}

/** The cells beside a walker that get it on, and those that do not, each with the best first. */
export interface Ranking {
  onward: number[];
  astray: number[];
}

/** What a walker on tiles brings to the contest for cells. Its parts are replaced, never changed. */
export interface Intent {
  /** The tick on which it would have arrived, had it been alone, less `creditStep`. The earlier has the right of way. */
  due: number;
  /** The cell that its path goes on to, or -1 at its end or a link. Unset until the path has been checked. */
  next: number | undefined;
  /** Once it has looked round. */
  choices: Ranking | undefined;
  /** Whether its last step lost it ground. */
  isAstray: boolean;
  /** The unit that it lets out of a dead end, and the cell that this was in. */
  letsOut: { id: number; cell: number } | undefined;
}

/** The edits that have closed a walker's path during its present order. */
export interface Cuts {
  /** The latest first. */
  doors: readonly { key: string; revision: number; tick: number }[];
  /** While it waits for the first to open again, and so searches for no other way: until when. Otherwise 0. */
  waitUntil: number;
  /** In seconds. */
  longestWait: number;
  /** For how many ticks it has stood and waited. */
  stood: number;
}

/** What is known of a walker that other units have slowed. */
export interface HoldUp {
  /** The last tick on which a walker just beside it made headway. */
  queueMovedAt: number;
  /** When it may next look for a way round. */
  detourAt: number;
  /** When it may next ask for a new route. */
  searchAt: number;
  /** Under fog: how many of its searches have found units anew. */
  discoveries?: number;
  /** If units bar every way: the count of openings when that was last seen. */
  barredAt: number | undefined;
  /** The count of openings when it last found a way, which outdates earlier news of a barred one. */
  foundAt?: number;
}

export function modeOf(agent: Agent): number {
  if (agent.knockback || agent.crossing) return DRIVEN;
  if (agent.paused || agent.stance === "holding") return FIXED;
  if (agent.steering) return DRIVEN;
  if (agent.path) return WALKING;
  if (agent.traits.speed === 0) return FIXED;
  return agent.stance === "firm" ? FIRM : YIELDING;
}
