import type { Grid } from "../grid/grid.js";
import type { RouteSession } from "../search/routes.js";
import { Clock } from "./base/clock.js";
import { Roster } from "./bodies/roster.js";
import { Gatherings } from "./formation/gatherings.js";
import { Groups } from "./formation/groups.js";
import { type IdBlocks, newIdBlocks } from "./id-blocks.js";
import { Knowledge } from "./knowledge.js";
import { Crowd } from "./motion/discs/crowd.js";
import { DesiredVelocity } from "./motion/discs/desired-velocity.js";
import { GivingWay } from "./motion/tiles/giving-way.js";
import { Occupancy } from "./motion/tiles/occupancy.js";
import { Stepping } from "./motion/tiles/stepping.js";
import { TileDetours } from "./motion/tiles/tile-detours.js";
import { TileNavigator } from "./motion/tiles/tile-navigator.js";
import type { WorldObserver } from "./observer.js";
import { OrderEvents } from "./orders/events.js";
import { Follow } from "./orders/follow/follow.js";
import { Hold } from "./orders/hold.js";
import { Move } from "./orders/move.js";
import { OrderBook } from "./orders/order-book.js";
import { Patrol } from "./orders/patrol.js";
import type { Unit } from "./orders/records.js";
import { Posts } from "./places/posts.js";
import { Crossings } from "./routing/crossings.js";
import { Detours } from "./routing/detours.js";
import { Driving } from "./routing/driving.js";
import { Evictions } from "./routing/evictions.js";
import { Headway } from "./routing/headway.js";
import { Navigator } from "./routing/navigator.js";
import { Obstacles } from "./routing/obstacles.js";
import { PathChecks } from "./routing/path-checks.js";
import { Reachability } from "./routing/reachability.js";
import { Relocation } from "./routing/relocation.js";
import { PathRequests } from "./routing/requests.js";
import { LineOfSight } from "./terrain/line-of-sight.js";
import { Terrain } from "./terrain/terrain.js";
import type { WorldRules } from "./types.js";

/** The parts of a world, built from the bottom up. Each is handed the ones that it uses. */
export class Parts {
  readonly outlet: { observer: WorldObserver | undefined } = { observer: undefined };
  readonly counters = { lastUnit: 0, lastOrder: 0, isClosed: false };
  readonly clock: Clock;
  readonly terrain: Terrain;
  readonly lineOfSight: LineOfSight;
  readonly roster: Roster<Unit>;
  /** Only where units may be hidden. */
  readonly knowledge: Knowledge | undefined;
  /** Only where they may be, or once could. */
  idBlocks: IdBlocks | undefined;
  readonly crowd: Crowd;
  readonly navigator: Navigator;
  readonly requests: PathRequests;
  readonly pathChecks: PathChecks;
  readonly reachability: Reachability;
  readonly detours: Detours;
  readonly headway: Headway;
  readonly crossings: Crossings;
  readonly driving: Driving;
  readonly desiredVelocity: DesiredVelocity;
  /** In a tile-locked world, it moves the units in place of the crowd. */
  readonly tileMotion: Stepping | undefined;
  readonly relocation: Relocation;
  readonly evictions: Evictions;
  readonly groups: Groups;
  readonly gatherings: Gatherings;
  readonly posts: Posts;
  readonly events = new OrderEvents();
  readonly orders: OrderBook;

  constructor(
    readonly grid: Grid,
    readonly rules: WorldRules,
    session: RouteSession,
  ) {
    const { outlet, events } = this;
    const { tileLocked } = rules;
    this.clock = new Clock(rules.tickMs);
    this.terrain = new Terrain(grid, rules.classes);
    this.lineOfSight = new LineOfSight(grid, rules.transparent);
    const { clock } = this;
    const { changes } = this.terrain;

    this.roster = new Roster<Unit>(clock, grid.width, grid.height);
    const { roster } = this;
    if (rules.visibility) {
      this.knowledge = new Knowledge(clock, roster, this.lineOfSight, rules.visibility);
      this.idBlocks = newIdBlocks(0);
      roster.bodies.areSecret = true;
      roster.sight = this.knowledge.sight;
    }
    const { sightings, accounts, pursuits } = this.knowledge ?? {};
    const obstacles = new Obstacles(clock, roster, sightings);
    this.crowd = new Crowd(clock, roster, grid.width, grid.height);

    const occupancy = tileLocked ? new Occupancy(roster, grid.width) : undefined;
    this.navigator = new (tileLocked ? TileNavigator : Navigator)(clock, roster, changes, outlet);
    const { navigator } = this;
    this.requests = new PathRequests(roster, changes, session, outlet);
    this.pathChecks = new PathChecks(roster, changes);
    this.reachability = new Reachability(roster);
    this.headway = new Headway(clock, roster);
    this.crossings = new Crossings(clock, roster, navigator, occupancy, outlet);
    this.driving = new Driving(roster, navigator, this.crossings);
    this.desiredVelocity = new DesiredVelocity(roster);
    this.relocation = new Relocation(roster, changes, navigator, occupancy);
    this.evictions = new Evictions(roster, changes, this.relocation, tileLocked);
    if (occupancy && navigator instanceof TileNavigator) {
      const givingWay = new GivingWay(clock, roster, occupancy, navigator);
      const { crossings, driving } = this;
      this.detours = new TileDetours(
        clock,
        roster,
        changes,
        navigator,
        obstacles,
        accounts,
        occupancy,
        givingWay,
      );
      this.tileMotion = new Stepping({
        clock,
        roster,
        occupancy,
        navigator,
        givingWay,
        crossings,
        driving,
      });
    } else this.detours = new Detours(clock, roster, changes, navigator, obstacles, accounts);

    this.groups = new Groups(clock);
    this.gatherings = new Gatherings({ clock, roster, navigator, tileLocked });
    this.posts = new Posts(roster, tileLocked);

    const { requests, pathChecks, reachability, detours, headway, gatherings, posts, lineOfSight } = this;
    const travel = {
      clock,
      roster,
      changes,
      navigator,
      requests,
      pathChecks,
      reachability,
      detours,
      headway,
      events,
      tileLocked,
    };
    const move = new Move({ ...travel, gatherings });
    const kinds = {
      move,
      approach: move,
      follow: new Follow({ ...travel, posts, lineOfSight, pursuits }),
      patrol: new Patrol(travel),
      hold: new Hold(navigator, events),
    };
    this.orders = new OrderBook(roster, navigator, requests, events, kinds, outlet);
  }

  /** A team with a gate has a grid of its own, here and in each worker, for as long as it has units. */
  dropIdleGrids(): void {
    const grids = this.terrain.dropIdleViews(this.roster.inSlot);
    if (grids.length > 0) this.roster.pruneProfiles();
    for (const grid of grids) this.requests.session.forget?.(grid);
  }

  /** Tells the observer of the units that have moved since it was last told. */
  flushMoves(): void {
    const { moves } = this.roster;
    if (moves.count > 0) this.outlet.observer?.moved(moves);
    moves.count = 0;
  }
}
