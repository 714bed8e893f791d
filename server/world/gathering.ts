// A group's arrival. Each member gets a place of its own round the goal, and places are dealt again as the
// group nears, because doors and crowds change who is in front.
import type { Point, Rect } from "../../shared/space.js";
import { AssemblyArea } from "./assembly-area.js";
import type { Footing } from "./footing.js";
import { distance, isNearlyStraight, pointTowards } from "./geometry.js";
import { matchInOrder } from "./matching.js";
import { Places } from "./places.js";
import type { Scene } from "./scene.js";
import type { Steering } from "./steering.js";
import type { MoveTask } from "./tasks/move.js";
import { Trail } from "./trail.js";
import type { Unit } from "./unit.js";

/** Places are first given out this far from the area: early enough to keep a formation, late enough to be fresh. */
const PLACING_DISTANCE = 60;
const DEAL_SECONDS = 1;
/** Places are dealt again only once a member is this near to the area. */
const DEAL_DISTANCE = 15;
/** A member may settle where it stands if others overlap it by less than this share of its radius. */
const SETTLED_OVERLAP = 0.1;

interface Member {
  task: MoveTask;
  place: Point | undefined;
  /** Whether it has left the searched route for the way through the area to its place. */
  onLastStretch: boolean;
}

/** The units of one move order. They gather apart if they differ in footing or cannot reach the same cell. */
export class Group {
  private readonly gatherings = new Map<string, Gathering>();
  private readonly places: Places;
  private readonly radii = new Map<Footing, number>();

  constructor(
    private readonly all: Gatherings,
    units: Unit[],
    order: number,
  ) {
    for (const { footing, radius } of units)
      this.radii.set(footing, Math.max(radius, this.radii.get(footing) ?? 0));
    const isMember = (slot: number): boolean => all.scene.unitIn(slot).task?.order === order;
    this.places = new Places(all.scene, isMember, Math.max(...this.radii.values()));
  }

  gatheringAt(footing: Footing, goalCell: number): Gathering {
    const key = `${footing.index} ${goalCell}`;
    const known = this.gatherings.get(key);
    if (known) return known;
    const radius = this.radii.get(footing) as number;
    const gathering = new Gathering(this.all, this.places, new AssemblyArea(footing, goalCell), radius);
    this.gatherings.set(key, gathering);
    return gathering;
  }
}

/** The gatherings that have members on their way. */
export class Gatherings {
  readonly active = new Set<Gathering>();

  constructor(
    readonly scene: Scene,
    readonly steering: Steering,
  ) {}

  update(): void {
    for (const gathering of this.active) gathering.update();
  }

  cellsClosed(footing: Footing, change: Rect): void {
    for (const gathering of this.active) gathering.cellsClosed(footing, change);
  }
}

export class Gathering {
  private readonly members = new Map<MoveTask, Member>();
  private goal: Point;
  private hasNewcomers = false;
  private nextDealAt = 0;
  private areaVersion: number;

  constructor(
    private readonly all: Gatherings,
    private readonly places: Places,
    private area: AssemblyArea,
    private readonly radius: number,
  ) {
    this.goal = area.footing.centreOf(area.goalCell);
    this.areaVersion = area.footing.searchGrid.version;
  }

  /** Returns the spot for the task's new trail to end on; a newcomer is given its place by `update`. */
  join(task: MoveTask): Point {
    // Edits go unheard while nobody is on the way.
    if (this.members.size === 0 && this.areaVersion !== this.area.footing.searchGrid.version)
      this.startAfresh();
    const place = this.members.get(task)?.place;
    this.members.set(task, { task, place, onLastStretch: false });
    this.hasNewcomers ||= !place;
    this.all.active.add(this);
    return place ?? this.goal;
  }

  leave(task: MoveTask): void {
    const place = this.members.get(task)?.place;
    if (place) this.places.release(place);
    this.members.delete(task);
    if (this.members.size === 0) this.all.active.delete(this);
  }

  maySettle({ unit }: MoveTask): boolean {
    const { x, y } = unit.position;
    return (
      this.area.has(unit.cell) &&
      this.all.scene.neighbours.near(x, y, unit.radius * (1 - SETTLED_OVERLAP)) <= 1
    );
  }

  cellsClosed(footing: Footing, change: Rect): void {
    if (footing === this.area.footing && this.area.isNear(change)) this.startAfresh();
  }

  update(): void {
    const { bodies, tick } = this.all.scene;
    let nearest = Number.POSITIVE_INFINITY;
    for (const { unit } of this.members.keys())
      if (unit.trail) nearest = Math.min(nearest, bodies.remaining[unit.slot]);
    const breadth = Math.max(this.area.radius, 2 * this.radius * Math.sqrt(this.members.size));
    if (nearest > breadth + PLACING_DISTANCE) return;
    if (this.hasNewcomers) this.placeNewcomers();
    if (nearest > 2 * this.area.radius + DEAL_DISTANCE) return;

    const approaching: Member[] = [];
    for (const member of this.members.values()) {
      const { unit } = member.task;
      if (member.onLastStretch || !unit.trail || !member.place) continue;
      if (!this.area.has(unit.cell)) approaching.push(member);
      else if (bodies.beyond[unit.slot] > 0) this.beginLastStretch(member);
    }
    if (tick >= this.nextDealAt) this.deal(approaching);
  }

  private startAfresh(): void {
    this.area = new AssemblyArea(this.area.footing, this.area.goalCell);
    this.areaVersion = this.area.footing.searchGrid.version;
    this.hasNewcomers = true;
    for (const member of this.members.values()) {
      if (member.place) this.places.release(member.place);
      member.place = undefined;
      if (member.onLastStretch) member.task.routeSpoiled();
    }
  }

  private placeNewcomers(): void {
    this.hasNewcomers = false;
    const newcomers = [...this.members.values()].filter((member) => !member.place);
    const places = this.places.reserve(this.area, this.radius, newcomers.length);
    newcomers.forEach((member, index) => {
      const { unit } = member.task;
      // A region too small for the group leaves the rest where they are.
      member.place = places[index] ?? (this.area.has(unit.cell) ? unit.position : { ...this.goal });
      if (index >= places.length) this.all.steering.changeEnd(unit, member.place);
    });
    this.deal(newcomers.slice(0, places.length));
  }

  private deal(members: Member[]): void {
    const { scene, steering } = this.all;
    this.nextDealAt = scene.tick + scene.ticksIn(DEAL_SECONDS);
    if (members.length === 0) return;
    const places = members.map((member) => member.place as Point);
    const matches = matchInOrder(
      members.map(({ task }) => this.approachPoint(task.unit)),
      places.map((place) => this.area.straightened(place)),
    );
    members.forEach((member, index) => {
      member.place = places[matches[index]];
      steering.changeEnd(member.task.unit, member.place);
    });
  }

  /** Where a unit would be if its route were pulled out straight, on the side from which it will arrive. */
  private approachPoint(unit: Unit): Point {
    const { bodies } = this.all.scene;
    const { goal, area } = this;
    if (area.has(unit.cell)) return area.straightened(unit.position);
    if (!unit.trail || bodies.beyond[unit.slot] === 0) return unit.position;
    const { corners, end } = unit.trail;
    let entry = goal;
    for (let index = corners.length - 2, walked = 0; index >= 0 && area.has(corners[index + 1]); index--) {
      const corner = unit.footing.centreOf(corners[index]);
      walked += distance(entry, corner);
      if (!isNearlyStraight(goal, corner, walked)) break;
      entry = corner;
    }
    return pointTowards(goal, entry, bodies.remaining[unit.slot] - distance(goal, end));
  }

  private beginLastStretch(member: Member): void {
    const { unit } = member.task;
    const place = member.place as Point;
    const placeCell = unit.footing.cellAt(place.x, place.y);
    if (!this.area.has(placeCell)) return;
    member.onLastStretch = true;
    member.task.walk(new Trail(this.area.wayBetween(unit.cell, placeCell), unit.footing.grid.width, place));
  }
}
