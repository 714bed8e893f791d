import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import { fitsAt } from "../terrain/fit.js";
import { Raycast } from "../terrain/raycast.js";
import type { Agent } from "./agent.js";
import { routeThrough } from "./path.js";

const raycast = new Raycast();

/** What a straight line is with four directions: a row and a column that cross nothing dearer than their ends. */
export function elbowRoute({ profile, radius }: Agent, from: number, end: Point): Route | undefined {
  if (!fitsAt(profile, radius, end)) return undefined;
  const { width, penalty } = profile.grid;
  const to = profile.cellAt(end.x, end.y);
  const across = (to % width) - (from % width);
  const isClear = (a: number, b: number): boolean =>
    raycast.isClear(
      profile,
      0,
      profile.centreOf(a),
      profile.centreOf(b),
      Math.max(penalty[from], penalty[to]),
    );
  const elbow = [from + across, to - across].find((cell) => isClear(from, cell) && isClear(cell, to));
  return elbow === undefined ? undefined : routeThrough([...new Set([from, elbow, to])], width);
}
