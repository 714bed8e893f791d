import type { Grid } from "../grid/grid.js";
import type { RouteSession } from "../search/routes.js";
import { Alliances } from "./base/alliances.js";
import { Clock } from "./base/clock.js";
import { History } from "./bodies/history.js";
import { Roster } from "./bodies/roster.js";
import { Senses } from "./bodies/senses.js";
import { Charges } from "./formation/charge.js";
import { Gatherings } from "./formation/gatherings.js";
import { Groups } from "./formation/groups.js";
import { Marching } from "./formation/marching.js";
import { type IdBlocks, newIdBlocks } from "./id-blocks.js";
import { Knowledge } from "./knowledge.js";
import { Discs } from "./motion/discs/discs.js";
import type { Motion } from "./motion/motion.js";
import { Tiles } from "./motion/tiles/tiles.js";
import { Dispatcher } from "./orders/dispatcher.js";
import { OrderEvents } from "./orders/events.js";
import type { Pursuits } from "./orders/follow/pursuits.js";
import { OrderBook, type OrderKinds } from "./orders/order-book.js";
import type { Unit } from "./orders/records.js";
import { Places } from "./places/places.js";
import { Crossings } from "./routing/crossings.js";
import type { Detours } from "./routing/detours.js";
import { Evictions } from "./routing/evictions.js";
import { Facings } from "./routing/facings.js";
import { Flickers } from "./routing/flickers.js";
import type { Navigator } from "./routing/navigator.js";
import { PathChecks } from "./routing/path-checks.js";
import { Progress } from "./routing/progress.js";
import { Pushes } from "./routing/pushes.js";
import { Reachability } from "./routing/reachability.js";
import { PathRequests } from "./routing/requests.js";
import { ShortCuts } from "./routing/short-cuts.js";
import { newBudgets } from "./step/budgets.js";
import type { EventSink } from "./step/sync-events.js";
import { LineOfSight } from "./terrain/line-of-sight.js";
import type { MapChanges } from "./terrain/map-changes.js";
import { Terrain } from "./terrain/terrain.js";
import type { WorldRules } from "./types.js";

/** The parts of a world, built from the bottom up. One that is handed them all names, in a type, those that it uses. */
export class Parts {
  readonly sink: EventSink = { events: undefined, isTickLate: undefined };
  readonly counters = { lastUnit: 0, lastOrder: 0, isClosed: false };
  /** While it is at rest, and its steps skip their phases: the version of its grid. */
  restsAt: number | undefined = undefined;
  readonly budgets = newBudgets();
  readonly alliances = new Alliances();
  readonly clock: Clock;
  readonly terrain: Terrain;
  readonly changes: MapChanges;
  readonly lineOfSight: LineOfSight;
  readonly roster: Roster<Unit>;
  readonly senses: Senses<Unit>;
  /** Only with `historyMs`. */
  readonly history: History | undefined;
  /** Only where units may be hidden. */
  readonly knowledge: Knowledge | undefined;
  readonly pursuits: Pursuits | undefined;
  /** Only where units may be hidden, or once could be. */
  idBlocks: IdBlocks | undefined;
  readonly motion: Motion;
  readonly navigator: Navigator;
  readonly detours: Detours;
  readonly places: Places;
  readonly requests: PathRequests;
  readonly flickers: Flickers;
  readonly pathChecks: PathChecks;
  readonly shortCuts: ShortCuts;
  readonly reachability: Reachability;
  readonly progress: Progress;
  readonly crossings: Crossings;
  readonly pushes = new Pushes(this);
  readonly facings: Facings;
  readonly evictions: Evictions;
  readonly groups: Groups;
  readonly gatherings: Gatherings;
  readonly marching: Marching;
  readonly charges: Charges;
  readonly events = new OrderEvents(this.budgets.droppedOrders);
  readonly orders: OrderBook;
  readonly dispatcher = new Dispatcher(this);

  constructor(
    readonly grid: Grid,
    readonly rules: WorldRules,
    session: RouteSession,
    kinds: OrderKinds,
  ) {
    this.clock = new Clock(rules.tickMs);
    this.terrain = new Terrain(grid, rules.classes, this.alliances);
    this.changes = this.terrain.changes;
    this.lineOfSight = new LineOfSight(grid, rules);
    this.roster = new Roster<Unit>(this.clock, grid.width, grid.height);
    const { clock, changes, roster, sink, budgets } = this;
    this.senses = new Senses(roster);
    if (rules.historyMs > 0) this.history = new History(clock, roster, rules.historyMs);
    roster.watchers.push({ jumped: (slot) => sink.events?.jumped.push(roster.bodies.id[slot]) });
    if (rules.visibility) {
      this.knowledge = new Knowledge(clock, roster, this.lineOfSight, this.alliances, rules.visibility);
      this.pursuits = this.knowledge.pursuits;
      this.idBlocks = newIdBlocks(0);
      roster.bodies.areSecret = true;
      roster.sight = this.knowledge.sight;
    }

    this.progress = new Progress(clock, roster);
    this.motion = rules.tileLocked ? new Tiles(this) : new Discs(this);
    this.navigator = this.motion.navigator;
    this.detours = this.motion.detours;
    this.places = new Places(roster, changes, this.motion, budgets.posts);
    const { navigator, places } = this;
    this.requests = new PathRequests(roster, changes, session, sink, budgets);
    this.flickers = new Flickers(clock, roster);
    this.pathChecks = new PathChecks(roster, changes, this.flickers, budgets.pathChecks);
    this.shortCuts = new ShortCuts(clock, roster, budgets.shortCuts);
    this.reachability = new Reachability(roster, budgets.reachability);
    this.crossings = new Crossings(clock, roster, navigator, places, sink);
    this.facings = new Facings(roster);
    this.evictions = new Evictions(this);

    this.groups = new Groups(clock);
    this.gatherings = new Gatherings(this);
    this.marching = new Marching(clock, roster, navigator, this.progress, this.shortCuts);
    this.charges = new Charges(roster);
    this.orders = new OrderBook(this, kinds);
  }

  /** A team with a gate has a grid of its own, here and in each worker, for as long as it has units. */
  dropIdleGrids(): void {
    const grids = this.terrain.dropIdleViews(this.roster.inSlot);
    if (grids.length > 0) this.roster.pruneProfiles();
    for (const grid of grids) this.requests.session.forget?.(grid);
  }
}
