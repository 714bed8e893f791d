import type { SteerReceipt } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import { type SteerBody, steerStep } from "../../shared/steer.js";
import type { Ground } from "./ground.js";
import { type Disc, distanceBetween } from "./solids.js";
import { type Walk, walkStep } from "./walk.js";

/** A disc is moved off those that it overlaps by more than `GRAZE`, so many times over. */
const GRAZE = 0.002;
const PASSES = 6;

/** One tick of a direction, or of a move with the route that the client found for it. */
export type Input = Point | Walk;

export interface PredictedBody extends SteerBody {
  /** It has walked into a link, or is in a leap. Only the server knows what follows. */
  isCarried?: boolean;
  /** What is left of the move that it is on. */
  walk?: Walk;
}

/** The inputs that the server has yet to confirm, and where they lead. */
export class Prediction {
  readonly unconfirmed: Input[] = [];
  /** After the last confirmed input. Unset while nothing is predicted. */
  confirmed: PredictedBody | undefined;
  /** After the last input. */
  body: PredictedBody | undefined;
  lastNumber = 0;

  constructor(
    public ground: Ground,
    private readonly tickMs: number,
  ) {}

  add(input: Input): void {
    this.unconfirmed.push(input);
    this.body = this.ahead(input, 1);
    this.lastNumber++;
  }

  /** The ticks of a move are counted on until the server hears of the next input, and confirm none from that on. */
  confirm({ input, walk }: SteerReceipt): void {
    const { unconfirmed } = this;
    const isHeard = (each: Input): boolean => !walk || ("first" in each && each.first <= walk.first);
    const count = unconfirmed.length - (this.lastNumber - input);
    unconfirmed.splice(0, Math.min(count, unconfirmed.findLastIndex(isHeard) + 1));
  }

  replayOn(ground: Ground): void {
    this.ground = ground;
    this.body = this.confirmed;
    for (const input of this.unconfirmed) this.body = this.ahead(input, 1);
  }

  /** Where `body` would be after this share of one more input. */
  ahead(input: Input, share: number): PredictedBody | undefined {
    const { ground, body: from } = this;
    if (!from || from.isCarried || share === 0) return from;
    const body: PredictedBody = { ...from, walk: undefined };
    const cell = ground.cellOf(from);
    const stride = (ground.speedIn(cell) * this.tickMs) / 1000;
    if ("first" in input) {
      // The server's route takes the place of the client's own. A move that is not started walks on along the last.
      const isOnIt = from.walk && (!input.started || (from.walk.started && from.walk.first >= input.first));
      const { first, started, points } = isOnIt ? (from.walk as Walk) : input;
      const walk = { ...(from.walk ?? input), first, started, points };
      // From rest, a unit sets off whichever way it must.
      const turnSpeed = from.walk?.points.length ? walk.turnSpeed : Infinity;
      body.walk = {
        ...walk,
        points: walkStep(ground, body, { ...walk, turnSpeed }, stride, this.tickMs / 1000),
      };
      if (share < 1) Object.assign(body, ground.slid(from, body, share));
    } else steerStep(ground, body, input, stride * share);
    if (!ground.tileLocked) keepClear(ground, from, body);
    const entered = ground.cellOf(body);
    body.isCarried = "x" in input && ground.hasLinkFrom(entered, input, distanceBetween(entered, cell) > 0);
    return body;
  }
}

/** Has a disc that has stepped from a point slide round the solids, or stay if it is wedged among them. */
function keepClear(ground: Ground, from: Point, body: Disc): void {
  const depthIn = (solid: Disc): number =>
    Math.min(body.radius + solid.radius, distanceBetween(from, solid)) - distanceBetween(body, solid);
  for (let pass = 0; pass < PASSES; pass++) {
    const met = ground.solids.filter((solid) => depthIn(solid) > GRAZE);
    if (met.length === 0) return;
    for (const solid of met)
      Object.assign(
        body,
        ground.slid(body, solid, -Math.max(0, depthIn(solid)) / (distanceBetween(body, solid) || 1)),
      );
  }
  Object.assign(body, { x: from.x, y: from.y });
}
