export const TILES = {
  /** Cells of its path that a walker plans anew when it meets others: enough to find the next door. */
  ahead: 24,
  /** Cells that it plans anew once the tick's budget is spent: enough to get round one unit. */
  glance: 3,
  /** Cells that a unit may be from a new route and still join it, and the most units that one push moves. */
  farthest: 64,
  /** Steps that it costs to meet a walker that crosses the way. An oncoming one costs double, which forms lanes. */
  meetingSteps: 1.25,
  /** Steps that it costs to push an idle unit aside: little, but enough to prefer a free way of the same length. */
  idleSteps: 0.6,
  /** Cells a second, for a unit that loses its speed between two cells. */
  finishingSpeed: 5,
};
