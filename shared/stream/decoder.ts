import { ACTIVITY_NUMBERS, type Activity } from "../commands/orders.js";
import type { SyncedUnit, UnitTraits } from "../protocol.js";
import { SYNCED_FIELDS } from "../unit-fields.js";
import {
  ACTIVITY,
  ADD,
  DATA,
  HEADING_STEP,
  KINDS,
  REMOVE,
  REST,
  REWIND,
  SLIDE,
  STEPS_PER_NUDGE,
  STREAM_VERSION,
} from "./format.js";

const ACTIVITIES: Activity[] = [];
for (const [activity, number] of Object.entries(ACTIVITY_NUMBERS)) ACTIVITIES[number] = activity as Activity;

export interface StreamUnit extends SyncedUnit {
  id: number;
}

/** What one message did. */
export interface StreamPatch {
  /** The units that are new or changed, each once or more. After a snapshot, all of them. */
  changed: StreamUnit[];
  /** The ids of the units that are gone. */
  removed: number[];
}

const utf8 = new TextDecoder();

const signed = (value: number): number => (value % 2 ? -(value + 1) / 2 : value / 2);

function check(isSound: unknown): asserts isSound {
  if (!isSound) throw new RangeError("the stream is damaged");
}

/** Keeps a client's units up to date from `nav:stream` messages. */
export class StreamDecoder {
  readonly units = new Map<number, StreamUnit>();
  tick = 0;
  tickMs = 0;
  private readonly slots = new Map<number, StreamUnit>();
  /** Steps in a cell; 0 until the first snapshot. */
  private scale = 0;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private offset = 0;

  /**
   * Gives undefined for messages before the first snapshot. Throws a RangeError for bytes that are damaged or of
   * another version, and then waits for a snapshot again.
   */
  read(bytes: Uint8Array): StreamPatch | undefined {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.offset = 0;
    try {
      // Only a snapshot names its version.
      const version = this.whole();
      if (version > STREAM_VERSION) throw new RangeError(`the stream is of a newer version, ${version}`);
      if (!version && !this.scale) return undefined;
      this.tick = this.whole();
      return this.readRecords(version ? this.restart() : []);
    } catch (error) {
      this.scale = 0;
      throw error;
    }
  }

  /** Gives the ids of the units that were known. */
  private restart(): number[] {
    this.tickMs = this.view.getFloat64(this.take(8), true);
    this.scale = this.whole();
    check(this.scale && this.tickMs > 0);
    const known = [...this.units.keys()];
    this.units.clear();
    this.slots.clear();
    return known;
  }

  private readRecords(removed: number[]): StreamPatch {
    const { slots, units } = this;
    const changed: StreamUnit[] = [];
    let traits: UnitTraits | undefined;
    for (let slot = 0; this.offset < this.view.byteLength; ) {
      const head = this.whole();
      const kind = head % KINDS;
      slot = kind === REWIND ? 0 : slot + (head - kind) / KINDS;
      if (kind === REWIND) continue;
      let unit = slots.get(slot);
      if (kind === ADD) {
        const id = this.whole();
        const text = this.text();
        if (text) traits = readTraits(text);
        check(traits && unit?.id === units.get(id)?.id && (!unit || unit.id === id));
        unit = newUnit(id, traits);
        slots.set(slot, unit);
        units.set(id, unit);
      }
      check(unit);
      if (kind === REMOVE) {
        slots.delete(slot);
        units.delete(unit.id);
        removed.push(unit.id);
        continue;
      }
      if (kind === ACTIVITY) unit.activity = ACTIVITIES[this.whole()];
      else if (kind === DATA) unit.data = this.text() || undefined;
      else if (kind !== ADD) this.readMotion(unit, kind);
      check(unit.activity && Number.isFinite(unit.x + unit.y));
      // A unit's records come together.
      if (changed.at(-1) !== unit) changed.push(unit);
    }
    return { changed, removed: removed.filter((id) => !units.has(id)) };
  }

  private readMotion(unit: StreamUnit, kind: number): void {
    const { view, scale } = this;
    const age = this.tick - unit.tick;
    // A new unit's place is given to the step.
    const nudges = unit.tick < 0 ? scale : scale / STEPS_PER_NUDGE;
    unit.tick = this.tick;
    unit.sliding = kind === SLIDE;
    if (kind === REST) {
      unit.x = view.getFloat32(this.take(4), true);
      unit.y = view.getFloat32(this.take(4), true);
      unit.vx = unit.vy = 0;
    } else {
      const [x, y] = this.pair();
      const [vx, vy] = this.pair();
      unit.x = (Math.floor((unit.x + unit.vx * age) * nudges) + x) / nudges;
      unit.y = (Math.floor((unit.y + unit.vy * age) * nudges) + y) / nudges;
      unit.vx += vx / scale;
      unit.vy += vy / scale;
    }
    if (kind === REST || kind === SLIDE) unit.heading = view.getInt16(this.take(2), true) * HEADING_STEP;
  }

  /** Gives the offset of the next bytes, and moves past them. */
  private take(count: number): number {
    this.offset += count;
    check(this.offset <= this.view.byteLength);
    return this.offset - count;
  }

  /** Seven bits a byte, the lowest first. */
  private whole(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.view.getUint8(this.take(1));
      value += (byte & 127) * weight;
      check(value <= Number.MAX_SAFE_INTEGER);
      if (byte < 128) return value;
    }
  }

  private pair(): [number, number] {
    const value = this.whole();
    const root = Math.floor(Math.sqrt(value));
    const rest = value - root * root;
    return rest < root ? [signed(rest), signed(root)] : [signed(root), signed(rest - root)];
  }

  private text(): string {
    const length = this.whole();
    const { buffer, byteOffset } = this.view;
    return length ? utf8.decode(new Uint8Array(buffer, byteOffset + this.take(length), length)) : "";
  }
}

function readTraits(json: string): UnitTraits {
  let traits: UnitTraits | undefined;
  try {
    traits = JSON.parse(json);
  } catch {
    // Refused below, like any other text that is not a unit's traits.
  }
  check(typeof traits?.owner === "string" && traits.radius > 0);
  return traits;
}

/** Every field is set, so that all units have one shape. */
function newUnit(id: number, traits: UnitTraits): StreamUnit {
  const unit: Record<string, unknown> = {
    id,
    topSpeed: traits.topSpeed,
    faced: traits.faced,
    activity: "idle",
    data: undefined,
    x: 0,
    y: 0,
    vx: 0,
    vy: 0,
    tick: -1,
    heading: 0,
    sliding: false,
  };
  for (const name of SYNCED_FIELDS) unit[name] = traits[name];
  return unit as unknown as StreamUnit;
}
