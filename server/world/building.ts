import { checkBoolean, checkInteger, checkPoint } from "../../shared/checks.js";
import { type GridEdit, MAX_COORDINATE, type Point, type Rect } from "../../shared/space.js";
import { clipRect } from "../grid/rect.js";
import { distance, nearestInRect } from "./base/geometry.js";
import { TOUCHING } from "./bodies/roster.js";
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import { cellsAt, wouldSeparate } from "./terrain/placement.js";
import type { AgentProfile } from "./terrain/profile.js";
import type { PlaceOptions, PlaceResult, Side } from "./types.js";
import { checkTeam } from "./unit-options.js";
import type { Units } from "./units.js";

export type Site = Pick<GridEdit, "x" | "y" | "width" | "height">;

const MAX_KEPT_POINTS = 100_000;

function checkPoints(points: readonly Point[]): Point[] {
  if (!Array.isArray(points)) throw new TypeError("keepConnected must be an array of points");
  checkInteger("the number of keepConnected points", points.length, 0, MAX_KEPT_POINTS);
  return Array.from(points, (point, index) => checkPoint(`keepConnected[${index}]`, point));
}

function areaOf(site: Site): Rect {
  const { x, y } = checkPoint("rect", site);
  const width = checkInteger("width", site.width ?? 1, 1, MAX_COORDINATE);
  const height = checkInteger("height", site.height ?? 1, 1, MAX_COORDINATE);
  return { x: Math.floor(x), y: Math.floor(y), width, height };
}

/** Decides whether something may be built, and builds it. */
export class Building {
  constructor(
    private readonly parts: Parts,
    private readonly units: Units,
  ) {}

  tryPlace(site: Site, keepConnected: readonly Point[] = []): boolean {
    const { grid } = this.parts;
    const area = grid.editedArea(site);
    if (this.separates(area, checkPoints(keepConnected), true, undefined)) return false;
    grid.edit({ ...area, blocked: true });
    return true;
  }

  place(site: Site, options: PlaceOptions = {}): PlaceResult {
    const { keepConnected = [], team: named, gate = false, side } = options;
    const { terrain } = this.parts;
    const area = areaOf(site);
    const points = checkPoints(keepConnected);
    const team = checkTeam(named);
    if (checkBoolean("gate", gate) && team === undefined) throw new TypeError("a gate needs a team");
    const gateTeam = gate ? team : undefined;
    const reason =
      (side && !this.isInSight(area, side) ? "it is not all in sight" : undefined) ??
      terrain.structures.objectionTo(area) ??
      (this.coversUnit(area, side) ? "a unit stands there" : undefined) ??
      (this.separates(area, points, false, gateTeam) ? "it would block the way" : undefined);
    if (reason) return { reason };

    const isFirstGate = gateTeam !== undefined && !terrain.structures.state.gateTeams.includes(gateTeam);
    const { id } = terrain.structures.build(area, team, gate);
    if (gateTeam !== undefined) terrain.gatesChanged(gateTeam);
    if (isFirstGate) this.refitTeam(gateTeam);
    return { id };
  }

  demolish(id: number): boolean {
    const { terrain } = this.parts;
    const structure = terrain.structures.demolish(id);
    if (!structure?.gate) return structure !== undefined;
    terrain.gatesChanged(structure.team as string);
    const retired = terrain.structures.retireGateTeams();
    for (const team of retired) this.refitTeam(team);
    if (retired.length > 0) this.parts.dropIdleGrids();
    return true;
  }

  unitsUnder(site: Site): Unit[] {
    const { roster } = this.parts;
    const area = areaOf(site);
    const units: Unit[] = [];
    roster.neighbours.someAround(area, 0, (slot) => {
      const unit = roster.inSlot[slot];
      const position = roster.positionOf(unit);
      if (!unit.flies && distance(position, nearestInRect(position, area)) < unit.radius - TOUCHING)
        units.push(unit);
      return false;
    });
    return units;
  }

  private refitTeam(team: string): void {
    this.units.refit(this.parts.roster.inSlot.filter((unit) => unit.team === team));
  }

  private isInSight(area: Rect, side: Side): boolean {
    const { grid, knowledge } = this.parts;
    const { x: left, y: top, width, height } = clipRect(area, grid);
    for (let y = top + 0.5; knowledge && y < top + height; y++)
      for (let x = left + 0.5; x < left + width; x++)
        if (!knowledge.sight.seesGround(side, { x, y })) return false;
    return true;
  }

  /** A unit that the builder does not see is built upon, and steps aside. */
  private coversUnit(area: Rect, side: Side | undefined): boolean {
    const sight = side && this.parts.knowledge?.sight;
    return this.unitsUnder(area).some((unit) => !sight || sight.sees(side, unit));
  }

  /**
   * For each kind of unit alive and, even if none is, for a plain one with and without each team's gates.
   * A gate parts nothing for its own team.
   */
  private separates(area: Rect, points: Point[], keepsUnits: boolean, gateTeam: string | undefined): boolean {
    const { terrain, roster } = this.parts;
    if (points.length === 0 && !keepsUnits) return false;
    const teams = [undefined, ...terrain.structures.state.gateTeams.filter((team) => team !== gateTeam)];
    const unitCells = new Map<AgentProfile, number[][]>(
      teams.map((team) => [terrain.profileFor({ radius: 0.5, team }), []]),
    );
    for (const unit of roster.inSlot) {
      if (unit.flies || (gateTeam !== undefined && unit.team === gateTeam)) continue;
      if (!unitCells.has(unit.profile)) unitCells.set(unit.profile, []);
      if (keepsUnits) unitCells.get(unit.profile)?.push([roster.cellOf(unit)]);
    }
    return [...unitCells].some(([profile, cells]) =>
      wouldSeparate(profile, area, [
        ...points.map((point) => cellsAt(profile, point, terrain.structures)),
        ...cells,
      ]),
    );
  }
}
