import type { UnitMotion } from "../../../shared/protocol.js";
import type { Point, Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { Bot } from "./bot.js";
import { EDIT_GRACE_TICKS } from "./map-copy.js";
import type { NavSnapshot } from "./unit-view.js";

export type Auditor = Pick<Bot, "nav" | "map" | "viewport" | "rules">;

/** Faults of one kind: how many, and the first as an example. */
export class Findings {
  count = 0;
  first: string | undefined;

  add(description: string): void {
    this.count++;
    this.first ??= description;
  }
}

export interface AuditLog {
  walls: Findings;
  disagreements: Findings;
  /** Positions checked against the walls. */
  checked: number;
}

interface Sighting extends Point {
  id: string | number;
  radius: number;
  tick: number;
}

interface Picture {
  auditor: Auditor;
  positions: Map<string | number, Point>;
}

const TICKS_BETWEEN_COMPARISONS = 20;
const PICTURES_KEPT = 8;
/** Motion fields are 32-bit floats. */
const ROUNDING = 0.002;

const positionAt = (unit: UnitMotion, tick: number): Point => ({
  x: unit.x + unit.vx * (tick - unit.tick),
  y: unit.y + unit.vy * (tick - unit.tick),
});

const contains = (view: Rect | undefined, { x, y }: Point): boolean =>
  !view || (x >= view.x && y >= view.y && x < view.x + view.width && y < view.y + view.height);

/** Under fog, only clients of one team are shown the same units. */
const shareSight = ({ rules }: Auditor, other: Auditor): boolean =>
  !rules?.fog || (rules.team !== undefined && rules.team === other.rules?.team);

/** Whether a blocked cell, or else an open one, is nearer to the point than `reach`. */
function hasCellWithin(grid: Grid, { x, y }: Point, reach: number, blocked: boolean): boolean {
  for (let row = Math.floor(y - reach); row <= y + reach; row++) {
    for (let column = Math.floor(x - reach); column <= x + reach; column++) {
      if ((grid.blocked[grid.cellAt(column, row)] !== 0) !== blocked) continue;
      const gapX = Math.max(0, column - x, x - column - 1);
      const gapY = Math.max(0, row - y, y - row - 1);
      if (gapX * gapX + gapY * gapY < reach * reach) return true;
    }
  }
  return false;
}

/** Whether a disc overlaps a wall by more than the error that sync allows in its position. */
export function isInWall(grid: Grid, centre: Point, radius: number, tolerance: number): boolean {
  if (!Number.isFinite(centre.x + centre.y)) return true;
  const reach = radius - tolerance - ROUNDING;
  return reach > 0
    ? hasCellWithin(grid, centre, reach, true)
    : !hasCellWithin(grid, centre, ROUNDING - reach, false);
}

/** Checks what the decoding bots of one room see. They take the ticks in turn, and compare notes each second. */
export class RoomAudit {
  private readonly suspects: Sighting[][];
  private readonly lastTicks: number[];
  /** The first tick that no auditor had yet seen. Comparing starts there, so even a short run compares. */
  private readonly firstTick: number;
  private readonly pictures = new Map<number, Picture[]>();

  constructor(
    private readonly auditors: Auditor[],
    private readonly tolerance: number,
    private readonly log: AuditLog,
  ) {
    this.suspects = auditors.map(() => []);
    this.lastTicks = auditors.map(({ nav }) => nav?.tick ?? 0);
    this.firstTick = Math.max(...this.lastTicks) + 1;
  }

  /** Call after each patch that an auditor decodes. */
  inspect(index: number): void {
    const { nav } = this.auditors[index];
    if (!nav || nav.tick === this.lastTicks[index]) return;
    const isNewRound = this.roundOf(nav.tick) > this.roundOf(this.lastTicks[index]);
    this.lastTicks[index] = nav.tick;
    if (nav.tick % this.auditors.length === index) this.findSuspects(index, nav);
    this.judgeSuspects(index, nav.tick - EDIT_GRACE_TICKS);
    if (this.auditors.length > 1 && isNewRound) this.compare(index, nav);
  }

  finish(): void {
    const [{ map: first }] = this.auditors;
    for (const [index, { map }] of this.auditors.entries()) {
      this.judgeSuspects(index, Infinity);
      if (map.version === first.version && Buffer.compare(map.grid.blocked, first.grid.blocked) !== 0) {
        this.log.disagreements.add(`the walls differ at version ${map.version} of the map`);
      }
    }
  }

  private roundOf(tick: number): number {
    return Math.max(-1, Math.floor((tick - this.firstTick) / TICKS_BETWEEN_COMPARISONS));
  }

  private findSuspects(index: number, { tick, units }: NavSnapshot): void {
    const { map } = this.auditors[index];
    for (const [id, unit] of units) {
      if (unit.flies) continue;
      const centre = positionAt(unit, tick);
      this.log.checked++;
      if (
        isInWall(map.grid, centre, unit.radius, this.tolerance) &&
        !map.hasGateNear(centre, unit.radius, unit.team)
      ) {
        this.suspects[index].push({ ...centre, id, radius: unit.radius, tick });
      }
    }
  }

  /** A suspect is judged a few ticks late, when any edit that excuses it has arrived. */
  private judgeSuspects(index: number, upToTick: number): void {
    const suspects = this.suspects[index];
    this.suspects[index] = suspects.filter(({ tick }) => tick > upToTick);
    for (const suspect of suspects) {
      const { id, x, y, radius, tick } = suspect;
      if (tick > upToTick || this.auditors[index].map.wasEditedNear(suspect, radius, tick)) continue;
      this.log.walls.add(`unit ${id} at ${x.toFixed(2)},${y.toFixed(2)} on tick ${tick}`);
    }
  }

  private compare(index: number, { tick, units }: NavSnapshot): void {
    const picture: Picture = { auditor: this.auditors[index], positions: new Map() };
    for (const [id, unit] of units) picture.positions.set(id, positionAt(unit, tick));
    const others = this.pictures.get(tick) ?? [];
    for (const other of others) this.comparePictures(picture, other, tick);
    if (others.push(picture) === this.auditors.length) this.pictures.delete(tick);
    else this.pictures.set(tick, others);
    const [oldest] = this.pictures.keys();
    if (this.pictures.size > PICTURES_KEPT) this.pictures.delete(oldest);
  }

  private comparePictures(one: Picture, other: Picture, tick: number): void {
    const report = (id: string | number, fault: string): void =>
      this.log.disagreements.add(`unit ${id} ${fault} on tick ${tick}`);
    const isOwed = (picture: Picture, place: Point): boolean =>
      shareSight(one.auditor, other.auditor) && contains(picture.auditor.viewport, place);
    for (const [id, here] of one.positions) {
      const there = other.positions.get(id);
      if (!there && isOwed(other, here)) report(id, "is missing for one client");
      else if (there && (here.x !== there.x || here.y !== there.y)) report(id, "is in two places");
    }
    for (const [id, there] of other.positions) {
      if (!one.positions.has(id) && isOwed(one, there)) report(id, "is missing for one client");
    }
  }
}
