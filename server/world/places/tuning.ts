/** What shapes the search for spots. */
export const SPOTS = {
  /** How far round a point where a unit does not fit to look for ground on the same side of fences. */
  fenceRings: 12,
  /** Cells inside a point's range at which spots lie, so that jostling leaves their units within it. */
  rangeMargin: 0.1,
  /** Diameters from a link's exit at which a unit may come out, if the exit is taken. */
  exitSpread: 1.5,
  /** The share of its radius that a unit makes do with, where there is no gap for the whole. */
  squeeze: 0.5,
  /** Cells in a search that is too small to keep, or to need a budget. */
  fewCells: 64,
  /** Cells round a point that are tried spot by spot, which include all beside it. Past them a crowd is likely. */
  besideCells: 25,
  /** Cells of ground from which it is open, and no pocket. */
  openGround: 1024,
  /** Points for which searches are kept, so that armies spawned turn about each cost one. */
  keptSearches: 1024,
  /** Spots tried in a tick until units that leave a new wall no longer each get the very nearest. */
  exactLandings: 3000,
  /** Cells along the side of a square, in which those that find no room straight ahead share a search. */
  landingBlock: 16,
};
