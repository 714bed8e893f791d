import type { Point } from "../../shared/space.js";
import { type SteerBody, steerStep } from "../../shared/steer.js";
import { slide } from "../../shared/walls.js";
import type { Ground } from "./ground.js";
import { type Disc, distanceBetween } from "./solids.js";

export interface PredictedBody extends SteerBody {
  /** It has walked into a link. Units take turns there, so only the server knows what follows. */
  isAtLink?: boolean;
}

/** The inputs that the server has yet to confirm, and where they lead. */
export class Prediction {
  readonly unconfirmed: Point[] = [];
  /** After the last confirmed input. Unset while nothing is predicted. */
  confirmed: PredictedBody | undefined;
  /** After the last input sent. */
  body: PredictedBody | undefined;
  private lastNumber = 0;

  constructor(
    public ground: Ground,
    private readonly tickMs: number,
  ) {}

  /** Returns the input's number. */
  add(input: Point): number {
    this.unconfirmed.push(input);
    this.body = this.ahead(input, 1);
    return ++this.lastNumber;
  }

  confirmUpTo(number: number): void {
    this.unconfirmed.splice(0, this.unconfirmed.length - (this.lastNumber - number));
  }

  replayOn(ground: Ground): void {
    this.ground = ground;
    this.body = this.confirmed;
    for (const input of this.unconfirmed) this.body = this.ahead(input, 1);
  }

  /** Where `body` would be after this share of one more input. */
  ahead(input: Point, share: number): PredictedBody | undefined {
    const { ground, body: from } = this;
    if (!from || from.isAtLink || share === 0) return from;
    const body = { ...from };
    const cell = ground.cellOf(from);
    steerStep(ground, body, input, (ground.speedIn(cell) * share * this.tickMs) / 1000);
    if (!ground.tileLocked) for (const solid of ground.solids) keepClear(ground, body, solid);
    const entered = ground.cellOf(body);
    body.isAtLink = distanceBetween(entered, cell) > 0 && ground.hasLinkFrom(entered);
    return body;
  }
}

function keepClear(ground: Ground, body: SteerBody, solid: Disc): void {
  const gap = distanceBetween(body, solid);
  const push = (body.radius + solid.radius - gap) / gap;
  if (push > 0 && gap > 0)
    slide(ground, body.radius, body, (body.x - solid.x) * push, (body.y - solid.y) * push);
}
