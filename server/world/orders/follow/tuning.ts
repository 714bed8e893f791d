const FRONT_REACH = 12;

/** The parameters of following. When to go round, wait or give up is for the progress monitor to say. */
export const FOLLOW = {
  /** In cells between the two discs: the default range, and the least that an order can ask for. */
  gap: { usual: 0.25, least: 0.1 },
  /** Seconds in which a follower reacts: between two searches, two rounds of posts, or two looks at its lane. */
  reactSeconds: 0.15,
  /** In cells: a target in sight this near is walked at with no search. A longer line is too dear to check. */
  direct: 32,
  /** The line to a target is drawn again once that has moved this share of the distance, which bends it by 7°. */
  reaim: 1 / 8,
  /** From this many followers a pack shares its searches, and keeps a route until the target has moved this share of it. */
  sharing: 2,
  reroute: 1 / 4,
  /** A target runs if it moves at this share of its speed. One that is only jostled moves less. */
  running: 0.3,
  /** In cells from its pack's queue: where a follower starts to bid, in time to turn towards its post. */
  bidding: 4,
  /** A queue of n followers, coming from one side, reaches about this many radii times √n. */
  queueSpread: 1.5,
  /** A follower with no room by an enemy tries this many others, within this many cells of it. So a front widens. */
  front: { enemies: 24, reach: FRONT_REACH },
  /** A post by one of those others is kept until that is this far from the target, so that jostling does not lose it. */
  keptReach: FRONT_REACH + 1,
  /** Followers take turns once their lines of sight could add up to more cells than this in a tick. */
  sightCells: 100_000,
  /** Among this many orders that are updated, a follower that rests or is far off skips some rounds. */
  sleepFrom: 1000,
};
