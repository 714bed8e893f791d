// A push from its start to its end, for discs and tiles alike; each takes the steps between in its own way. A unit that
// is pushed through others takes no room meanwhile, so it must find some when it stops.

import { barredSteps } from "../../../shared/fences.js";
import type { Point } from "../../../shared/space.js";
import { STEP_BITS } from "../../../shared/steer.js";
import { slide } from "../../../shared/walls.js";
import { clamp, distance, lengthOf, nearestInRect } from "../base/geometry.js";
import { FIXED } from "../bodies/bodies.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Places } from "../places/places.js";
import type { SpotRules } from "../places/spot-rules.js";
import { fitsAt } from "../terrain/fit.js";
import type { Bump, PushOptions } from "../types.js";
import type { Agent, Knockback } from "./agent.js";
import type { Crossings, OpenLink } from "./crossings.js";
import type { Navigator } from "./navigator.js";
import type { Progress } from "./progress.js";

interface PushParts {
  roster: Roster<Agent>;
  navigator: Navigator;
  crossings: Crossings;
  progress: Progress;
  places: Places;
  motion: SpotRules & { separates: boolean };
}

export class Pushes {
  /** The pushes that were stopped since the last step began. */
  bumped: Bump[] = [];
  /** The units whose pushes end in this tick, each with the ledge that it goes over, if any. */
  private readonly ending = new Map<Agent, OpenLink | undefined>();

  constructor(private readonly parts: PushParts) {}

  /** What is left of an earlier push still counts, and so does what that passes through. */
  begin(agent: Agent, offset: Point, ticks: number, through: PushOptions["through"]): void {
    const { roster, navigator, places } = this.parts;
    const { x = 0, y = 0, ticks: left = 0, passesUnits = false } = agent.knockback ?? {};
    const whole = { x: offset.x + x * left, y: offset.y + y * left };
    const step = { x: whole.x / ticks, y: whole.y / ticks };
    if (through === "all" || agent.landing) {
      const start = agent.landing ?? roster.positionOf(agent);
      const wanted = through === "all" ? { x: start.x + whole.x, y: start.y + whole.y } : { ...start };
      // Only a leap may carry the landing over a wall.
      if (through !== "all") slide(agent.profile, agent.radius, wanted, whole.x, whole.y);
      const landing = places.forTeleport(agent, wanted, "any") ?? start;
      navigator.interrupt(agent);
      agent.landing = landing;
      step.x = step.y = 0;
    }
    agent.knockback = {
      ...step,
      ticks,
      passesUnits: passesUnits || through !== undefined,
      hasMetWall: false,
    };
    agent.crossing = undefined;
    navigator.refreshMode(agent);
  }

  /** Where a leaping unit is at the end of this tick. */
  nextInLeap(agent: Agent): Point {
    const { x, y } = this.parts.roster.positionOf(agent);
    const landing = agent.landing as Point;
    const { ticks } = agent.knockback as Knockback;
    return { x: x + (landing.x - x) / ticks, y: y + (landing.y - y) / ticks };
  }

  /** For a driven unit that has run into one that it cannot shoulder aside. */
  stopAtUnit(agent: Agent, other: number): void {
    if (!agent.knockback || this.ending.has(agent)) return;
    this.bumped.push({ unit: agent.id, other });
    this.ending.set(agent, undefined);
  }

  /** A unit that stands at a point has run into a wall in some direction. The push goes on, as it may slide. */
  meetWall(agent: Agent, point: Point, direction: Point): void {
    const knockback = agent.knockback as Knockback;
    if (knockback.hasMetWall) return;
    knockback.hasMetWall = true;
    this.bumped.push({ unit: agent.id, cell: wallAhead(agent, point, direction) });
  }

  /** Must follow each tick of a push. A ledge ends it. */
  countDown(agent: Agent, ledge?: OpenLink): void {
    if (--(agent.knockback as Knockback).ticks === 0 || ledge) this.ending.set(agent, ledge);
  }

  /** Comes after all have moved, so that a unit which needs room knows where the others are. */
  finish(facts: Facts): void {
    const { roster, navigator, crossings, progress } = this.parts;
    for (const [agent, ledge] of this.ending) {
      const spot = agent.knockback?.passesUnits ? this.roomFor(agent) : undefined;
      agent.knockback = agent.landing = undefined;
      roster.bodies.vx[agent.slot] = roster.bodies.vy[agent.slot] = 0;
      roster.moves.add(agent.slot);
      navigator.refreshMode(agent);
      progress.beginJourney(agent);
      if (spot) {
        agent.step = undefined;
        roster.setDown(agent.slot, spot);
      }
      if (ledge && !spot) crossings.take(agent, ledge, facts);
      else if (agent.path && !navigator.resume(agent, agent.path)) facts.lost.push(agent.id);
    }
    this.ending.clear();
  }

  /** Nothing if it can stay where it is. After a dash, a disc shoulders friends aside. */
  private roomFor(agent: Agent): Point | undefined {
    const { roster, places, motion } = this.parts;
    const { profile, radius, slot, landing, step } = agent;
    if (landing) roster.neighbours.place(slot, landing.x, landing.y);
    roster.refreshGround(slot);
    const spot = step ? profile.centreOf(step.to) : roster.positionOf(agent);
    const counts = motion.separates && !landing ? (other: number) => this.isSolid(slot, other) : undefined;
    const isClear =
      fitsAt(profile, radius, spot, true) && !motion.isTaken(places.footprintOf(agent), spot, counts);
    // A step on tiles needs more room than the cell that it ends in.
    if (isClear) return step && spot;
    // A disc would sooner overlap another than be set down behind a wall.
    return places.forTeleport(agent, spot, landing ? "any" : motion.separates ? "own" : "ownFirst");
  }

  private isSolid(slot: number, other: number): boolean {
    const { bodies } = this.parts.roster;
    return bodies.mode[other] === FIXED || bodies.isSolidTo(slot, other);
  }
}

/** Of the cells that are closed to a unit, or lie behind a fence or off the map, the nearest to its edge in some direction. */
function wallAhead({ profile, radius }: Agent, point: Point, direction: Point): Point {
  const reach = radius / lengthOf(direction.x, direction.y);
  const edge = { x: point.x + direction.x * reach, y: point.y + direction.y * reach };
  const corner = profile.cornerOf(point);
  const { searchGrid: grid, size } = profile;
  const isShut = (x: number, y: number): boolean => {
    const [column, row] = [clamp(x, corner.x, corner.x + size - 1), clamp(y, corner.y, corner.y + size - 1)];
    const barred = grid.fenced ? barredSteps(grid.fenced, grid.width, row * grid.width + column) : 0;
    return grid.isBlocked(x, y) || (barred & STEP_BITS[3 * (y - row) + x - column + 4]) !== 0;
  };
  let nearest = { cell: corner, gap: Infinity };
  for (let y = corner.y - 1; y <= corner.y + size; y++) {
    for (let x = corner.x - 1; x <= corner.x + size; x++) {
      const gap = distance(edge, nearestInRect(edge, { x, y, width: 1, height: 1 }));
      if (gap < nearest.gap && isShut(x, y)) nearest = { cell: { x, y }, gap };
    }
  }
  return nearest.cell;
}
