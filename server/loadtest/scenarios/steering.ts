// Players who each steer one unit, as with keys or a stick, and give their other units orders.
import type { Point } from "../../../shared/space.js";
import type { Bot } from "../clients/bot.js";
import { Phase } from "../measure/phase.js";
import { evenSchedule, pace } from "../pace.js";
import type { Driver } from "./driver.js";

/** A direction is held for this long, and for up to three times as long. */
const SHORTEST_HOLD_MS = 500;
/** The share of those that are spent standing. */
const STANDING_SHARE = 0.1;

/** The server uses one input a tick, so a backlog stays until the client holds back, as `NavClient` does. */
const MAX_INPUTS_WAITING = 2;

interface Stick {
  unit: number;
  direction: Point;
  heldUntil: number;
}

/** Each input is timed like an order, to the receipt that shows it used. */
export function steerUnits(driver: Driver): () => Promise<unknown> {
  const { swarm, settings, stop } = driver;
  const { residents, random } = swarm;
  const sticks = new Map<Bot, Stick>(
    residents.map((bot) => [
      bot,
      { unit: bot.units.shift() as number, direction: { x: 0, y: 0 }, heldUntil: 0 },
    ]),
  );
  const sendInput = (bot: Bot, dueAt: number): void => {
    if (bot.inputsWaiting > MAX_INPUTS_WAITING) {
      bot.inputsWaiting--;
      return;
    }
    const stick = sticks.get(bot) as Stick;
    if (dueAt >= stick.heldUntil) {
      const angle = random() * 2 * Math.PI;
      const length = random() < STANDING_SHARE ? 0 : 1;
      stick.direction = { x: length * Math.cos(angle), y: length * Math.sin(angle) };
      stick.heldUntil = dueAt + SHORTEST_HOLD_MS * (1 + 2 * random());
    } else if (stick.direction.x === 0 && stick.direction.y === 0) return;
    bot.steer(stick.unit, stick.direction, dueAt, driver.tallies);
  };

  let turn = 0;
  const orderOthers = (dueAt: number): void =>
    driver.order(residents[turn++ % residents.length], 1, dueAt, driver.tallies);
  const inputRate = (residents.length * 1000) / swarm.leaders[0].view.tickMs;
  const orderRate = settings.units > 1 ? settings.rate : 0;
  return () =>
    Promise.all([
      driver.run(
        new Phase("steer", inputRate + orderRate),
        evenSchedule(inputRate, settings.duration),
        sendInput,
      ),
      pace(evenSchedule(orderRate, settings.duration), stop, orderOthers),
    ]);
}
