// What a side sees, one question at a time. An order that a client gave acts on this alone, so that nothing which the
// client is shown of its own units depends on hidden ones.

import type { Side } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Alliances } from "../base/alliances.js";
import { distance } from "../base/geometry.js";
import type { LineOfSight } from "../terrain/line-of-sight.js";
import type { Visibility } from "../types.js";
import type { Body, Roster } from "./roster.js";
import type { Verdicts } from "./verdicts.js";

/** Lookouts are sought this far round a point. The few that see further are each asked. */
const USUAL_SIGHT = 12;
const FEW = 256;
const CLOSE_BY = 2;

/** What is looked for at a point: a unit on the ground, one in the air, or the ground itself. */
export type Sought = "walker" | "flyer" | "ground";

export class Sight {
  private widest = 0;
  private readonly farSighted = new Set<Body>();
  /** By asker. Whoever saw what it last asked about most likely sees the next thing too. */
  private readonly lastLookouts = new WeakMap<object, Body>();

  constructor(
    private readonly roster: Roster<Body>,
    private readonly lineOfSight: LineOfSight,
    private readonly alliances: Alliances,
    private readonly rules: Visibility,
    private readonly verdicts: Verdicts,
  ) {}

  /** Must follow a unit's spawn, any change to its sight, and its removal. */
  refile(unit: Body): void {
    this.widest = Math.max(this.widest, unit.traits.sight);
    if (unit.traits.sight > USUAL_SIGHT && this.roster.byId.has(unit.id)) this.farSighted.add(unit);
    else this.farSighted.delete(unit);
  }

  /** Whether a walker may act on the unit in a slot: its order is the server's own, or it feels or sees that unit. */
  knows(walker: Body, slot: number): boolean {
    const side = walker.task?.order.side;
    if (!side) return true;
    const other = this.roster.inSlot[slot];
    // Touch is the quicker to tell, but the host must go on being asked about what is felt.
    const isFelt = this.feels(walker, this.roster.positionOf(other), other.radius);
    return (isFelt && !this.rules.asksHost) || this.sees(side, other, walker) || isFelt;
  }

  feels(walker: Body, place: Point, radius: number): boolean {
    return distance(this.roster.positionOf(walker), place) <= this.roster.touchRangeOf(walker, radius);
  }

  /** It is quickest if one `asker` keeps to one part of the map. */
  sees(side: Side, unit: Body, asker: object = unit): boolean {
    if (unit.traits.owner === side.owner) return true;
    return this.isOutOfFog(side, unit, asker) && (!this.rules.asksHost || this.verdicts.shows(side, unit.id));
  }

  keepInMind(side: Side, id: number): void {
    if (this.rules.asksHost) this.verdicts.shows(side, id);
  }

  /** As `sees`, without asking the host. */
  isOutOfFog(side: Side, unit: Body, asker: object = unit): boolean {
    const sought = unit.traits.flies ? "flyer" : "walker";
    return (
      this.servesWithSight(side, unit) || this.wouldSee(side, sought, this.roster.positionOf(unit), asker)
    );
  }

  wouldSee(side: Side, sought: Sought, point: Point, asker: object = side): boolean {
    if (!this.rules.fog) return true;
    const last = this.lastLookouts.get(asker);
    if (last && this.looksOn(last, side, sought, point) && this.roster.inSlot[last.slot] === last)
      return true;
    const lookout = this.findLookout(side, sought, point);
    if (lookout) this.lastLookouts.set(asker, lookout);
    return lookout !== undefined;
  }

  private servesWithSight({ owner, team }: Side, { traits }: Body): boolean {
    return traits.owner === owner || this.alliances.areFriends(traits.team, team);
  }

  private findLookout(side: Side, sought: Sought, point: Point): Body | undefined {
    const { farSighted } = this;
    const { neighbours, inSlot } = this.roster;
    const areFew = farSighted.size <= FEW;
    if (areFew) for (const unit of farSighted) if (this.looksOn(unit, side, sought, point)) return unit;
    const spot = { x: point.x, y: point.y, width: 0, height: 0 };
    let found: Body | undefined;
    const looksOn = (slot: number): boolean => {
      found = inSlot[slot];
      return this.looksOn(found, side, sought, point);
    };
    // One close by is found soonest, and keeps the place in sight longest.
    const reaches = [CLOSE_BY, areFew ? Math.min(this.widest, USUAL_SIGHT) : this.widest];
    return reaches.some((reach) => neighbours.someAround(spot, reach, looksOn)) ? found : undefined;
  }

  private looksOn(lookout: Body, side: Side, sought: Sought, point: Point): boolean {
    if (!this.servesWithSight(side, lookout)) return false;
    const { x, y } = this.roster.bodies;
    const dx = point.x - x[lookout.slot];
    const dy = point.y - y[lookout.slot];
    const { sight, flies } = lookout.traits;
    if (dx * dx + dy * dy > sight * sight) return false;
    const { lineOfSight } = this;
    const { walls } = this.rules;
    if (flies || sought === "flyer" || !(walls || lineOfSight.hasCover)) return true;
    const from = this.roster.positionOf(lookout);
    return sought === "walker"
      ? lineOfSight.shows(from, point, walls)
      : !walls || lineOfSight.joinsCells(from, point);
  }
}
