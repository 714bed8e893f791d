/** Every parameter of the solver for discs. Overlaps are shares of two units' joint radii. */
export const CROWD = {
  /** A walker heeds at most this many of those ahead, the nearest first. Any more are hidden behind them. */
  neighbours: 9,
  /** It looks this many of its radii past where it will be at its next look. */
  sight: 2.5,
  /** Seconds between two looks, or twice that where little changes. A held course is smooth and cheap to sync. */
  lookSeconds: 0.25,
  /** It turns aside for those that it would touch within this many seconds, the more the sooner. */
  horizonSeconds: 1,
  /** The tangent of its widest turn from its way. Past 60° it would be drawn sliding. */
  widestTurn: 1.7,
  /** The tangent of its least turn, and the share of its hardest braking that is its least. Less would only cost bytes. */
  deadBand: 0.2,
  /** The tangent of its turn before oncoming traffic, and the share of their joint radii by which it prefers its side. */
  keepAside: 1.1,
  /** Cells across each of the lanes in which wide fronts pass through each other. */
  lane: 8,
  /** How wary one oncoming unit makes it, up to 1. A column does not move over for a single walker. */
  alarm: 0.3,
  /** The share of a fellow's wariness that it takes on, so that a whole column moves over before it meets another. */
  hearsay: 0.9,
  /** The tangent of its turn away from a fellow at its shoulder. Without it, an army rounds a corner in single file. */
  spread: 0.2,
  /** The share of its pace that it gives up behind a fellow that stands, which keeps the pressure in a queue low. */
  braking: 0.2,
  /** Seconds that its velocity takes to follow a change of course among others. It damps jostling. */
  responseSeconds: 0.09,
  /** The overlap that two walking friends allow under pressure. Rigid discs would form arches at every door. */
  give: 0.2,
  /** Seconds in which they spring apart again. */
  springSeconds: 0.4,
  /** How readily a walker that is bumped gives way, against 1 more for the one that walks into it. */
  yielding: 0.4,
  /** An idle unit counts as this share of its mass, so that a walker parts a resting crowd without losing pace. */
  idleMass: 0.2,
  /** Passes over a constraint in a tick: so many for each radius in a stride, since longer steps press harder. */
  passes: { perRadius: 8, least: 3, most: 16 },
  /** An overlap this small is left alone, which lets a crowd sleep. */
  restingOverlap: 0.02,
  /** The share of its motion that a pressed idle unit keeps in a tick. Pushes alone would take long to loosen a crowd. */
  momentum: 0.8,
  /** The longest step that jostling gives a unit, in strides. */
  fastest: 1.2,
};
