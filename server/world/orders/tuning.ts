/** What decides when a move or a patrol's trip is over. */
export const ARRIVAL = {
  /** Radii of a unit within which it is near a point: enough for a waypoint, or to see who stands there. */
  near: 4,
  /** Seconds for which a move whose path was cut waits for it to open again. */
  cutSeconds: 2,
  /** Searches more for a goal that is out of reach, since a map that keeps changing must not keep a move from ending. */
  lastLooks: 3,
};
