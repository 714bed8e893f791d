// The units that clients predict, and the receipts that tell each client how far the server has got.
//
// Steering has a jitter buffer for each unit. One input is one tick of walking and at most one is used in a tick, so
// sending faster gains nothing. A unit without an input stands, which keeps its place a function of its inputs
// alone: that is what lets a client predict it exactly. The price is that others see it pause when an input is late.
//
// A predicted move is an ordinary order. Each tick of it counts as an input, which the client need not send.
import type { ClientMessages, SteerReceipt, WalkReceipt } from "../../../shared/protocol.js";
import type { World } from "../../world/world.js";
import type { Session } from "../session.js";

type Input = ClientMessages["nav:steer"];

/** Past this much walking, the oldest input is dropped. */
const MAX_WAITING_MS = 1000;
/** After this long without an input the unit is let go, so that a tile-locked one finishes its step. */
const SILENCE_MS = 500;
const CORNERS_IN_RECEIPT = 6;
const STAND = { x: 0, y: 0 };

interface Driver {
  session: Session;
  waiting: Input[];
  /** The number of the last input that was used or dropped. */
  done: number;
  silentMs: number;
}

interface Walker {
  session: Session;
  /** The world's number for the move, and the client's for its first tick. */
  order: number;
  first: number;
  hasStarted: boolean;
  /** The tick on which the unit would have used input 0. */
  origin: number;
}

export class SteeringInputs {
  /** By unit id. */
  private readonly drivers = new Map<number, Driver>();
  private readonly walkers = new Map<number, Walker>();
  /** The units that have been set down somewhere since their last receipts. */
  private readonly jumps = new Set<number>();

  constructor(private readonly world: World) {}

  get units(): number[] {
    return [...this.drivers.keys()];
  }

  /** For an input that the session has the right to give. Gives the reason if it is refused all the same. */
  take(session: Session, input: Input): string | undefined {
    const driver = this.drivers.get(input.unit) ?? {
      session,
      waiting: [],
      done: input.input - 1,
      silentMs: 0,
    };
    if (driver.session !== session) return "another player is steering it";
    this.drivers.set(input.unit, driver);
    driver.waiting.push(input);
    driver.silentMs = 0;
    if (driver.waiting.length > Math.ceil(MAX_WAITING_MS / this.world.tickMs)) next(driver);
    return undefined;
  }

  /** Inputs that came before an order must not supersede it. */
  ordered(units: readonly number[]): void {
    if (this.drivers.size === 0) return;
    for (const unit of units) {
      const driver = this.drivers.get(unit);
      while (driver?.waiting.length) next(driver);
    }
  }

  /** For a move that has just been given. One that comes early keeps the last one's count, which hides jitter. */
  predict(session: Session, unit: number, order: number, first: number): void {
    const former = this.walkers.get(unit);
    const origin = Math.max(
      this.world.tick + 1 - first,
      former?.session === session ? former.origin : -Infinity,
    );
    this.walkers.set(unit, { session, order, first, hasStarted: false, origin });
    if (this.drivers.get(unit)?.session === session) this.drivers.delete(unit);
  }

  started(unit: number, order: number): void {
    const walker = this.walkers.get(unit);
    if (walker?.order === order) walker.hasStarted = true;
  }

  /** Without an order: whatever its move is, as when the unit has changed hands. */
  ended(unit: number, order?: number): void {
    if (order === undefined || this.walkers.get(unit)?.order === order) this.walkers.delete(unit);
  }

  jumped(unit: number): void {
    if (this.drivers.has(unit) || this.walkers.has(unit)) this.jumps.add(unit);
  }

  beforeStep(): void {
    const { world } = this;
    for (const [unit, driver] of this.drivers) {
      const isPresent = world.has(unit) && driver.session.isLive && !driver.session.hasLeft;
      const input = isPresent ? next(driver) : undefined;
      if (!isPresent) this.drivers.delete(unit);
      if (input) {
        world.steer(unit, { x: input.x, y: input.y });
        continue;
      }
      driver.silentMs += world.tickMs;
      const isAwaited = isPresent && driver.silentMs <= SILENCE_MS;
      if (world.has(unit) && world.activityOf(unit) === "steer")
        world.steer(unit, isAwaited ? undefined : STAND);
    }
  }

  /** Call it after the patch that shows `tick`. */
  sendReceipts(tick: number): void {
    const { world, jumps } = this;
    if (this.walkers.size + this.drivers.size + jumps.size === 0) return;
    const receipts = new Map<Session, SteerReceipt[]>();
    const add = (
      session: Session,
      unit: number,
      input: number,
      waiting: number,
      walk?: WalkReceipt,
    ): void => {
      if (!receipts.has(session)) receipts.set(session, []);
      const receipt: SteerReceipt = {
        unit,
        input,
        tick,
        ...world.bodyOf(unit),
        waiting,
        ...(walk && { walk }),
      };
      if (jumps.has(unit)) receipt.jumped = true;
      receipts.get(session)?.push(receipt);
    };
    for (const [unit, { session, first, hasStarted, origin }] of this.walkers) {
      if (!session.isLive || session.hasLeft || !world.has(unit)) this.walkers.delete(unit);
      else add(session, unit, tick - origin, 0, this.walkOf(unit, first, hasStarted));
    }
    for (const [unit, { session, waiting, done, silentMs }] of this.drivers) {
      // Only here, so that its last input is confirmed however seldom the room patches.
      if (silentMs > SILENCE_MS) this.drivers.delete(unit);
      if (session.isLive && world.has(unit) && this.walkers.get(unit)?.session !== session)
        add(session, unit, done, waiting.length);
    }
    jumps.clear();
    for (const [session, list] of receipts) session.send("nav:steered", list);
  }

  private walkOf(unit: number, first: number, started: boolean): WalkReceipt {
    const { turnSpeed, turnDistance, stoppingDistance } = this.world.unit(unit);
    const { points, beforeLink } = this.world.routeAhead(unit, CORNERS_IN_RECEIPT);
    return { first, started, points: points.slice(0, beforeLink), turnSpeed, turnDistance, stoppingDistance };
  }
}

function next(driver: Driver): Input | undefined {
  const input = driver.waiting.shift();
  if (input) driver.done = input.input;
  return input;
}
