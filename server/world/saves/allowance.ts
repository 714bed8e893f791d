// How much a document may take in memory, in the words of tokens.ts. A few bytes can claim any number of values, and
// a world of identical units really is that small, so a file's size alone cannot tell. A document gets enough for all
// that has a fixed limit, and earns the rest as it is read, by each plausible item of the lists that have none.
// Junk earns nothing, and soon runs out.
//
// A new field needs nothing here. A new list does, if it can be much longer than the units and orders together.

import { MAX_PATROL_POINTS } from "../../../shared/commands/orders.js";
import type { OrderOutcome } from "../../../shared/outcomes.js";
import { MAX_GRID_SIDE, type Point } from "../../../shared/space.js";
import type { Parts } from "../parts.js";
import { BATCH } from "./entries.js";
import type { SavedOrder, SavedRoute, SavedUnit, SavedWorld } from "./format.js";
import { WORDS_PER_OBJECT } from "./tokens.js";

/** Covers the most structures and links, or a full batch of entries. */
const BASE_WORDS = 2 ** 23;
const WORDS_PER_FILE_BYTE = 2;
/** A point, or any other record or list of two. */
const PAIR = WORDS_PER_OBJECT + 3;
/** The most that one takes in a document, with all that hangs on it and room for new fields. */
const WORDS = { unit: 1024, order: 512, route: 128, outcome: 128, marcher: 3 * PAIR, searcher: 4 };
/** A unit's own, the one that it has been sent next, and those that these go on to. */
const ROUTES_PER_UNIT = 4;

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
        this.cells = Math.min(planes.length / 3, MAX_GRID_SIDE ** 2);
        // For the walls beneath structures.
        this.words += this.cells;
      },
      "units[]": (unit?: SavedUnit) => {
        if (unit?.gait && isPoint(unit) && isNewUnit(unit.id)) this.words += WORDS.unit;
      },
      "orders[]": (order?: SavedOrder) => {
        if (typeof order?.type !== "string" || !isNewOrder(order.number)) return;
        const points = "points" in order && Array.isArray(order.points) ? order.points.length : 0;
        this.words += WORDS.order + PAIR * Math.min(points, MAX_PATROL_POINTS);
      },
      "routes[]": this.routeWatcher(() => last.unit),
      "outcomes[]": (outcome?: OrderOutcome) => {
        const isNew = outcome?.unit !== previous?.unit || outcome?.order !== previous?.order;
        if (isNew && outcome?.outcome && outcome.order <= last.order) this.words += WORDS.outcome;
        previous = outcome;
      },
    };
  }

  /** Marches and searches list all the units that they began with, and a group outlasts its order for a while. */
  fromDetail({ lastUnit, lastOrder }: SavedWorld): Watchers {
    const unitWatcher = (words: number) => {
      const isNew = numbering(() => lastUnit, lastOrder);
      return (id: number) => (this.words += isNew(id) ? words : 0);
    };
    const isNewGroup = numbering(() => lastOrder);
    return {
      "groups[].march.members[]": unitWatcher(WORDS.marcher),
      "tickets[].units[]": unitWatcher(WORDS.searcher),
      "recentGroups[].group": (position: number) =>
        (this.words += isNewGroup(position + 1) ? WORDS.order : 0),
    };
  }

  fromEntries({ grid, counters }: Parts): Watchers {
    this.cells = grid.width * grid.height;
    let lastKey: unknown;
    return {
      "[].args[].keepConnected": (points: unknown) => {
        if (Array.isArray(points) && points.every(isPoint)) this.words += PAIR * points.length;
      },
      "[].args[].data[]": (pair?: unknown[]) => {
        if (typeof pair?.[0] === "string" && pair[0] !== lastKey) this.words += PAIR;
        lastKey = pair?.[0];
      },
      // The batch itself may spawn units.
      "[].stale.routes[]": this.routeWatcher(() => counters.lastUnit + BATCH),
    };
  }

  private routeWatcher(lastUnit: () => number): (route?: SavedRoute) => void {
    let routes = 0;
    return (route) => {
      if (!(route?.cells instanceof Int32Array && ++routes <= ROUTES_PER_UNIT * lastUnit())) return;
      const links = Array.isArray(route.links) ? Math.min(route.links.length, route.cells.length) : 0;
      this.words += WORDS.route + PAIR * links;
    };
  }
}

const isPoint = (point?: Point): boolean => typeof point?.x === "number" && typeof point.y === "number";

/** Tells whether each number in turn could be another of those given out, if each may come so many times. */
function numbering(last: () => number, times = 1): (number: number) => boolean {
  let [count, previous] = [0, 0];
  return (number) => {
    const isNew = number !== previous && number >= 1 && number <= last() && ++count <= times * last();
    previous = number;
    return isNew;
  };
}
