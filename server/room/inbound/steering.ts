// A jitter buffer for each steered unit. One input is one tick of walking and at most one is used in a tick, so
// sending faster gains nothing. A unit without an input stands, which keeps its place a function of its inputs
// alone: that is what lets a client predict it exactly. The price is that others see it pause when an input is late.
import type { ClientMessages, SteerReceipt } from "../../../shared/protocol.js";
import type { World } from "../../world/world.js";
import type { Session } from "../session.js";

type Input = ClientMessages["nav:steer"];

/** Past this much walking, the oldest input is dropped. */
const MAX_WAITING_MS = 1000;
/** After this long without an input the unit is let go, so that a tile-locked one finishes its step. */
const SILENCE_MS = 500;
const STAND = { x: 0, y: 0 };

interface Driver {
  session: Session;
  waiting: Input[];
  /** The number of the last input that was used or dropped. */
  done: number;
  silentMs: number;
}

export class SteeringInputs {
  /** By unit id. */
  private readonly drivers = new Map<number, Driver>();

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
      if (world.steerState(unit)) world.steer(unit, isAwaited ? undefined : STAND);
    }
  }

  /** Call it after the patch that shows `tick`. */
  sendReceipts(tick: number): void {
    const { world } = this;
    const receipts = new Map<Session, SteerReceipt[]>();
    for (const [unit, { session, waiting, done, silentMs }] of this.drivers) {
      // Only here, so that its last input is confirmed however seldom the room patches.
      if (silentMs > SILENCE_MS) this.drivers.delete(unit);
      if (!session.isLive || !world.has(unit)) continue;
      const state = world.steerState(unit);
      const { x, y } = state ?? world.unit(unit);
      const receipt: SteerReceipt = { unit, input: done, tick, x, y, waiting: waiting.length };
      if (state) Object.assign(receipt, { headingX: state.headingX, headingY: state.headingY });
      if (state?.crossing) receipt.crossing = true;
      if (!receipts.has(session)) receipts.set(session, []);
      receipts.get(session)?.push(receipt);
    }
    for (const [session, list] of receipts) session.send("nav:steered", list);
  }
}

function next(driver: Driver): Input | undefined {
  const input = driver.waiting.shift();
  if (input) driver.done = input.input;
  return input;
}
