/** What the phases of a step found out, as unit ids, for orders and later phases to act on. */
export interface Facts {
  /** An edit, a shove or a jump has made their paths useless. */
  lost: number[];
  /** Walkers that have lately made less than half of their usual progress. */
  slow: number[];
  /** Walkers that have come as near to their ends as their orders asked to be reminded of. */
  nearing: number[];
  /** Units that have walked too far. */
  stuck: number[];
  /** Walkers that stand on the last point of their path. */
  arrived: number[];
  /** Walkers that had to turn aside or stop for a unit that they cannot push. */
  obstructed: number[];
  /** Driven units, each with the last enemy or holder that it ran into. */
  stopped: Map<number, number>;
  /** Idle units that have come to rest after being shoved. */
  settled: number[];
}
