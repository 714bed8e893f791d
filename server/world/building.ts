// Decides whether something may be built, and builds it.
import { checkInteger, checkPoint } from "../../shared/checks.js";
import type { Side } from "../../shared/commands/orders.js";
import { type GridEdit, MAX_COORDINATE, type Point, type Rect } from "../../shared/space.js";
import { CLOSED, OPENED } from "../grid/change-log.js";
import { clipRect } from "../grid/rect.js";
import { distance, nearestInRect } from "./base/geometry.js";
import { TOUCHING } from "./bodies/roster.js";
import type { Unit } from "./orders/records.js";
import type { Parts } from "./parts.js";
import { refitTeams } from "./teams.js";
import { cellsAt, wouldSeparate } from "./terrain/placement.js";
import type { AgentProfile } from "./terrain/profile.js";
import type { PlaceOptions, PlaceResult } from "./types.js";

export type Site = Pick<GridEdit, "x" | "y" | "width" | "height">;

export function readSite(name: string, site: Site): Rect {
  const { x, y } = checkPoint(name, site);
  const width = checkInteger("width", site.width ?? 1, 1, MAX_COORDINATE);
  const height = checkInteger("height", site.height ?? 1, 1, MAX_COORDINATE);
  return { x: Math.floor(x), y: Math.floor(y), width, height };
}

export function place(parts: Parts, area: Rect, options: PlaceOptions): PlaceResult {
  const { keepConnected = [], team, gate = false, displace = false, onBehalfOf: side } = options;
  const { terrain } = parts;
  if (gate && team === undefined) throw new TypeError("a gate needs a team");
  const gateTeam = gate ? team : undefined;
  const reason =
    (side && !isInSight(parts, area, side) ? "it is not all in sight" : undefined) ??
    terrain.structures.objectionTo(area, displace) ??
    (!displace && coversUnit(parts, area, side) ? "a unit stands there" : undefined) ??
    (separates(parts, area, keepConnected, [], gateTeam) ? "it would block the way" : undefined);
  if (reason) return { reason };

  const isFirstGate = gateTeam !== undefined && !terrain.structures.state.gateTeams.includes(gateTeam);
  const opensWall = gate && parts.grid.hasWallIn(area);
  const { id } = terrain.structures.build(area, team, gate);
  if (opensWall) terrain.changes.noteForTeams(area, OPENED);
  if (gateTeam !== undefined) terrain.gatesChanged(withAllies(parts, gateTeam));
  if (isFirstGate) refitTeams(parts, withAllies(parts, gateTeam));
  if (displace) {
    terrain.catchUp();
    parts.orders.tell("pathLost", parts.evictions.begin(unitsUnder(parts, area), [area]));
  }
  return { id };
}

export function tryPlace(parts: Parts, site: Site, keepConnected: readonly Point[] = []): boolean {
  const area = parts.grid.editedArea(site);
  if (separates(parts, area, keepConnected, parts.roster.inSlot)) return false;
  parts.grid.edit({ ...area, blocked: true });
  return true;
}

export function demolish(parts: Parts, id: number): boolean {
  const { terrain } = parts;
  const structure = terrain.structures.demolish(id);
  if (!structure?.gate) return structure !== undefined;
  if (parts.grid.hasWallIn(structure)) terrain.changes.noteForTeams(structure, CLOSED);
  terrain.gatesChanged(withAllies(parts, structure.team as string));
  const retired = terrain.structures.retireGateTeams();
  for (const team of retired) refitTeams(parts, withAllies(parts, team));
  if (retired.length > 0) parts.dropIdleGrids();
  return true;
}

export function unitsUnder({ roster }: Parts, area: Rect): Unit[] {
  const units: Unit[] = [];
  roster.neighbours.someAround(area, 0, (slot) => {
    const unit = roster.inSlot[slot];
    const position = roster.positionOf(unit);
    if (!unit.traits.flies && distance(position, nearestInRect(position, area)) < unit.radius - TOUCHING)
      units.push(unit);
    return false;
  });
  return units;
}

const withAllies = ({ alliances }: Parts, team: string): string[] => [team, ...alliances.of(team)];

function isInSight({ grid, knowledge }: Parts, area: Rect, side: Side): boolean {
  const { x: left, y: top, width, height } = clipRect(area, grid);
  for (let y = top + 0.5; knowledge && y < top + height; y++)
    for (let x = left + 0.5; x < left + width; x++)
      if (!knowledge.sight.wouldSee(side, "ground", { x, y })) return false;
  return true;
}

/** A unit that the builder does not see is built upon, and steps aside. */
function coversUnit(parts: Parts, area: Rect, side: Side | undefined): boolean {
  const sight = side && parts.knowledge?.sight;
  return unitsUnder(parts, area).some((unit) => !sight || sight.sees(side, unit));
}

/**
 * Whether it parts two of the points or units: for each kind of unit alive and, even if none is, for a plain one with
 * and without each team's gates. A gate parts nothing for its own team and its allies.
 */
function separates(
  parts: Parts,
  area: Rect,
  points: readonly Point[],
  units: Unit[],
  gateTeam?: string,
): boolean {
  const { terrain, roster, alliances } = parts;
  if (points.length === 0 && units.length === 0) return false;
  const teams = [
    undefined,
    ...terrain.structures.state.gateTeams.filter((team) => !alliances.areFriends(team, gateTeam)),
  ];
  const profiles = new Set<AgentProfile>(teams.map((team) => terrain.profileFor({ radius: 0.5, team })));
  for (const { traits, profile } of roster.inSlot)
    if (!profile.flies && !alliances.areFriends(traits.team, gateTeam)) profiles.add(profile);
  return [...profiles].some((profile) =>
    wouldSeparate(profile, area, [
      ...points.map((point) => cellsAt(profile, point, terrain.structures)),
      ...units.filter((unit) => unit.profile === profile).map((unit) => [roster.cellOf(unit)]),
    ]),
  );
}
