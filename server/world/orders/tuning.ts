/** What decides when a move or a patrol's trip is over. */
export const ARRIVAL = {
  /** Radii of a unit within which it is near a point: enough for a waypoint, or to see who stands there. */
  near: 4,
  /** Cells that one of a crowd walks round a pile in search of its thinnest side. */
  wayRound: 8,
  /** How long a move whose path was cut waits for it to open again, unless its order says. */
  waitMs: 2000,
  /**
   * How often a move searches again before it ends short: after any opening, and after one that put its goal in reach.
   * Without a limit, a gate that flickers would keep it from ending.
   */
  lastLooks: { any: 3, inReach: 30 },
};
