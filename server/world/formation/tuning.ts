/** What shapes marches, gatherings, and the piles of units that were sent to one point singly. */
export const FORMATION = {
  /** Cells between neighbours in a rank or a file, edge to edge. */
  gap: 0.4,
  /** Units in a rank, beyond which a line gets more ranks. */
  widestLine: 32,
  /** A column, or a line of many ranks, is this many times as long as the side of a box. */
  slender: 3,
  /** Cells from their middle. Units that are scattered more widely are drawn together, in proportion. */
  widestKept: 128,

  /** Seconds between a unit's looks for its spot. */
  lookSeconds: 0.15,
  /** Seconds between tries to lay a line, and between matchings of members to spots. */
  planSeconds: 1,
  /** Seconds by which a member aims ahead of its spot, and in which it makes up its lag. */
  leadSeconds: 0.3,
  /** Cells of lag at which the leader is at its slowest. */
  slack: 1.25,
  /** The share of its pace that the leader always keeps, which is why a march ends. Among walls, it gives up no more. */
  slowestShare: 0.15,
  /** Cells over which a formation folds before a wall, wheels round a corner, or shifts a spot. */
  near: 3,
  /** Cells. A formation or a single unit goes round an obstacle this long, and members make for their last spots from this far. */
  sight: 12,
  /** Cells from a gathering at which spots are given out: early enough to keep a shape, late enough to be fresh. */
  placing: 60,
  /** Spots stand this many diameters apart, so that a unit can take one without jostling the next. */
  elbowRoom: 1.1,
  /** Seconds within which orders to the very same place are one command, however many messages it took. */
  sameCommandSeconds: 0.25,

  /** Corners of a line. A longer way is laid out piece by piece. */
  corners: 32,
  /** Members of one group that are aimed or matched in a tick. */
  membersPerTick: 600,
  /** What matching a member, or routing it to its spot, counts for in a budget, in cells flooded. */
  memberWork: 12,
};
