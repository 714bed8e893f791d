import { keep, recall } from "./storage.js";

const STORAGE_KEY = "gridmarch:seat";
/** A tab that is alive answers a roll call well within this time. */
const ROLL_CALL_MS = 1000;

/** What the browser remembers of a player, to get the same units back. */
export interface Seat {
  /** The secret by which a server knows the player, even after a restart. */
  key: string;
  /** A tab is playing this seat, or was when it crashed. */
  isHeld: boolean;
  /** Numbered groups of units. */
  groups: Record<string, number[]>;
  last?: { roomId: string; token: string; firstUnit?: number };
}

/**
 * This tab's seat from before a reload; or else the browser's latest; or else a new one. A seat that another
 * tab is playing, as after "Duplicate tab", is left to that tab.
 */
export async function claimSeat(): Promise<{ seat: Seat; isSecondTab: boolean }> {
  const stored = storedSeat();
  const rollCall = new BroadcastChannel(STORAGE_KEY);
  const isSecondTab = stored?.isHeld === true && (await isAnswered(rollCall, stored.key));
  const seat = stored && !isSecondTab ? stored : { key: newKey(), isHeld: true, groups: {} };
  rollCall.onmessage = ({ data }) => data.who === seat.key && rollCall.postMessage({ here: seat.key });
  const hold = (isHeld: boolean): void => saveSeat(Object.assign(seat, { isHeld }));
  addEventListener("pagehide", () => hold(false));
  addEventListener("pageshow", () => hold(true));
  hold(true);
  return { seat, isSecondTab };
}

export function saveSeat(seat: Seat): void {
  const text = JSON.stringify(seat);
  keep("sessionStorage", STORAGE_KEY, text);
  keep("localStorage", STORAGE_KEY, text);
}

function storedSeat(): Seat | undefined {
  const text = recall("sessionStorage", STORAGE_KEY) ?? recall("localStorage", STORAGE_KEY);
  return text ? JSON.parse(text) : undefined;
}

function isAnswered(rollCall: BroadcastChannel, key: string): Promise<boolean> {
  return new Promise((resolve) => {
    rollCall.onmessage = ({ data }) => data.here === key && resolve(true);
    rollCall.postMessage({ who: key });
    setTimeout(resolve, ROLL_CALL_MS, false);
  });
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
