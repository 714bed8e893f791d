import type { SteerReceipt } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import type { Connection } from "../connection/connection.js";
import type { GridSync } from "../grid/grid-sync.js";
import type { Scale } from "../scale.js";
import type { LiveUnit } from "../units/live-unit.js";
import { type LiveUnits, TURN_MS } from "../units/live-units.js";
import { turned } from "../units/unit-track.js";
import { Correction } from "./correction.js";
import { Ground } from "./ground.js";
import { InputClock, isMoving, STAND } from "./input-clock.js";
import { Prediction } from "./prediction.js";
import { distanceBetween, newestDisc, solidsNear } from "./solids.js";

/** A new direction counts from this long ago, so that the very frame in which it is given shows it. */
const FRAME_MS = 16;
/** As much as the server queues. With this much unconfirmed, the unit waits for the connection. */
const MAX_AHEAD_MS = 1000;
/** The state shows a halt a tick or two after the last step. */
const HALT_TICKS = 2;

export interface SteeringParts {
  connection: Connection;
  map: GridSync;
  live: LiveUnits;
  scale: Scale;
}

/** One steered unit, in cells. Between walks nothing is predicted, and it is drawn from the state like any other. */
export class SteeredUnit {
  private readonly clock: InputClock;
  private readonly prediction: Prediction;
  private readonly correction: Correction;
  private confirmedTick = 0;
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
    this.correction = new Correction(ground);
    this.prediction = new Prediction(ground, tickMs);
    this.clock = new InputClock(tickMs, ground.directions === 8 && !ground.tileLocked, (input) =>
      this.send(input),
    );
    this.played = parts.scale.pointInCells(unit);
    this.heading = unit.heading;
  }

  steer(direction: Point): void {
    const { clock } = this;
    const isStanding = !isMoving(clock.held) && this.unit.activity === "steer";
    clock.advance(performance.now() - FRAME_MS);
    clock.held = direction;
    if (isMoving(direction) || !isStanding) this.start();
  }

  /** Goes on with a held direction, once there is a connection and room for more inputs. */
  resume(): void {
    if (isMoving(this.clock.held)) this.start();
  }

  /** Sends nothing more, as that would supersede the order that the unit is being given. */
  release(): void {
    this.clock.held = STAND;
    this.revise(() => this.clock.stop());
  }

  /** Goes back to the state, without waiting for any receipt. */
  abandon(): void {
    this.revise(() => {
      this.clock.stop();
      this.prediction.unconfirmed.length = 0;
      this.prediction.confirmed = undefined;
    });
  }

  confirm(receipt: SteerReceipt, hasJumped: boolean): void {
    const { input, tick, x, y, headingX = 1, headingY = 0, waiting, crossing } = receipt;
    const { prediction } = this;
    if (prediction.unconfirmed.length > 0) this.confirmedTick = tick;
    else if (!prediction.confirmed) return;
    this.clock.waiting = waiting;
    this.revise(() => {
      prediction.confirmUpTo(input);
      prediction.confirmed = crossing
        ? undefined
        : { x, y, headingX, headingY, radius: this.unit.synced.radius };
    });
    if (hasJumped) this.correction.clear();
    this.resume();
  }

  /** Call it once `unit` has been moved as the state has it. */
  show(nowMs: number): void {
    const { unit, clock, prediction, correction } = this;
    const { scale, live } = this.parts;
    const elapsedMs = Math.max(0, nowMs - this.shownAtMs);
    this.shownAtMs = nowMs;
    this.played = scale.pointInCells(unit);
    correction.fade(elapsedMs);
    clock.advance(Math.min(nowMs, performance.now() + FRAME_MS));
    const isIdle = !clock.isRunning && prediction.unconfirmed.length === 0;
    if (prediction.body && isIdle && live.clock.shownTick > this.confirmedTick + HALT_TICKS) this.abandon();

    const next = prediction.ahead(clock.held, clock.isRunning ? 1 : 0);
    if (next || !correction.isOver)
      Object.assign(unit, scale.pointInPixels(correction.applyTo(this.believed())));
    if (next) {
      const turn = 1 - Math.exp(-elapsedMs / TURN_MS);
      unit.heading = turned(this.heading, Math.atan2(next.headingY, next.headingX), turn);
      unit.speed = scale.pixels((this.strideWith(clock.held) * 1000) / clock.tickMs);
    }
    this.heading = unit.heading;
  }

  private get isFarAhead(): boolean {
    return this.prediction.unconfirmed.length * this.clock.tickMs >= MAX_AHEAD_MS;
  }

  private start(): void {
    const { unit, clock, prediction } = this;
    if (clock.isRunning || this.isFarAhead || !this.parts.connection.canSend) return;
    if (!prediction.confirmed && prediction.unconfirmed.length === 0) {
      this.revise(() => {
        const heading = { headingX: Math.cos(unit.heading), headingY: Math.sin(unit.heading) };
        prediction.confirmed = { ...newestDisc(unit, this.parts.live), ...heading };
      });
    }
    clock.start(performance.now() - FRAME_MS);
  }

  private send(input: Point): void {
    const { clock, prediction } = this;
    this.parts.connection.send("nav:steer", { unit: this.unit.id, input: prediction.add(input), ...input });
    const isMidStep = prediction.ground.tileLocked && this.strideWith(STAND) > 0;
    if (!(isMoving(clock.held) || isMidStep) || this.isFarAhead) clock.stop();
  }

  /** How far the next input would take the unit. */
  private strideWith(input: Point): number {
    const { body } = this.prediction;
    return body && this.clock.isRunning ? distanceBetween(body, this.prediction.ahead(input, 1) ?? body) : 0;
  }

  /** Replays the unconfirmed inputs after a change, and turns the difference that it makes into a correction. */
  private revise(change: () => void): void {
    const { unit, prediction } = this;
    const { map, live } = this.parts;
    const before = this.believed();
    change();
    prediction.replayOn(
      new Ground(map, unit.synced, prediction.confirmed ? solidsNear(unit, live, map) : []),
    );
    const isInLink = !prediction.body && prediction.unconfirmed.length > 0;
    this.correction.add(before, this.believed(), prediction.ground, isInLink);
  }

  /** Where the unit is at the input clock's present reading, before any correction. */
  private believed(): Point {
    return this.prediction.ahead(this.clock.input, this.clock.progress) ?? this.played;
  }
}
