/** What decides when a move or a patrol's trip is over. */
export const ARRIVAL = {
  /** Radii of a unit within which it is near a point: enough for a waypoint, or to see who stands there. */
  near: 4,
  /** Seconds for which a move whose path was cut waits for it to open again. */
  cutSeconds: 2,
  /**
   * Searches more for a goal that was out of reach: after any opening, and while it is in reach just now.
   * They are counted, since a gate that flickers must not keep a move from ending.
   */
  lastLooks: { any: 3, inReach: 30 },
};
