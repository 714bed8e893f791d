import { checkNumber } from "../../shared/checks.js";
import { readPoint } from "../../shared/commands/fields.js";
import type { Point } from "../../shared/space.js";
import type { PathStatus, ReachableCell, Route, SearchJob } from "../search/routes.js";
import { distance } from "./base/geometry.js";
import type { Parts } from "./parts.js";
import type { Agent } from "./routing/agent.js";
import { LocalSession } from "./routing/local-session.js";
import { newPath } from "./routing/path.js";
import { flightRoutes, queryFor } from "./routing/path-goal.js";
import type { RouteAhead } from "./routing/route-ahead.js";

/** A preview whose route is walled up during its search is asked again, but a map may never stop changing. */
const MAX_PREVIEW_SEARCHES = 3;

/** Questions about routes. None of them changes the world. */
export class Queries {
  /** How to fail each search that is under way. */
  private readonly pending = new Set<(error: Error) => void>();

  constructor(private readonly parts: Parts) {}

  route(id: number, maxCorners: number): RouteAhead {
    const { roster, terrain, motion } = this.parts;
    const unit = roster.get(id);
    terrain.catchUp();
    return motion.routeAhead(unit, unit.landing ?? roster.positionOf(unit), unit.path, maxCorners);
  }

  async preview(id: number, point: Point, maxCorners: number): Promise<RouteAhead & { status: PathStatus }> {
    const { roster, terrain, motion, places } = this.parts;
    const unit = { ...roster.get(id) };
    const goal = readPoint("goal", point);
    const { profile } = unit;
    const { owner } = unit.traits;
    const start = this.startOf(unit);
    const starts = Int32Array.of(profile.cellAt(start.x, start.y));
    const query = queryFor(profile, starts, { ...goal, order: 0, range: 0, partial: true });
    for (let searches = 1; ; searches++) {
      terrain.catchUp();
      const { revision } = terrain.changes.state;
      const [route] = profile.flies
        ? flightRoutes(profile, query)
        : (await this.search<{ routes: Route[] }>({ grid: profile.searchGrid, player: owner, query })).routes;
      terrain.catchUp();
      const { status, lastCell } = route;
      const end = places.endOfRoute(unit, lastCell, goal);
      const path = status === "unreachable" ? undefined : newPath(route, end, 0);
      const legs = motion.routeAhead(unit, start, path, maxCorners);
      const isCut = path && !legs.more && distance(legs.points.at(-1) ?? start, end) > 0;
      if (!isCut || terrain.changes.state.closedAt <= revision) return { status, ...legs };
      if (searches === MAX_PREVIEW_SEARCHES) return { status: "partial", ...legs };
    }
  }

  async reachable(id: number, budget: number): Promise<ReachableCell[]> {
    const { roster, terrain } = this.parts;
    const unit = roster.get(id);
    const { profile } = unit;
    const { owner } = unit.traits;
    checkNumber("budget", budget, 0, Infinity);
    terrain.catchUp();
    const query = {
      kind: "reachable",
      start: profile.cornerOf(this.startOf(unit)),
      budget,
      size: profile.size,
    };
    return (await this.search<{ cells: ReachableCell[] }>({ grid: profile.searchGrid, player: owner, query }))
      .cells;
  }

  close(): void {
    for (const fail of this.pending) fail(new Error("the world is closed"));
    this.pending.clear();
  }

  /** A unit inside a link or a leap cannot turn back, so its next walk starts at the far end. */
  private startOf(unit: Agent): Point {
    if (unit.crossing) return unit.profile.centreOf(unit.crossing.exit);
    return unit.landing ?? this.parts.roster.positionOf(unit);
  }

  private search<Found extends object>(
    question: Omit<SearchJob, "answer" | "query"> & { query: object },
  ): Promise<Found> {
    const { session } = this.parts.requests;
    return new Promise((resolve, reject) => {
      const answer = (found: Found | { failure: string }): void => {
        this.pending.delete(reject);
        if ("failure" in found) reject(new Error(found.failure));
        else resolve(found);
      };
      const job = { ...question, answer } as SearchJob;
      this.pending.add(reject);
      const refusal = this.parts.counters.isClosed ? "the world is closed" : session.submit(job);
      if (refusal !== undefined) answer({ failure: refusal });
      else if (session instanceof LocalSession) session.finish(job);
    });
  }
}
