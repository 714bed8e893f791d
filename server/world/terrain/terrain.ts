// The map as units find it. A size, a class or a team with gates is a plain one-cell unit on a derived grid, its
// agent profile, so nothing above this folder knows of any of them. Each profile in use costs a grid in memory.
import type { Rect } from "../../../shared/space.js";
import { DEARER } from "../../grid/change-log.js";
import { ClassGrid } from "../../grid/class-grid.js";
import { fittingGrid } from "../../grid/clearance.js";
import { Grid } from "../../grid/grid.js";
import type { Alliances } from "../base/alliances.js";
import type { MovementClass } from "../types.js";
import { MapChanges } from "./map-changes.js";
import { type ClassRules, checkMovementClass, ruleFor } from "./movement-class.js";
import { AgentProfile } from "./profile.js";
import { Structures } from "./structures.js";

/** What decides where a unit may go. */
export interface Mobility {
  radius: number;
  movementClass?: string;
  team?: string;
  flies?: boolean;
}

export class Terrain {
  readonly changes: MapChanges;
  readonly structures: Structures;
  readonly profiles = new Map<string, AgentProfile>();
  private readonly rules = new Map<string, ClassRules>();
  private readonly views = new Map<string, { grid: ClassGrid; team: string | undefined }>();
  private sky: Grid | undefined;
  private gridVersion: number;

  constructor(
    readonly grid: Grid,
    classes: Record<string, MovementClass>,
    private readonly alliances: Alliances,
  ) {
    for (const [name, rules] of Object.entries(classes))
      this.rules.set(name, checkMovementClass(name, rules));
    this.changes = new MapChanges(grid, this.rules.size > 0);
    this.structures = new Structures(grid);
    this.gridVersion = grid.version;
  }

  profileFor({ radius, movementClass, team, flies = false }: Mobility): AgentProfile {
    this.catchUp();
    const rules = this.rulesOf(movementClass);
    const size = Math.ceil(2 * radius);
    const hasGates = this.structures.state.gateTeams.some((owner) => this.alliances.areFriends(owner, team));
    const gateTeam = hasGates ? team : undefined;
    const view = flies ? "sky" : rules || gateTeam ? JSON.stringify([movementClass, gateTeam]) : "";
    const key = `${size}${view}`;
    let profile = this.profiles.get(key);
    if (!profile) {
      const grid = flies ? this.openSky() : view ? this.viewFor(view, movementClass, gateTeam) : this.grid;
      profile = new AgentProfile(key, grid, size, flies, rules && !flies ? this.speedsBy(rules) : undefined);
      this.profiles.set(key, profile);
    }
    return profile;
  }

  /** Brings every profile up to date with the grid. It moves no unit, so it may be called at any time. */
  catchUp(): void {
    if (this.gridVersion === this.grid.version) return;
    this.gridVersion = this.grid.version;
    const mayBeDearer = (this.changes.pull() & DEARER) !== 0;
    for (const profile of this.profiles.values()) profile.hasPenalties ||= mayBeDearer;
    for (const { grid } of this.views.values()) grid.catchUp();
    this.refit();
  }

  /** Must follow any change to the gates that some teams may pass. */
  gatesChanged(teams: string[]): void {
    for (const { grid, team } of this.views.values())
      if (team !== undefined && teams.includes(team)) grid.setOpened(this.gatesOf(team));
    this.catchUp();
    this.refit();
  }

  /** Drops the grids of teams' gates on which no unit walks, and returns them. They are made again if needed. */
  dropIdleViews(walkers: readonly { profile: AgentProfile }[]): Grid[] {
    const idle = new Map<Grid, string>();
    for (const [key, { grid, team }] of this.views) if (team !== undefined) idle.set(grid.grid, key);
    for (let index = 0; index < walkers.length && idle.size > 0; index++)
      idle.delete(walkers[index].profile.searchGrid);
    for (const key of idle.values()) this.views.delete(key);
    for (const [key, { searchGrid }] of this.profiles) if (idle.has(searchGrid)) this.profiles.delete(key);
    return [...idle.keys()];
  }

  private refit(): void {
    for (const { searchGrid, size } of this.profiles.values()) fittingGrid(searchGrid, size);
  }

  private rulesOf(name: string | undefined): ClassRules | undefined {
    if (name === undefined || this.rules.has(name)) return name === undefined ? name : this.rules.get(name);
    const known = [...this.rules.keys()].join(", ") || "none";
    throw new RangeError(
      `movementClass ${JSON.stringify(name)} is not one of this world's classes (${known})`,
    );
  }

  private speedsBy(rules: ClassRules): (cell: number) => number {
    const { terrain, terrainKinds } = this.grid;
    return (cell) => ruleFor(rules, terrainKinds[terrain[cell]]).speed;
  }

  private openSky(): Grid {
    this.sky ??= new Grid(this.grid.width, this.grid.height);
    return this.sky;
  }

  private viewFor(key: string, name: string | undefined, team: string | undefined): Grid {
    const rules = this.rulesOf(name);
    const grid =
      this.views.get(key)?.grid ??
      new ClassGrid(this.grid, { name, ruleFor: (kind) => ruleFor(rules, kind), opened: this.gatesOf(team) });
    this.views.set(key, { grid, team });
    return grid.grid;
  }

  private gatesOf(team: string | undefined): Rect[] {
    return this.structures
      .list()
      .filter((structure) => structure.gate && this.alliances.areFriends(team, structure.team));
  }
}
