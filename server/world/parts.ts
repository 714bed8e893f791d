import type { Grid } from "../grid/grid.js";
import type { RouteSession } from "../search/routes.js";
import { Clock } from "./base/clock.js";
import { Crowd } from "./crowd/crowd.js";
import { Roster } from "./crowd/roster.js";
import { Gatherings } from "./formation/gatherings.js";
import { Groups } from "./formation/groups.js";
import { Surround } from "./formation/surround.js";
import { type IdBlocks, newIdBlocks } from "./id-blocks.js";
import { Knowledge } from "./knowledge.js";
import type { WorldObserver } from "./observer.js";
import { OrderEvents } from "./orders/events.js";
import { Follow } from "./orders/follow.js";
import { Hold } from "./orders/hold.js";
import { Move } from "./orders/move.js";
import { OrderBook } from "./orders/order-book.js";
import { Patrol } from "./orders/patrol.js";
import type { Unit } from "./orders/records.js";
import { Crossings } from "./routing/crossings.js";
import { DesiredVelocity } from "./routing/desired-velocity.js";
import { Detours } from "./routing/detours.js";
import { Driving } from "./routing/driving.js";
import { Evictions } from "./routing/evictions.js";
import { Headway } from "./routing/headway.js";
import { Obstacles } from "./routing/obstacles.js";
import { PathChecks } from "./routing/path-checks.js";
import { PathFollowing } from "./routing/path-following.js";
import { Reachability } from "./routing/reachability.js";
import { Relocation } from "./routing/relocation.js";
import { PathRequests } from "./routing/requests.js";
import { LineOfSight } from "./terrain/line-of-sight.js";
import { Terrain } from "./terrain/terrain.js";
import { GivingWay } from "./tiles/giving-way.js";
import { Occupancy } from "./tiles/occupancy.js";
import { TileDetours } from "./tiles/tile-detours.js";
import { TileFollowing } from "./tiles/tile-following.js";
import { TileMotion } from "./tiles/tile-motion.js";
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
  readonly following: PathFollowing;
  readonly requests: PathRequests;
  readonly pathChecks: PathChecks;
  readonly reachability: Reachability;
  readonly detours: Detours;
  readonly headway: Headway;
  readonly crossings: Crossings;
  readonly driving: Driving;
  readonly desiredVelocity: DesiredVelocity;
  /** In a tile-locked world, it moves the units in place of the crowd. */
  readonly tileMotion: TileMotion | undefined;
  readonly relocation: Relocation;
  readonly evictions: Evictions;
  readonly groups: Groups;
  readonly gatherings: Gatherings;
  readonly surround: Surround;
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
    this.following = new (tileLocked ? TileFollowing : PathFollowing)(clock, roster, changes, outlet);
    const { following } = this;
    this.requests = new PathRequests(roster, changes, session, outlet);
    this.pathChecks = new PathChecks(roster, changes);
    this.reachability = new Reachability(roster);
    this.headway = new Headway(clock, roster);
    this.crossings = new Crossings(clock, roster, following, occupancy, outlet);
    this.driving = new Driving(roster, following, this.crossings);
    this.desiredVelocity = new DesiredVelocity(roster);
    this.relocation = new Relocation(roster, changes, following, occupancy);
    this.evictions = new Evictions(roster, changes, this.relocation, tileLocked);
    if (occupancy && following instanceof TileFollowing) {
      const givingWay = new GivingWay(clock, roster, occupancy, following);
      const { crossings, driving } = this;
      this.detours = new TileDetours(
        clock,
        roster,
        changes,
        following,
        obstacles,
        accounts,
        occupancy,
        givingWay,
      );
      this.tileMotion = new TileMotion({
        clock,
        roster,
        occupancy,
        following,
        givingWay,
        crossings,
        driving,
      });
    } else this.detours = new Detours(clock, roster, changes, following, obstacles, accounts);

    this.groups = new Groups(clock);
    this.gatherings = new Gatherings({ clock, roster, following, tileLocked });
    this.surround = new Surround(roster, tileLocked);

    const { requests, pathChecks, reachability, detours, headway, gatherings, surround, lineOfSight } = this;
    const travel = {
      clock,
      roster,
      changes,
      following,
      requests,
      pathChecks,
      reachability,
      detours,
      headway,
      events,
      tileLocked,
    };
    const move = new Move({ ...travel, gatherings });
    const reducers = {
      move,
      approach: move,
      follow: new Follow({ ...travel, surround, lineOfSight, pursuits }),
      patrol: new Patrol(travel),
      hold: new Hold(following, events),
    };
    this.orders = new OrderBook(roster, following, requests, events, reducers, outlet);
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
