/** What a tick of movement found out, as unit ids, for later phases to act on. */
export interface CrowdFacts {
  /** Walkers that stand on the last point of their path. */
  arrived: number[];
  /** Walkers that had to turn aside or stop for a unit that they cannot push. */
  obstructed: number[];
  /** Driven units that an enemy stopped. */
  stopped: number[];
  /** Idle units that have come to rest after being shoved. */
  settled: number[];
}
