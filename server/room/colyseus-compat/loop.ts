// Colyseus does not say how long a turn of the room's loop is, nor whether one is under way.
import type { Room } from "@colyseus/core";

type Turn = (...args: never[]) => unknown;

/** Colyseus's own, for a loop that is given no rate. */
const DEFAULT_RATE = 60;

/** Has `around` make each turn of whichever loop the room starts. `setSimulationInterval` calls `setTimestep`. */
export function listenToLoop(room: Room, around: (turn: () => unknown, periodMs: number) => unknown): void {
  const periodsMs = {
    // Node's timers count in whole milliseconds, from 1.
    setTimestep: (delayMs = 1000 / DEFAULT_RATE) => Math.max(1, Math.trunc(delayMs)),
    setFixedTimestep: (rate = DEFAULT_RATE) => 1000 / rate,
  };
  for (const [name, periodOf] of Object.entries(periodsMs)) {
    const start = Reflect.get(room, name).bind(room);
    Reflect.set(room, name, (turn: Turn | undefined, pace?: number, ...rest: unknown[]) => {
      start(turn && ((...args: never[]) => around(() => turn(...args), periodOf(pace))), pace, ...rest);
      // A room without patches ticks its clock from a timer of its own, which would now take the loop's time.
      if (!room.patchRate) room.patchRate = null;
    });
  }
}
