// A walker that the same door cuts off twice has seen it open again in between. Turning away once more could go on for
// ever, so it keeps to its way, and waits for as long as the door took to come round.
import type { Rect } from "../../../shared/space.js";
import { CLOSED, OPENED } from "../../grid/change-log.js";
import type { Clock } from "../base/clock.js";
import type { Roster } from "../bodies/roster.js";
import type { MapChange } from "../terrain/map-changes.js";
import type { Agent, Cuts } from "./agent.js";

const REMEMBERED_DOORS = 4;
/** The longest wait, and the longest that a walker stands at doors during one order. */
const PATIENCE_SECONDS = 10;
/** A door that takes longer to come round is not worth waiting for. */
const SLOWEST_SECONDS = 30;

const keyOf = ({ x, y, width, height }: Rect): string => `${x} ${y} ${width} ${height}`;

const byKey = (changes: MapChange[], effect: number): Map<string, MapChange> =>
  new Map(changes.filter(({ effects }) => effects & effect).map((change) => [keyOf(change), change]));

const uncut = (longestWait: number): Cuts => ({ doors: [], waitUntil: 0, longestWait, stood: 0 });

export class Flickers {
  /** The ids of the units that wait. */
  state = { waiting: new Set<number>() };

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
  ) {}

  /** For the rest of a walker's order. */
  limitWaits(agent: Agent, seconds: number): void {
    if (seconds < PATIENCE_SECONDS) agent.cuts = uncut(seconds);
  }

  /** For a walker whose goal has moved, so that the door may no longer be on its way. */
  endWait({ cuts }: Agent): void {
    if (cuts) cuts.waitUntil = 0;
  }

  /** For a walker whose path an edit has closed. Returns whether it is to wait for that to open again. */
  waitsOut(agent: Agent, closing: MapChange): boolean {
    const { clock } = this;
    agent.cuts ??= uncut(PATIENCE_SECONDS);
    const { cuts } = agent;
    const door = { key: keyOf(closing), revision: closing.revision, tick: clock.tick };
    const last = cuts.doors.find(({ key }) => key === door.key);
    cuts.doors = [door, ...cuts.doors.filter((other) => other !== last)].slice(0, REMEMBERED_DOORS);
    if (!last || last.revision === door.revision || !this.isPatient(cuts)) return false;
    if (clock.secondsSince(last.tick) > SLOWEST_SECONDS) return false;
    cuts.waitUntil = Math.min(clock.tick + (clock.tick - last.tick), clock.after(cuts.longestWait));
    this.state.waiting.add(agent.id);
    return true;
  }

  /** For the units that some edits have put out of new walls. Those whose own door it was wait beside it. */
  afterEvictions(ids: number[], changes: MapChange[]): void {
    const closings = ids.length > 0 ? byKey(changes, CLOSED) : undefined;
    for (const id of ids) {
      const agent = this.roster.get(id);
      const closing = closings?.get(agent.cuts?.doors[0]?.key ?? "");
      if (closing) this.waitsOut(agent, closing);
    }
  }

  /** Ends the waits whose doors have opened, or whose time is up. Returns whether there were any. */
  update(changes: MapChange[]): boolean {
    const { waiting } = this.state;
    const count = waiting.size;
    if (count === 0) return false;
    const opened = byKey(changes, OPENED);
    for (const id of waiting) {
      const { cuts, path } = this.roster.byId.get(id) ?? {};
      if (cuts && !path) cuts.stood++;
      if (cuts && this.isPatient(cuts) && this.clock.tick < cuts.waitUntil && !opened.has(cuts.doors[0]?.key))
        continue;
      if (cuts) cuts.waitUntil = 0;
      waiting.delete(id);
    }
    return waiting.size < count;
  }

  private isPatient({ stood, longestWait }: Cuts): boolean {
    return longestWait > 0 && stood < this.clock.ticksIn(PATIENCE_SECONDS);
  }
}
