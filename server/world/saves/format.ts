// What a save means, by name: the part that every later release must read. Fields may be added, and none may be
// renamed or change its sense. How far the simulation had got with all this is `Detail`, in snapshot.ts.

import type { Alliance } from "../../../shared/alliances.js";
import type { OrderOutcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Gait, Traits } from "../../../shared/unit-fields.js";
import type { GridData } from "../../grid/grid-data.js";
import type { PathLink, PathStatus } from "../../search/routes.js";
import type { IdBlocks } from "../id-blocks.js";
import type { OrderMeaning } from "../orders/records.js";
import type { Structure, WorldRules } from "../types.js";

export interface SavedWorld {
  rules: WorldRules;
  /** With the cells under structures blocked. */
  grid: GridData;
  tick: number;
  /** The highest ids and order number ever given out. */
  lastUnit: number;
  lastOrder: number;
  lastStructure: number;
  /** If units may be hidden, or ever could, what each side has had of the ids. */
  idBlocks?: IdBlocks;
  /** The units' ids, if that is not their rising order. */
  oldestFirst?: number[];
  isClosed: boolean;
  structures: Structure[];
  /** The cells, each as `y * width + x`, that stay blocked when the structure on them goes. Left out if none. */
  wallsBeneath?: number[];
  /** Oldest first. Left out if none. */
  allies?: readonly Alliance[];
  units: SavedUnit[];
  orders: SavedOrder[];
  routes: SavedRoute[];
  /** Those that no `step()` has returned yet. */
  outcomes: OrderOutcome[];
}

export interface SavedTraits extends Omit<Traits, "data" | keyof Gait> {
  /** JSON. */
  data: string;
  gait: Required<Gait>;
}

export interface SavedUnit extends Point, SavedTraits {
  id: number;
  /** A unit vector. */
  headingX: number;
  headingY: number;
  /** Unit vectors: the way that it looks, if that is not its heading, and the way that it has been told to `face`. */
  facing?: Point;
  faces?: Point;
  /** While a push takes it through units or walls: near where it is to find room. */
  landing?: Point;
  paused: boolean;
  steering: Point | undefined;
  /** Its present order and its queued ones, as positions in `orders`. */
  order: number | undefined;
  queue: number[];
  /** Whether `started` has told of the present order. */
  started: boolean;
  /** The tick until which a move waits for a route that has been cut. */
  waitUntil?: number;
  /** The point that it is making for, and for a patrol of one point the other end. */
  patrol: { next: number; post: Point | undefined } | undefined;
  /** A position in `routes`, and the corner of that route ahead of the unit. */
  route: number | undefined;
  corner: number | undefined;
}

/** `lastSeen` is where the order's side, if it has one, last saw its target. */
export type SavedOrder = OrderMeaning & { lastSeen?: Point };

export interface SavedRoute {
  status: PathStatus;
  /** Its corners, each as `y * width + x` of the top left cell under a unit. */
  cells: Int32Array;
  links: PathLink[] | undefined;
  /** It goes on to that corner of an earlier route. */
  tail: { route: number; index: number } | undefined;
  lastCell: number;
  straights: number;
  diagonals: number;
}
