export const DETOUR = {
  /**
   * The cells that a search may look at, in each try. The first gets round a few units, the second finds the next
   * door, and the last takes some milliseconds.
   */
  cells: [400, 4000, 20_000],
  /** In cells: a detour ends with a straight line of at most this length, so its goal need not be a cell's centre. */
  lastLine: 2,
  /** A way may graze a unit by this share of the walker's radius, since the walker slides round. */
  graze: 0.1,
  /** In tenths of a step: what a crawling walker adds to the cells round it, and a friend to be squeezed past. */
  toll: { jam: 6, squeeze: 120 },
  /** Under fog, this many searches that find more units in the way count as progress, so that a scout goes on. */
  discoveries: 200,
  /** Cells earned in a tick. A jam clears by itself, so a world that is jammed all over pays little. */
  income: { barred: 1000, jammed: 50 },
  /** Cells that can be saved up, so that a new hold-up is dealt with at once. */
  savings: { barred: 80_000, jammed: 30_000 },
  /** Under fog, this many teams have a whole share of those each. */
  teams: 2,
};

/** A search of n cells sees about √n cells far, so it rejoins the path from half as far on. */
export const SCOPES = DETOUR.cells.map((maxCells) => {
  const sight = Math.floor(Math.sqrt(maxCells));
  return { ahead: sight >> 1, sight, maxCells };
});

export type Scope = (typeof SCOPES)[number];
