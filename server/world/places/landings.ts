import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import { isLegalStep } from "../../grid/steps.js";
import { fitsAt } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { FreeSpots, latticeSpots, type Sides } from "./free-spots.js";
import { SPOTS } from "./tuning.js";

type IsFree = (spot: Point) => boolean;

interface Lander {
  profile: AgentProfile;
  radius: number;
}

/** Spots for the units that come out of a new wall in one tick. An army forms files outwards from its exits. */
export class Landings {
  private tried = 0;
  /** By exit cell and direction: how many cells of that file are full. */
  private readonly files = new Map<number, number>();
  private readonly searches = new Map<string, FreeSpots>();
  /** The profiles that have run out of free spots, and of any at all. */
  private readonly crowded = new Set<AgentProfile>();
  private readonly walledUp = new Set<AgentProfile>();

  constructor(private readonly centreOnly: boolean) {}

  /** On a full map the spot is on another unit, which is better than in a wall. */
  find(lander: Lander, from: Point, exit: Point, isFree: IsFree): Point | undefined {
    const { profile } = lander;
    if (!this.crowded.has(profile)) {
      const free =
        this.tried < SPOTS.exactLandings
          ? this.nearest(lander, exit, isFree)
          : (this.inFile(lander, from, exit, isFree) ?? this.sharedSearch(lander, exit).next(isFree));
      if (free) return free;
      if (this.sidesFor(profile) !== "own") this.crowded.add(profile);
    }
    const any = this.walledUp.has(profile) ? undefined : this.search(lander, exit).next(() => true);
    if (!any) this.walledUp.add(profile);
    return any;
  }

  private nearest(lander: Lander, exit: Point, isFree: IsFree): Point | undefined {
    if (!this.centreOnly && fitsAt(lander.profile, lander.radius, exit) && isFree(exit)) return exit;
    return this.search(lander, exit).next((spot) => {
      this.tried++;
      return isFree(spot);
    });
  }

  private inFile({ profile, radius }: Lander, from: Point, exit: Point, isFree: IsFree): Point | undefined {
    const isAcross = Math.abs(exit.x - from.x) > Math.abs(exit.y - from.y);
    const stepX = isAcross ? Math.sign(exit.x - from.x) : 0;
    const stepY = isAcross ? 0 : Math.sign(exit.y - from.y) || 1;
    const file = 8 * profile.cellAt(exit.x, exit.y) + stepX + 3 * stepY;
    for (let full = this.files.get(file) ?? 0; ; this.files.set(file, ++full)) {
      const cell = profile.cellAt(exit.x + full * stepX, exit.y + full * stepY);
      if (cell < 0 || profile.grid.blocked[cell]) return undefined;
      if (full > 0 && !isLegalStep(profile.grid, cell - stepY * profile.grid.width - stepX, cell))
        return undefined;
      for (const spot of latticeSpots(profile, cell, this.centreOnly))
        if (fitsAt(profile, radius, spot) && isFree(spot)) return spot;
    }
  }

  private sharedSearch(lander: Lander, exit: Point): FreeSpots {
    const { profile, radius } = lander;
    const side = regionsOf(profile.grid).labelAt(profile.cellAt(exit.x, exit.y));
    const block = [exit.x, exit.y].map((coordinate) => Math.floor(coordinate / SPOTS.landingBlock));
    const key = [...block, side, profile.key, radius].join();
    const search = this.searches.get(key) ?? this.search(lander, exit);
    this.searches.set(key, search);
    return search;
  }

  private search({ profile, radius }: Lander, wanted: Point): FreeSpots {
    return new FreeSpots({
      profile,
      radius,
      wanted,
      centreOnly: this.centreOnly,
      sides: this.sidesFor(profile),
    });
  }

  /** Discs can overlap for a while, which is better than to be let out of a pen. */
  private sidesFor({ grid }: AgentProfile): Sides {
    return grid.fenced && !this.centreOnly ? "own" : "ownFirst";
  }
}
