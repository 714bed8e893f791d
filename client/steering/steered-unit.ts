import type { MoveOptions } from "../../shared/commands/orders.js";
import type { SteerReceipt } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import { nextTile } from "../../shared/steer.js";
import { UNIT_FIELDS } from "../../shared/unit-fields.js";
import type { Connection } from "../connection/connection.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { Scale } from "../scale.js";
import type { LiveUnit } from "../units/live-unit.js";
import { type LiveUnits, TURN_MS } from "../units/live-units.js";
import { turned } from "../units/unit-track.js";
import { Correction } from "./correction.js";
import { Ground } from "./ground.js";
import { InputClock, isMoving, STAND } from "./input-clock.js";
import { type Input, type PredictedBody, Prediction } from "./prediction.js";
import { distanceBetween, newestDisc, solidsNear } from "./solids.js";
import type { Walk } from "./walk.js";
import { findWay } from "./way.js";

/** A new direction counts from this long ago, so that the very frame in which it is given shows it. */
const FRAME_MS = 16;
/** As much as the server queues. With this much unconfirmed, the unit waits for the connection. */
const MAX_AHEAD_MS = 1000;
/** The state shows a halt a tick or two after the last step. */
const HALT_TICKS = 2;
/** The search for a move's first stretch looks at this many cells. */
const FIRST_STRETCH_CELLS = 600;

export interface SteeringParts {
  connection: Connection;
  map: GridSync;
  live: LiveUnits;
  scale: Scale;
}

/** One predicted unit, in cells. Between walks nothing is predicted, and it is drawn from the state like any other. */
export class SteeredUnit {
  private readonly clock: InputClock;
  private readonly prediction: Prediction;
  private readonly correction: Correction;
  /** The tick of the last receipt for an input, and that of the news that the prediction starts from. */
  private confirmedTick = 0;
  private baseTick = 0;
  /** The move that each tick is an input of, in place of a direction. */
  private walk: Walk | undefined;
  /** The move that was the last input, until its outcome. It outlasts `walk` when an order releases the unit. */
  private openWalk: Walk | undefined;
  private goal: Point = STAND;
  /** As of the last frame: where the state had it, its heading as drawn, and the time. */
  private played: Point;
  private heading: number;
  private shownAtMs = performance.now();

  constructor(
    private readonly unit: LiveUnit,
    private readonly parts: SteeringParts,
  ) {
    const { tickMs } = parts.live.clock;
    const ground = new Ground(parts.map, unit.synced, []);
    this.played = parts.scale.pointInCells(unit);
    this.correction = new Correction(ground, this.played);
    this.prediction = new Prediction(ground, tickMs);
    this.clock = new InputClock(tickMs, ground.directions === 8 && !ground.tileLocked, (input) =>
      this.send(input),
    );
    this.heading = unit.heading;
  }

  steer(direction: Point): void {
    const { clock } = this;
    const isStanding = !this.isUnderWay && this.unit.activity === "steer";
    clock.advance(performance.now() - FRAME_MS);
    clock.held = direction;
    this.openWalk = undefined;
    if (this.walk) {
      this.revise(() => {
        this.walk = undefined;
        clock.input = direction;
      });
    }
    if (isMoving(direction) || !isStanding) this.start();
  }

  /** Sets off for a goal. Gives nothing if it cannot be predicted just now. */
  move(goal: Point, { range, partial }: MoveOptions): Walk | undefined {
    const { clock, prediction } = this;
    clock.advance(performance.now() - FRAME_MS);
    clock.held = STAND;
    if (!this.start()) return undefined;
    const { ground, body = this.newestBody() } = prediction;
    // On tiles it must first finish its step.
    const tile = ground.tileLocked ? nextTile(ground, body, STAND) : undefined;
    const { points, isWhole } = findWay(ground, tile ?? body, goal, FIRST_STRETCH_CELLS, range);
    const guess = [...(tile ? [tile] : []), ...(isWhole || partial !== false ? points : [])];
    // The route that it is on is the better guess if that leads nearer to the goal than the search came.
    const isKept =
      !isWhole && distanceBetween(this.goal, goal) < distanceBetween(points.at(-1) ?? body, goal);
    this.goal = goal;
    this.revise(() => {
      this.walk = this.openWalk = {
        first: prediction.lastNumber + 1,
        started: !isKept,
        points: guess,
        turnSpeed: UNIT_FIELDS.turnSpeed.byDefault,
        turnDistance: UNIT_FIELDS.turnDistance.byDefault,
        stoppingDistance: UNIT_FIELDS.stoppingDistance.byDefault,
      };
    });
    return this.walk;
  }

  /** For a move that has had its outcome. The unit waits where the state has it, until the playback gets there. */
  endWalk(walk: Walk): void {
    if (walk !== this.openWalk) return;
    this.revise(() => {
      this.drop();
      this.takeNewest();
    });
    // The state shows this halt already.
    this.confirmedTick = this.baseTick - HALT_TICKS;
  }

  /** Goes on with a held direction, once there is a connection and room for more inputs. */
  resume(): void {
    if (this.isUnderWay) this.start();
  }

  /** Sends nothing more, as that would supersede the order that the unit is being given. A move outlasts a queued one. */
  release(isQueued = false): void {
    if (this.walk && isQueued) return;
    this.clock.held = STAND;
    this.revise(() => {
      this.clock.stop();
      this.walk = undefined;
    });
  }

  /** Must follow a change to the map at once, or the unit would be predicted from inside a new wall. */
  refresh(): void {
    if (this.prediction.ground.version !== this.parts.map.grid.version) this.revise(() => {});
  }

  /** Goes back to the state, without waiting for any receipt. */
  abandon(): void {
    this.revise(() => this.drop());
  }

  confirm(receipt: SteerReceipt): void {
    const { tick, x, y, headingX, headingY, waiting, crossing, push, jumped, walk } = receipt;
    const { prediction } = this;
    if (prediction.unconfirmed.length > 0) this.confirmedTick = tick;
    else if (!prediction.confirmed) return;
    this.clock.waiting = waiting;
    // The way out of a link has been drawn as a glide.
    const hasJumped = jumped && prediction.confirmed;
    this.revise(() => {
      prediction.confirm(receipt);
      this.baseTick = tick;
      prediction.confirmed = crossing
        ? undefined
        : { x, y, headingX, headingY, radius: this.unit.synced.radius, walk, isCarried: push === "leap" };
    });
    if (hasJumped) this.correction.clear();
    if (push) this.correction.hurry();
    this.resume();
  }

  /** Call it once `unit` has been moved as the state has it. */
  show(nowMs: number): void {
    const { unit, clock, prediction, correction } = this;
    const { scale, live } = this.parts;
    const elapsedMs = Math.max(0, nowMs - this.shownAtMs);
    this.shownAtMs = nowMs;
    this.played = scale.pointInCells(unit);
    clock.advance(Math.min(nowMs, performance.now() + FRAME_MS));
    const isIdle = !clock.isRunning && prediction.unconfirmed.length === 0;
    const silentTicks = live.clock.shownTick - this.confirmedTick;
    // A move has a receipt with each patch, unless the unit has changed hands.
    const hasBegun = prediction.confirmed?.walk?.first === this.openWalk?.first;
    const isUnheard = this.openWalk && silentTicks > (hasBegun ? HALT_TICKS : MAX_AHEAD_MS / clock.tickMs);
    if (isUnheard || (prediction.body && isIdle && silentTicks > HALT_TICKS)) this.abandon();

    const input = this.walk ?? clock.held;
    const next = prediction.ahead(input, clock.isRunning ? 1 : 0);
    const mayCatchUp = this.isUnderWay && unit.synced.topSpeed > 0 && !prediction.ground.tileLocked;
    const drawn = correction.follow(this.believed(), elapsedMs, mayCatchUp ? next : undefined);
    if (drawn !== this.played) Object.assign(unit, scale.pointInPixels(drawn));
    if (next) {
      const turn = 1 - Math.exp(-elapsedMs / TURN_MS);
      const heading = unit.synced.faced ? unit.synced.heading : Math.atan2(next.headingY, next.headingX);
      unit.heading = turned(this.heading, heading, turn);
      unit.speed = scale.pixels((this.strideWith(input) * 1000) / clock.tickMs);
    }
    this.heading = unit.heading;
  }

  private get isFarAhead(): boolean {
    return this.prediction.unconfirmed.length * this.clock.tickMs >= MAX_AHEAD_MS;
  }

  private get isUnderWay(): boolean {
    return this.walk !== undefined || isMoving(this.clock.held);
  }

  /** Returns whether the clock runs. */
  private start(): boolean {
    const { clock, prediction } = this;
    if (clock.isRunning || this.isFarAhead || !this.parts.connection.canSend) return clock.isRunning;
    if (prediction.unconfirmed.length === 0) {
      this.confirmedTick = this.parts.live.clock.newestTick;
      if (!prediction.confirmed) this.revise(() => this.takeNewest());
    }
    clock.start(performance.now() - FRAME_MS);
    return true;
  }

  private drop(): void {
    this.clock.stop();
    this.prediction.unconfirmed.length = 0;
    this.prediction.confirmed = this.walk = this.openWalk = undefined;
  }

  private takeNewest(): void {
    this.prediction.confirmed = this.newestBody();
    this.baseTick = this.parts.live.clock.newestTick;
  }

  private newestBody(): PredictedBody {
    const { unit } = this;
    const { vx, vy, heading } = unit.synced;
    const angle = vx || vy ? Math.atan2(vy, vx) : heading;
    return { ...newestDisc(unit, this.parts.live), headingX: Math.cos(angle), headingY: Math.sin(angle) };
  }

  /** Ends a tick. The server knows the ticks of a move without being told. */
  private send(direction: Point): void {
    const { clock, prediction, walk } = this;
    prediction.add(walk ?? direction);
    if (!walk)
      this.parts.connection.send("nav:steer", {
        unit: this.unit.id,
        input: prediction.lastNumber,
        ...direction,
      });
    const isMidStep = prediction.ground.tileLocked && this.strideWith(STAND) > 0;
    if (!(this.isUnderWay || isMidStep) || this.isFarAhead) clock.stop();
  }

  /** How far the next input would take the unit. */
  private strideWith(input: Input): number {
    const { body } = this.prediction;
    return body && this.clock.isRunning ? distanceBetween(body, this.prediction.ahead(input, 1) ?? body) : 0;
  }

  /** Replays the unconfirmed inputs after a change, and turns the difference that it makes into a correction. */
  private revise(change: () => void): void {
    const { unit, prediction } = this;
    const { map, live } = this.parts;
    const before = this.believed();
    const { isOverWalls: wasOverWalls, believedTick: formerTick } = this;
    change();
    prediction.replayOn(
      new Ground(map, unit.synced, prediction.confirmed ? solidsNear(unit, live, map) : []),
    );
    this.correction.add(before, this.believed(), prediction.ground, wasOverWalls || this.isOverWalls);
    if (formerTick < unit.jumpTick && unit.jumpTick <= this.believedTick) this.correction.clear();
  }

  private get believedTick(): number {
    return this.prediction.confirmed ? this.baseTick : this.parts.live.clock.shownTick;
  }

  /** In a link or a leap. */
  private get isOverWalls(): boolean {
    const { confirmed, unconfirmed } = this.prediction;
    return confirmed ? confirmed.isCarried === true : unconfirmed.length > 0;
  }

  /** Where the unit is at the input clock's present reading, before any correction. */
  private believed(): Point {
    return this.prediction.ahead(this.walk ?? this.clock.input, this.clock.progress) ?? this.played;
  }
}
