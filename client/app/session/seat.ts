// A browser has a seat for each tab that has played at the same time as another. All are in `localStorage`, each in an
// item of its own so that tabs do not overwrite each other's, and a tab's own is also in its `sessionStorage`.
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
  /** When a tab began to play it afresh. */
  since?: number;
  /** Numbered groups of units. */
  groups: Record<string, number[]>;
  last?: { roomId: string; token: string; firstUnit?: number };
}

/**
 * Which seat this tab plays: its own from before a reload; or else the browser's oldest that still has its units; or
 * else a new one. A seat that another tab is playing, as after "Duplicate tab", is left to that tab.
 */
export class Claim {
  seat: Seat = { key: newKey(), isHeld: false, groups: {} };
  isSecondTab = false;
  /** The tab has joined a room, and keeps its seat from then on. */
  isSettled = false;
  private readonly rollCall = new BroadcastChannel(STORAGE_KEY);

  static async make(): Promise<Claim> {
    const claim = new Claim();
    await claim.takeFirstFree([...ownSeat(), ...seatsByAge()]);
    claim.hold(true);
    claim.rollCall.onmessage = ({ data }) =>
      data.who === claim.seat.key && claim.rollCall.postMessage({ here: data.who });
    addEventListener("pagehide", () => claim.hold(false));
    addEventListener("pageshow", () => claim.hold(true));
    return claim;
  }

  /** Only the server knows that a seat's units are gone. A tab that has not played yet then tries the next seat. */
  async tryAnother(): Promise<boolean> {
    const { seat } = this;
    const others = seatsByAge().filter((other) => other.key !== seat.key && hasUnitsHere(other));
    if (this.isSettled || !(await this.takeFirstFree(others))) return false;
    saveSeat({ ...seat, isHeld: false, last: undefined });
    this.hold(true);
    return true;
  }

  settle(hasSameUnits: boolean): void {
    if (!hasSameUnits) this.seat.groups = {};
    if (!hasSameUnits && !this.isSettled) this.seat.since = Date.now();
    this.isSettled = true;
  }

  private async takeFirstFree(seats: Seat[]): Promise<boolean> {
    for (const seat of seats) {
      if (!seat.isHeld || !(await this.isAnswered(seat.key))) {
        this.seat = seat;
        return true;
      }
      this.isSecondTab = true;
    }
    return false;
  }

  private hold(isHeld: boolean): void {
    saveSeat(Object.assign(this.seat, { isHeld }));
  }

  private isAnswered(key: string): Promise<boolean> {
    return new Promise((resolve) => {
      this.rollCall.addEventListener("message", ({ data }) => data.here === key && resolve(true));
      this.rollCall.postMessage({ who: key });
      setTimeout(resolve, ROLL_CALL_MS, false);
    });
  }
}

export function saveSeat(seat: Seat): void {
  const text = JSON.stringify(seat);
  const seats = storedSeats();
  const index = seats.findIndex(({ key }) => key === seat.key);
  keep("sessionStorage", STORAGE_KEY, text);
  keep("localStorage", itemAt(index < 0 ? seats.length : index), text);
}

const itemAt = (index: number): string => (index === 0 ? STORAGE_KEY : `${STORAGE_KEY}:${index}`);

function storedSeats(): Seat[] {
  const seats: Seat[] = [];
  for (;;) {
    const text = recall("localStorage", itemAt(seats.length));
    if (!text) return seats;
    seats.push(JSON.parse(text));
  }
}

/** One or none, and as it is now: another tab may have played it since. */
function ownSeat(): Seat[] {
  const own: Seat | null = JSON.parse(recall("sessionStorage", STORAGE_KEY) ?? "null");
  return own ? [storedSeats().find(({ key }) => key === own.key) ?? own] : [];
}

/** Those that may have units come first. */
function seatsByAge(): Seat[] {
  return storedSeats().sort(
    (a, b) => Number(hasUnitsHere(b)) - Number(hasUnitsHere(a)) || (a.since ?? 0) - (b.since ?? 0),
  );
}

/** As far as the browser knows, in the room that the address names, or else in any. */
function hasUnitsHere({ last }: Seat): boolean {
  const invitedTo = new URLSearchParams(location.search).get("room");
  return last !== undefined && (!invitedTo || last.roomId === invitedTo);
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
