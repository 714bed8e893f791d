// How much a document may take in memory, in the words of tokens.ts. A few bytes can claim any number of values, and
// a world of identical units really is that small, so a file's size alone cannot tell. A document gets enough for all
// that has a fixed limit, and earns the rest as it is read, by each plausible item of the lists that have none.
// Junk earns nothing, and soon runs out.
import type { OrderOutcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import { MAX_PATROL_POINTS } from "../commands.js";
import type { Parts } from "../parts.js";
import type { SavedOrder, SavedRoute, SavedUnit } from "./format.js";
import { WORDS_PER_OBJECT } from "./tokens.js";

/** Covers the most structures and links, a full batch of entries, and much to spare. */
const BASE_WORDS = 2 ** 23;
const WORDS_PER_FILE_BYTE = 2;
/** The most that one takes in the meaning or in the detail, with all that hangs on it and room for new fields. */
const WORDS = { unit: 1024, order: 512, route: 128, outcome: 128, point: WORDS_PER_OBJECT + 3 };

/** Each is told the values at one path, such as `units[]`, as soon as they are read. */
export type Watchers = Record<string, (value: never) => void>;

export class Allowance {
  words: number;
  /** A list of cells, which is an `Int32Array`, is free up to the size of the grid. */
  cells = 0;

  constructor(fileBytes: number) {
    this.words = BASE_WORDS + WORDS_PER_FILE_BYTE * fileBytes;
  }

  /** What the meaning earns is also there for the detail, which has the same units and orders. */
  fromMeaning(): Watchers {
    const last = { unit: 0, order: 0 };
    let previous: OrderOutcome | undefined;
    const isNewUnit = numbering(() => last.unit);
    const isNewOrder = numbering(() => last.order);
    return {
      lastUnit: (id: number) => (last.unit = id),
      lastOrder: (number: number) => (last.order = number),
      "grid.cells": (planes: unknown) => {
        if (!(planes instanceof Uint8Array)) return;
        this.cells = planes.length / 3;
        // For the walls beneath structures.
        this.words += this.cells;
      },
      "units[]": (unit?: SavedUnit) => {
        if (unit?.gait && isPoint(unit) && isNewUnit(unit.id)) this.words += WORDS.unit;
      },
      "orders[]": (order?: SavedOrder) => {
        if (typeof order?.type !== "string" || !isNewOrder(order.number)) return;
        const points = order.type === "patrol" && Array.isArray(order.points) ? order.points.length : 0;
        this.words += WORDS.order + WORDS.point * Math.min(points, MAX_PATROL_POINTS);
      },
      "routes[]": this.routeWatcher(() => last.unit),
      "outcomes[]": (outcome?: OrderOutcome) => {
        const isNew = outcome?.unit !== previous?.unit || outcome?.order !== previous?.order;
        if (isNew && outcome?.outcome && outcome.order <= last.order) this.words += WORDS.outcome;
        previous = outcome;
      },
    };
  }

  fromEntries({ grid, counters }: Parts): Watchers {
    this.cells = grid.width * grid.height;
    return {
      "[].args[].keepConnected": (points: unknown) => {
        if (Array.isArray(points) && points.every(isPoint)) this.words += WORDS.point * points.length;
      },
      "[].stale.routes[]": this.routeWatcher(() => counters.lastUnit),
    };
  }

  /** A unit has one route, and may have been sent the next. */
  private routeWatcher(lastUnit: () => number): (route?: SavedRoute) => void {
    let routes = 0;
    return (route) => {
      if (!(route?.cells instanceof Int32Array) || !(++routes <= 2 * lastUnit())) return;
      const links = Array.isArray(route.links) ? Math.min(route.links.length, route.cells.length) : 0;
      this.words += WORDS.route + WORDS.point * links;
    };
  }
}

const isPoint = (point?: Point): boolean => typeof point?.x === "number" && typeof point.y === "number";

/** Tells whether each number in turn could be another of those that were given out. */
function numbering(last: () => number): (number: number) => boolean {
  let [count, previous] = [0, 0];
  return (number) => {
    const isNew = number !== previous && number >= 1 && number <= last() && ++count <= last();
    previous = number;
    return isNew;
  };
}
