import { checkInteger } from "../../../shared/checks.js";
import type { OrderOutcome } from "../../../shared/outcomes.js";
import { COMMANDS, type CommandName } from "../commands.js";
import type { OrderKinds } from "../orders/order-book.js";
import type { Parts } from "../parts.js";
import type { FileBody } from "./body.js";
import { liveArguments } from "./calls.js";
import * as is from "./checks.js";
import { readContents } from "./contents.js";
import { Decoder } from "./decode.js";
import { BATCH, checksumOfPlaces, type Entry, type RecordingHeader } from "./entries.js";
import { bodyOf, reading } from "./file.js";
import { build, type Loaded } from "./restore.js";
import { ScriptedSession } from "./scripted-session.js";
import { SIMULATION } from "./simulation.js";

const { count, listOf, optional, record, string } = is;

const WRONG_TICKS = "it has another number of ticks than its header says";
const HEADER = record({
  simulation: string,
  ticks: count,
  names: optional(listOf(record({ id: string, name: string }))),
});
const ENTRIES = listOf(
  record({
    type: is.oneOf("call", "grid", "step", "hash", "refusal", "cut", "answer"),
    name: optional(is.where((name: string) => typeof name === "string" && Object.hasOwn(COMMANDS, name))),
    args: optional(is.where(Array.isArray)),
    reason: optional(string),
    failure: optional(record({ failure: string })),
  }),
);

/** What a replay asks of its world. */
interface Playable {
  /** @internal */
  apply(name: CommandName, args: never): unknown;
  step(): OrderOutcome[];
  hash(): string;
}

/** One pass through a recording, from its start. */
interface Pass<World> {
  world: World;
  parts: Parts;
  session: ScriptedSession;
  decoder: Decoder;
  /** The next is last. */
  entries: Entry[];
  shortBatches: number;
  played: number;
  outcomes: OrderOutcome[];
}

/** Plays a recording, a tick at a time. */
export class ReplayOf<World extends Playable> {
  /** How many ticks were recorded. */
  readonly ticks: number;
  /** Whether a version that simulates differently made the recording. It still plays, but may take another course. */
  readonly isFromOtherVersion: boolean;
  /** @internal What to call owners and teams, as far as the recording says. */
  readonly names: ReadonlyMap<string, string>;
  private readonly body: FileBody;
  private pass: Pass<World>;
  private hasDiffered = false;

  /** @internal */
  constructor(
    file: Uint8Array,
    private readonly kinds: OrderKinds,
    private readonly worldOf: (loaded: Loaded) => World,
  ) {
    this.body = bodyOf("recording", file);
    const { simulation, ticks, names } = reading("recording", () => survey(new Decoder(this.body)));
    this.ticks = ticks;
    this.names = new Map(names?.map(({ id, name }) => [id, name]));
    this.isFromOtherVersion = simulation !== SIMULATION;
    this.pass = this.begin();
  }

  /** The world being played. Only read it, since any change alters the course of the replay. */
  get world(): World {
    return this.pass.world;
  }

  /** How many ticks have been played. */
  get played(): number {
    return this.pass.played;
  }

  /** What the world's last step returned. */
  get outcomes(): readonly OrderOutcome[] {
    return this.pass.outcomes;
  }

  /** Whether the world's hash has matched the recording so far. The last hash is checked when `step` returns false. */
  get matches(): boolean {
    return !this.hasDiffered;
  }

  /** Plays one tick. If none is left, it applies the calls that came after the last tick, and returns false. */
  step(): boolean {
    return reading("recording", () => {
      for (let entry = this.nextEntry(); entry; entry = this.nextEntry()) {
        is.demand(entry.type !== "step" || this.played < this.ticks, WRONG_TICKS);
        this.play(entry);
        if (entry.type === "step") return true;
      }
      is.demand(this.played === this.ticks, WRONG_TICKS);
      return false;
    });
  }

  /** Plays until so many ticks have been played. To go back it starts again, so `world` is then a new object. */
  seek(played: number): void {
    checkInteger("played", played, 0, this.ticks);
    if (played < this.played) this.pass = this.begin();
    while (this.played < played && this.step());
  }

  private begin(): Pass<World> {
    return reading("recording", () => {
      const decoder = new Decoder(this.body);
      const session = new ScriptedSession();
      const loaded = build(readContents(decoder, readHeader(decoder).simulation), this.kinds, session);
      session.isOnScript = !this.isFromOtherVersion;
      return {
        world: this.worldOf(loaded),
        parts: loaded.parts,
        session,
        decoder,
        entries: [],
        shortBatches: 0,
        played: 0,
        outcomes: [],
      };
    });
  }

  private nextEntry(): Entry | undefined {
    const { pass } = this;
    while (pass.entries.length === 0 && !pass.decoder.isAtEnd) {
      pass.entries = readEntries(pass).reverse();
    }
    return pass.entries.pop();
  }

  private play(entry: Entry): void {
    const { pass } = this;
    const { world, parts, session } = pass;
    if (entry.type === "refusal") session.refusals.set(entry.serial, entry.reason);
    else if (entry.type === "answer") session.answers.push(entry);
    else if (entry.type === "cut") parts.requests.routeLimit = session.isOnScript ? entry.applied : Infinity;
    else if (entry.type === "grid") parts.grid.apply(entry.command);
    else if (entry.type === "hash") this.expect(world.hash() === entry.hash);
    else if (entry.type === "call") this.call(entry.name as CommandName, entry.args);
    else {
      pass.outcomes = world.step();
      pass.played++;
      parts.requests.routeLimit = Infinity;
      this.expect(checksumOfPlaces(parts) === entry.places);
    }
  }

  private call(name: CommandName, stored: unknown[]): void {
    const args = liveArguments(name, stored);
    try {
      this.world.apply(name, args as never);
    } catch {
      // It succeeded when it was recorded, but on another course there may be no room or no such unit.
      this.expect(false);
    }
  }

  private expect(isAsRecorded: boolean): void {
    if (isAsRecorded) return;
    this.hasDiffered = true;
    this.pass.session.isOnScript = false;
  }
}

/** Reads the header, and sees that there are documents enough for its ticks. */
function survey(decoder: Decoder): RecordingHeader {
  const header = readHeader(decoder);
  // The meaning and the detail come first.
  for (let left = 2 + Math.ceil(header.ticks / BATCH); left > 0; left--) {
    is.demand(!decoder.isAtEnd, WRONG_TICKS);
    decoder.skipDocument();
  }
  return header;
}

function readEntries(pass: Pass<unknown>): Entry[] {
  const { decoder, parts } = pass;
  const allowance = decoder.newAllowance();
  const watchers = allowance.fromEntries(parts);
  const entries = decoder.next({ allowance, watchers, ids: "[].args[]" }) as Entry[];
  is.check("entries", entries, ENTRIES);
  // Only ids and routes fill a batch early, and only the last two end before they are full.
  const isLight = ({ args, stale }: { type: string; args?: unknown[]; stale?: unknown }): boolean =>
    !stale && !Array.isArray(args?.[0]);
  if (entries.length < BATCH && entries.every(isLight)) pass.shortBatches++;
  is.demand(entries.length <= BATCH && pass.shortBatches <= 2, "its entries are not in batches");
  // A hash takes as long as a save, and only one ends a recording.
  const hash = entries.findIndex(({ type }) => type === "hash");
  is.demand(hash < 0 || (hash === entries.length - 1 && decoder.isAtEnd), "it goes on past its end");
  return entries;
}

function readHeader(decoder: Decoder): RecordingHeader {
  const header = decoder.next();
  is.check("header", header, HEADER);
  return header as RecordingHeader;
}
