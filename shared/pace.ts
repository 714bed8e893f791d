// How a walker slows for a turn and for its goal. A client that predicts a move does the same sums.

/** A unit keeps this share of its speed through the sharpest turn, so a new order never halts it. */
const TURNING_PACE = 0.35;
/** Braking stops at this share of its speed, or it would never quite arrive. */
const CREEPING_PACE = 0.2;
/** Beside a wall, a turn swings at most this wide of its leg, or a slow turner would miss every doorway. */
const WIDEST_SWING = 0.3;

/** The share of its pace that is left, within its stopping distance. The square root is what steady braking gives. */
export function brakingShare(left: number, stoppingDistance: number): number {
  return Math.max(CREEPING_PACE, Math.sqrt(left / stoppingDistance));
}

/**
 * The longest step of a walker that cannot turn all the way to its aim in this tick. `widestTurn` is the sine of what
 * it can turn, or 1 from a right angle on. `side` is the sine of its angle to the aim before that turn, and `alignment`
 * the cosine after it.
 */
export function turningPace(
  pace: number,
  toAim: number,
  widestTurn: number,
  side: number,
  alignment: number,
  isBesideWall: boolean,
): number {
  // Any faster, and the aim would lie inside the turning circle, to be orbited for ever.
  const tightPace = (widestTurn * toAim) / (2 * Math.abs(side));
  const wallPace = isBesideWall ? (widestTurn * WIDEST_SWING) / Math.abs(1 - alignment) : pace;
  return Math.min(tightPace, wallPace, pace * Math.max(TURNING_PACE, alignment));
}
