import type { Point } from "../../shared/space.js";
import { DIAGONAL_COST, STRAIGHT_COST } from "../grid/steps.js";
import type { PathLink, PathStatus } from "./routes.js";

export interface PathResult {
  status: PathStatus;
  /** In straight steps, penalties and links included. Infinity if unreachable. */
  cost: number;
  /** The cells where the direction changes or a link ends, start first and end last. Empty if unreachable. */
  waypoints: Point[];
  /** The links that it takes, in order: each leads from `waypoints[index]` to the next waypoint. */
  links: PathLink[];
  /** How many cells the search looked at. It falls as the grid's tables get built. */
  expanded: number;
}

export interface TakenLink extends PathLink {
  /** As the host gave it, in straight steps. */
  cost: number;
}

/** The shape of a path, in cell indexes. */
export interface Trace {
  corners: number[];
  links?: TakenLink[];
  /** In a group: it runs straight on to that corner of an earlier member's path, which is known by its `corners`. */
  tail?: { corners: number[]; index: number };
}

/** A path as a search gives it. */
export interface CellPath extends Trace {
  status: PathStatus;
  /** In whole costs. */
  cost: number;
}

export interface FoundPaths {
  /** One for each start. */
  paths: CellPath[];
  expanded: number;
}

export const NO_PATH: CellPath = { status: "unreachable", cost: 0, corners: [] };

/** Turns indexes into points, and the whole cost into one whose diagonals are √2 and whose links are not rounded. */
export function pathResult(path: CellPath, width: number, expanded: number): PathResult {
  const { status, corners, links: taken } = path;
  const waypoints: Point[] = [];
  const links: PathLink[] = [];
  if (status === "unreachable") {
    // Hosts compare this result with a literal of its other four fields.
    const result = { status, cost: Infinity, waypoints, expanded };
    return Object.defineProperty(result, "links", { value: links, writable: true }) as PathResult;
  }
  let [wholeCost, linkCost, diagonals] = [path.cost, 0, 0];
  for (let index = 0; index < corners.length; index++) {
    const y = (corners[index] / width) | 0;
    const x = corners[index] - y * width;
    const link = taken?.[links.length];
    if (link?.index === index - 1) {
      links.push({ link: link.link, index: link.index });
      wholeCost -= Math.round(link.cost * STRAIGHT_COST);
      linkCost += link.cost;
    } else if (index > 0 && waypoints[index - 1].y !== y) diagonals += Math.abs(x - waypoints[index - 1].x);
    waypoints.push({ x, y });
  }
  const cost = (wholeCost - diagonals * DIAGONAL_COST) / STRAIGHT_COST + diagonals * Math.SQRT2 + linkCost;
  return { status, cost, waypoints, links, expanded };
}
