// The public face of the simulation. A method that changes the world applies a command of `commands.ts`, and the
// others only read. `step/phases.ts` lists what a step does, and `parts.ts` shows what depends on what.
import { checkPoint } from "../../shared/checks.js";
import type {
  Activity,
  ApproachOptions,
  FollowOptions,
  MoveOptions,
  QueueOption,
  Side,
} from "../../shared/commands/orders.js";
import type { OrderOutcome, UnitOrder } from "../../shared/outcomes.js";
import type { SteerReceipt } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import type { Gait, SpawnOptions, UnitChanges, UnitSnapshot } from "../../shared/unit-fields.js";
import { type Baseline, hasStrayed } from "../grid/baseline.js";
import { Grid } from "../grid/grid.js";
import type { ReachableCell, RouteService } from "../search/routes.js";
import { readSite, type Site, unitsUnder } from "./building.js";
import {
  type ArgumentsOf,
  type CommandName,
  commandNamed,
  type Ids,
  type ResultOf,
  readArguments,
} from "./commands.js";
import type { StepEvents } from "./orders/events.js";
import { Follow } from "./orders/follow/follow.js";
import { Hold } from "./orders/hold.js";
import { Move } from "./orders/move.js";
import type { OrderKinds } from "./orders/order-book.js";
import { Patrol } from "./orders/patrol.js";
import { Parts } from "./parts.js";
import { ordersOf, waitOf } from "./plan.js";
import { Queries } from "./queries.js";
import { LocalSession } from "./routing/local-session.js";
import type { RouteAhead } from "./routing/route-ahead.js";
import { checkRules } from "./rules.js";
import { Recorder, type Recording } from "./saves/recording.js";
import { ReplayOf } from "./saves/replay.js";
import type { Loaded } from "./saves/restore.js";
import { openSave, save, saveInBackground } from "./saves/save.js";
import { hashOfSnapshot, snapshotOf } from "./saves/snapshot.js";
import { cast, overlap, unitsWithin } from "./spatial-queries.js";
import { type PhaseTimer, step } from "./step/phases.js";
import { SyncEvents, type SyncListener } from "./step/sync-events.js";
import type * as Api from "./types.js";
import { activityOf, describe } from "./units.js";

const ORDER_KINDS: OrderKinds = { move: Move, approach: Move, follow: Follow, patrol: Patrol, hold: Hold };

export type Replay = ReplayOf<World>;

/** Holds units on a grid, takes orders for them, and moves them one tick at a time. */
export class World {
  readonly tickMs: number;
  /** @internal What `restore` did to it, if anything. */
  readonly levelChange: Loaded["levelChange"];
  /** @internal A room's, which has work of its own round each tick. */
  declare stepper: (() => OrderOutcome[]) | undefined;
  /** @internal */
  phaseTimer: PhaseTimer | undefined = undefined;
  /** Nothing for a world from a file that does not know its level. */
  private readonly baseline: Baseline | undefined;
  private readonly parts: Parts;
  private readonly queries: Queries;
  private lastStep: StepEvents & { crossed: Api.LinkCrossing[]; bumped: Api.Bump[] } = {
    started: [],
    noWay: [],
    outcomes: [],
    crossed: [],
    bumped: [],
  };
  private isStepping = false;
  private readonly pool: RouteService | undefined;
  private recorder: Recorder | undefined = undefined;
  private listener: SyncListener | undefined = undefined;

  constructor(grid: Grid, options?: Api.WorldOptions);
  /** @internal */
  constructor(grid: Grid, options: Api.WorldOptions, loaded: Loaded);
  constructor(
    readonly grid: Grid,
    options: Api.WorldOptions = {},
    loaded?: Loaded,
  ) {
    if (!(grid instanceof Grid)) throw new TypeError("grid must be a Grid");
    this.parts = loaded?.parts ?? new Parts(grid, checkRules(options), new LocalSession(), ORDER_KINDS);
    this.tickMs = this.parts.rules.tickMs;
    this.baseline = loaded ? loaded.baseline : grid.keepBaseline();
    this.levelChange = loaded?.levelChange;
    this.pool = options.pool;
    if (this.pool) this.parts.requests.moveTo(this.pool.openSession());
    this.queries = new Queries(this.parts);
  }

  /**
   * Opens the bytes from `save` as a new world, with a grid of its own. Throws if the bytes are cut short,
   * damaged or too new, or if the saved world does not fit the given level or classes.
   */
  static restore(bytes: Uint8Array, options: Api.RestoreOptions = {}): World {
    const {
      pool,
      level,
      classes,
      rules = classes ? { classes: checkRules({ classes }).classes } : {},
    } = options;
    if (level !== undefined && !(level instanceof Grid)) throw new TypeError("level must be a Grid");
    const loaded = openSave(bytes, level, rules, ORDER_KINDS);
    return new World(loaded.parts.grid, { pool }, loaded);
  }

  /** Opens the bytes from a recording's `stop`, to play them back. Throws as `restore` does. */
  static replay(bytes: Uint8Array): Replay {
    return new ReplayOf(bytes, ORDER_KINDS, (loaded) => new World(loaded.parts.grid, {}, loaded));
  }

  /** How many steps have been taken. */
  get tick(): number {
    return this.parts.clock.tick;
  }

  get unitCount(): number {
    return this.parts.roster.byId.size;
  }

  /** The orders that took effect in the last step: once for each unit and order. */
  get started(): readonly UnitOrder[] {
    return this.lastStep.started;
  }

  /** The units that came out of a link in the last step. */
  get crossed(): readonly Api.LinkCrossing[] {
    return this.lastStep.crossed;
  }

  /** The pushed units that ran into a wall or a unit in the last step. */
  get bumped(): readonly Api.Bump[] {
    return this.lastStep.bumped;
  }

  /** Advances one tick, and returns an outcome for each unit whose order has ended since the last step. */
  step(): OrderOutcome[] {
    if (this.stepper && !this.isStepping) return this.stepper();
    const { restsAt } = this.parts;
    const { started, noWay, outcomes } = step(this.parts, this.phaseTimer);
    const { crossings, pushes } = this.parts;
    this.lastStep = { started, noWay, outcomes, crossed: crossings.crossed, bumped: pushes.bumped };
    this.recorder?.stepped();
    if (restsAt === undefined || this.parts.restsAt !== restsAt) this.publish();
    return this.lastStep.outcomes;
  }

  /** Adds a unit at the nearest spot clear of walls and units, and returns its id. Throws if there is none. */
  spawn(options: SpawnOptions): number {
    return this.apply("spawn", { options });
  }

  /** Removes a unit and cancels its orders. Does nothing if it is already gone. */
  despawn(id: number): void {
    if (this.has(id)) this.apply("despawn", { id });
  }

  /** Changes a unit's fields. A field that is left out keeps its value, and `data` is merged by key. */
  setUnit(id: number, changes: UnitChanges): void {
    this.apply("setUnit", { id, changes });
  }

  /** Changes a unit's speed, turning or braking. A field left out keeps its value. */
  setGait(id: number, gait: Gait): void {
    this.apply("setGait", { id, gait });
  }

  /** Sets a unit on the clear spot nearest to a point. Its order goes on from there. */
  teleport(id: number, point: Point): void {
    this.apply("teleport", { id, point });
  }

  /**
   * Turns a unit to an angle in radians, which it keeps whichever way it walks. `null` makes it face where it
   * walks.
   */
  face(id: number, angle: number | null): void {
    this.apply("face", { id, angle });
  }

  /** Knocks a unit along by an offset. It keeps its order. Walls and enemies stop it, unless it goes `through` them. */
  push(id: number, offset: Point, options: Api.PushOptions = {}): void {
    this.apply("push", { id, offset, options });
  }

  /** Freezes units where they are. They keep their orders, and no other unit pushes them. */
  pause(ids: Ids): void {
    this.apply("pause", { ids });
  }

  /** Lets paused units carry on. */
  resume(ids: Ids): void {
    this.apply("resume", { ids });
  }

  /** Sends units to a point, and returns the order's number. Several units get a spot each around it. */
  move(ids: Ids, goal: Point, options?: MoveOptions): number {
    return this.apply("move", { ids, goal, options });
  }

  /** Sends units to the side of a rectangle that is cheapest to reach. */
  approach(ids: Ids, rect: Site, options?: ApproachOptions): number {
    return this.apply("approach", { ids, goal: rect, options });
  }

  /** Keeps units within range of another unit, until that unit is gone or they get other orders. */
  follow(ids: Ids, targetId: number, options?: FollowOptions): number {
    return this.apply("follow", { ids, target: targetId, options });
  }

  /** Walks units round the points for ever. With one point, each unit walks between that point and where it began. */
  patrol(ids: Ids, points: readonly Point[], options?: QueueOption): number {
    return this.apply("patrol", { ids, points, options });
  }

  /** Makes units stand their ground. Other units cannot push them, and go round. */
  hold(ids: Ids, options?: QueueOption): number {
    return this.apply("hold", { ids, options });
  }

  /** Walks a unit in a direction, until the next `steer`, order or `stop`. A vector shorter than 1 slows it down. */
  steer(id: number, direction: Point): void;
  /** @internal Without a direction, the unit stays steered and does not move in the coming tick. */
  steer(id: number, direction: Point | undefined): void;
  steer(id: number, direction: Point | undefined): void {
    this.apply("steer", { id, direction });
  }

  /** Cancels the units' orders, queued ones too, and ends their steering. */
  stop(ids: Ids): void {
    this.apply("stop", { ids });
  }

  /** Builds a structure or a gate. Returns its `id`, or the `reason` why it cannot be built. */
  place(rect: Site, options: Api.PlaceOptions = {}): Api.PlaceResult {
    return this.apply("place", { rect, options });
  }

  /**
   * Makes two teams allies, which are not enemies, pass each other's gates and share their sight. With `isOn`
   * false, it ends the alliance.
   */
  ally(team: string, other: string, isOn = true): void {
    this.apply("ally", { team, other, isOn });
  }

  /** A team's allies, the oldest alliance first. */
  allies(team: string): string[] {
    return [...this.parts.alliances.of(team)];
  }

  /** Removes a structure, and uncovers the ground under it. Returns false if there is no such structure. */
  demolish(id: number): boolean {
    return this.apply("demolish", { id });
  }

  /**
   * Blocks a rectangle without making a structure, and returns whether it did. It refuses to cover a unit or a
   * `keepConnected` point, or to cut the way between any two of those.
   */
  tryPlace(area: Site, options: Pick<Api.PlaceOptions, "keepConnected"> = {}): boolean {
    return this.apply("tryPlace", { area, options });
  }

  /** Cancels every order and search, and rejects later orders. The pool stays open. */
  close(): void {
    this.apply("close", {});
    this.queries.close();
    this.recorder?.endAll();
  }

  has(id: number): boolean {
    return this.parts.roster.byId.has(id);
  }

  /** A copy of a unit's present state. Throws if there is no such unit. */
  unit(id: number): UnitSnapshot {
    return describe(this.parts, this.parts.roster.get(id));
  }

  /** A unit's orders, and what keeps it from moving, if anything does. Throws if there is no such unit. */
  plan(id: number): Api.Plan {
    const orders = this.ordersOf(id);
    const waiting = waitOf(this.parts, this.parts.roster.get(id));
    return waiting ? { orders, waiting } : { orders };
  }

  /** The ids of all units, or of one owner's, oldest first. */
  unitIds(owner?: string): number[] {
    const { byId, owners } = this.parts.roster;
    return owner === undefined ? [...byId.keys()] : owners.idsOf(owner);
  }

  /** The units whose centres are within `radius` of a point, nearest first. */
  unitsWithin(point: Point, radius: number, options: Api.OverlapOptions = {}): number[] {
    return unitsWithin(this.parts, point, radius, options);
  }

  /** The units whose discs touch a circle, a cone or a rectangle, nearest first. */
  overlap(shape: Api.Shape, options: Api.OverlapOptions = {}): number[] {
    return overlap(this.parts, shape, options);
  }

  /** Slides a disc from one point to another, as for a shot, and gives the first wall or unit that it touches. */
  cast(from: Point, to: Point, options: Api.CastOptions = {}): Api.CastHit | undefined {
    return cast(this.parts, from, to, options);
  }

  /**
   * Whether a unit at `from` would see one at `to`, past walls, fences and `opaque` terrain. The line runs
   * between the centres of their cells. Fog with `walls` uses the same rule.
   */
  sightClear(from: Point, to: Point): boolean {
    const isOnGrid = [checkPoint("from", from), checkPoint("to", to)].every(
      ({ x, y }) => this.grid.cellAt(x, y) >= 0,
    );
    return isOnGrid && this.parts.lineOfSight.shows(from, to, true);
  }

  /** The structures and gates that stand, oldest first. */
  structures(): Api.Structure[] {
    return this.parts.terrain.structures.list();
  }

  /** What is left of the route that a unit is walking. */
  route(id: number): Api.RemainingRoute {
    const { points, distance } = this.queries.route(id, Infinity);
    return { points, distance };
  }

  /** The route that `move` would give a unit, if no other unit were in its way. The unit does not move. */
  async preview(id: number, goal: Point): Promise<Api.RoutePreview> {
    const { status, points, distance } = await this.queries.preview(id, goal, Infinity);
    return { status, points, distance };
  }

  /** The cells that cost a unit at most `budget` to reach, cheapest first. */
  reachable(id: number, budget: number): Promise<ReachableCell[]> {
    return this.queries.reachable(id, budget);
  }

  /**
   * A digest of the world's state. It is equal for two worlds that got the same calls, and the same answers to
   * their searches, on the same ticks.
   */
  hash(): string {
    return hashOfSnapshot(snapshotOf(this.parts));
  }

  /** The whole world and its grid, for `World.restore`. */
  save(): Uint8Array {
    this.dispatchAll();
    return save(this.parts, this.baseline);
  }

  /** Like `save`, it saves the world as it is now. Nearly all the work is done later, between ticks. */
  saveInBackground(): Promise<Uint8Array> {
    this.dispatchAll();
    return saveInBackground(this.parts, this.baseline);
  }

  /** Starts to record every call, edit and step, for `World.replay`. */
  record(): Recording {
    this.dispatchAll();
    this.recorder ??= new Recorder(this.parts);
    return this.recorder.start();
  }

  /** @internal Every change to the world but a step or an edit of its grid comes through here. */
  apply<Name extends CommandName>(name: Name, given: ArgumentsOf<Name>): ResultOf<Name> {
    const command = commandNamed(name);
    const args = readArguments(command, given as never, this.parts.rules);
    this.parts.restsAt = undefined;
    const run = (): unknown => command.run(this.parts, args);
    const result = this.recorder ? this.recorder.call(name, args, run) : run();
    this.publish();
    return result as ResultOf<Name>;
  }

  /** @internal Calls `round`, which calls `step`, so many times. What a step reports covers them all. */
  inOneStep(ticks: number, round: () => void): OrderOutcome[] {
    this.isStepping = true;
    const steps = [];
    while (steps.length < ticks) {
      round();
      steps.push(this.lastStep);
    }
    this.isStepping = false;
    if (ticks !== 1) {
      this.lastStep = {
        started: steps.flatMap(({ started }) => started),
        noWay: steps.flatMap(({ noWay }) => noWay),
        outcomes: steps.flatMap(({ outcomes }) => outcomes),
        crossed: steps.flatMap(({ crossed }) => crossed),
        bumped: steps.flatMap(({ bumped }) => bumped),
      };
    }
    return this.lastStep.outcomes;
  }

  /** @internal Becomes the saved world, with another `grid`. Its orders end untold, and nobody listens or records. */
  restoreFrom(bytes: Uint8Array): void {
    const restored = World.restore(bytes, {
      pool: this.pool,
      rules: { visibility: this.options.visibility },
    });
    this.recorder?.endAll();
    this.queries.close();
    this.parts.requests.session.close();
    Object.assign(this, restored);
  }

  /** @internal It hears at once of the units that there are. */
  listen(listener: SyncListener): void {
    const { sink, roster } = this.parts;
    this.listener = listener;
    sink.events = new SyncEvents();
    sink.isTickLate = () => listener.isTickLate();
    roster.moves.isWanted = true;
    for (const { id, slot } of roster.byId.values())
      sink.events.spawned.push({ id, handle: roster.bodies.handle[slot] });
    this.publish();
  }

  /** @internal */
  get options(): Api.WorldRules {
    return this.parts.rules;
  }

  /** @internal Whether the grid may be other than its level's. */
  get isEdited(): boolean {
    return !this.baseline || hasStrayed(this.baseline, this.grid.toData());
  }

  /** @internal The orders whose path came back in the last step, and does not reach the goal. */
  get noWay(): readonly UnitOrder[] {
    return this.lastStep.noWay;
  }

  /** @internal `sightClear` without its checks. */
  get lineOfSight(): Parts["lineOfSight"] {
    return this.parts.lineOfSight;
  }

  /** @internal It is the same array until an alliance begins or ends. */
  get alliances(): Parts["alliances"]["pairs"] {
    return this.parts.alliances.pairs;
  }

  /** @internal */
  get structuresVersion(): number {
    return this.parts.terrain.structures.version;
  }

  /** @internal */
  ownerOf(id: number): string | undefined {
    return this.parts.roster.byId.get(id)?.traits.owner;
  }

  /** @internal */
  activityOf(id: number): Activity {
    return activityOf(this.parts.roster.get(id));
  }

  /** @internal The client that gave the unit's present order, if its sight limits that. */
  sideOf(id: number): Side | undefined {
    return this.parts.roster.byId.get(id)?.task?.order.side;
  }

  /** @internal */
  unitsUnder(site: Site): number[] {
    return unitsUnder(this.parts, readSite("rect", site)).map(({ id }) => id);
  }

  /** @internal Whether fog lets a side know of a unit. */
  isOutOfFog(side: Side, id: number): boolean {
    return this.parts.knowledge?.sight.isOutOfFog(side, this.parts.roster.get(id)) ?? true;
  }

  /** @internal Puts to the host the questions that orders have about units, and takes its answers. */
  askHost(isShown: (side: Side, id: number) => boolean): void {
    for (const [side, id, shown] of this.parts.knowledge?.verdicts.changes(isShown) ?? [])
      this.apply("reveal", { side, id, isShown: shown });
  }

  /** @internal The part of `plan` that is quick to give for an army. */
  ordersOf(id: number): Api.Plan["orders"] {
    return ordersOf(this.parts, this.parts.roster.get(id));
  }

  /** @internal */
  routeAhead(id: number, maxCorners: number): RouteAhead {
    return this.queries.route(id, maxCorners);
  }

  /** @internal */
  previewAhead(id: number, goal: Point, maxCorners: number): Promise<RouteAhead & Api.RoutePreview> {
    return this.queries.preview(id, goal, maxCorners);
  }

  /** @internal */
  isFaced(id: number): boolean {
    return this.parts.roster.get(id).faces !== undefined;
  }

  /** @internal What a client predicts from: the unit's place, and the way that it walks whichever way it looks. */
  bodyOf(id: number): Omit<SteerReceipt, "unit" | "input" | "tick" | "waiting"> {
    const { roster } = this.parts;
    const { slot, crossing, knockback, landing } = roster.get(id);
    const { x, y, headingX, headingY } = roster.bodies;
    const body = { x: x[slot], y: y[slot], headingX: headingX[slot], headingY: headingY[slot] };
    return {
      ...body,
      ...(crossing && { crossing: true }),
      ...(knockback && { push: landing ? "leap" : "slide" }),
    };
  }

  /** Files hold no order that is only partly given. */
  private dispatchAll(): void {
    if (this.parts.dispatcher.pending.length > 0) this.apply("dispatchAll", {});
  }

  private publish(): void {
    const { sink, roster } = this.parts;
    if (!sink.events) return;
    this.listener?.read(sink.events, roster.moves);
    sink.events.clear();
    roster.moves.count = 0;
  }
}
