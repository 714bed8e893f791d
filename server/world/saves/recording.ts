import type { Arguments } from "../../../shared/commands/forms.js";
import type { Grid } from "../../grid/grid.js";
import type { GridCommand } from "../../grid/grid-data.js";
import { finish } from "../../search/coroutine.js";
import type { Parts } from "../parts.js";
import type { SearchLog, Ticket } from "../routing/requests.js";
import { storedArguments } from "./calls.js";
import { encode } from "./encode.js";
import { BATCH, checksumOfPlaces, type Entry, type RecordingHeader } from "./entries.js";
import { seal, sealInBackground } from "./file.js";
import { RouteTable } from "./routes.js";
import { SIMULATION } from "./simulation.js";
import { hashOfSnapshot, snapshotInBackground, snapshotOf } from "./snapshot.js";

/** Before compression, and not counting the opening snapshot. */
export const MAX_RECORDING_BYTES = 64 * 2 ** 20;

/** A world's history since `world.record()` was called. */
export class Recording {
  private readonly documents: Uint8Array[];
  private entries: Entry[] = [];
  private weight = 0;
  private size = 0;
  private steps = 0;

  /** @internal */
  constructor(
    /** Nothing once it has ended. */
    private recorder: Recorder | undefined,
    private readonly limit: number,
  ) {
    this.documents = snapshotOf((recorder as Recorder).parts);
  }

  get ticks(): number {
    return this.steps;
  }

  /** Whether it has reached its size limit. It then keeps what it has, and takes no more. */
  get isFull(): boolean {
    return this.size >= this.limit;
  }

  /** Ends the recording, and returns its bytes for `World.replay`. */
  stop(): Uint8Array {
    this.end();
    return seal("recording", this.soFar());
  }

  /** @internal All of it so far, while it goes on. */
  async bytesInBackground(names?: RecordingHeader["names"]): Promise<Uint8Array> {
    const documents = this.soFar(names);
    if (this.recorder) documents.push(encode([hashEntry(await snapshotInBackground(this.recorder.parts))]));
    return sealInBackground("recording", documents);
  }

  /** @internal */
  add(entry: Entry, weight: number): void {
    this.entries.push(entry);
    if (entry.type === "step") this.steps++;
    this.weight += weight;
    if (this.weight < BATCH) return;
    const document = encode(this.entries);
    this.documents.push(document);
    this.size += document.length;
    this.entries = [];
    this.weight = 0;
    // This may be in the middle of a tick, which has no hash.
    if (this.isFull) this.detach();
  }

  /** @internal */
  end(): void {
    if (this.recorder) this.entries.push(hashEntry(snapshotOf(this.recorder.parts)));
    this.detach();
  }

  private detach(): void {
    this.recorder?.forget(this);
    this.recorder = undefined;
  }

  private soFar(names?: RecordingHeader["names"]): Uint8Array[] {
    const header: RecordingHeader = { simulation: SIMULATION, ticks: this.steps, ...(names && { names }) };
    return [encode(header), ...this.documents, encode(this.entries)];
  }
}

const hashEntry = (snapshot: Uint8Array[]): Entry => ({ type: "hash", hash: hashOfSnapshot(snapshot) });

/** A grid has one journal, and may have several worlds. */
const recordersByGrid = new WeakMap<Grid, Set<Recorder>>();

/** @internal Turns what happens to a world into entries, for those of its recordings that are under way. */
export class Recorder implements SearchLog {
  private readonly recordings = new Set<Recording>();
  private isInCall = false;

  constructor(readonly parts: Parts) {}

  start(limit = MAX_RECORDING_BYTES): Recording {
    const { grid, requests } = this.parts;
    const recording = new Recording(this, limit);
    const recorders = recordersByGrid.get(grid) ?? new Set();
    recordersByGrid.set(grid, recorders.add(this));
    grid.journal = (command) => {
      for (const recorder of recorders) recorder.edited(command);
    };
    requests.log = this;
    this.recordings.add(recording);
    return recording;
  }

  forget(recording: Recording): void {
    this.recordings.delete(recording);
    if (this.recordings.size > 0) return;
    const { grid, requests } = this.parts;
    const recorders = recordersByGrid.get(grid);
    recorders?.delete(this);
    if (!recorders?.size) grid.journal = undefined;
    requests.log = undefined;
  }

  endAll(): void {
    for (const recording of this.recordings) recording.end();
  }

  /** A call that throws has changed nothing, and the edits that one makes are made again by its replay. */
  call<Result>(name: string, given: Arguments, action: () => Result): Result {
    if (this.recordings.size === 0) return action();
    this.isInCall = true;
    try {
      const result = action();
      const args = storedArguments(given);
      this.add({ type: "call", name, args }, 1 + (Array.isArray(args[0]) ? args[0].length >> 4 : 0));
      return result;
    } finally {
      this.isInCall = false;
    }
  }

  stepped(): void {
    if (this.recordings.size > 0) this.add({ type: "step", places: checksumOfPlaces(this.parts) });
  }

  refused(serial: number, reason: string): void {
    this.add({ type: "refusal", serial, reason });
  }

  filed({ serial, revision, answer }: Ticket, isFresh: boolean): void {
    if (isFresh) this.add({ type: "answer", serial, revision });
    else if (!Array.isArray(answer)) this.add({ type: "answer", serial, revision, failure: answer });
    else {
      const table = new RouteTable();
      const picks = answer.map((route) => table.numberOf(route));
      this.add(
        { type: "answer", serial, revision, stale: { routes: finish(table.rows()), picks } },
        4 * picks.length,
      );
    }
  }

  cut(applied: number): void {
    this.add({ type: "cut", applied });
  }

  private edited(command: GridCommand): void {
    if (!this.isInCall) this.add({ type: "grid", command: structuredClone(command) });
  }

  private add(entry: Entry, weight = 1): void {
    for (const recording of this.recordings) recording.add(entry, weight);
  }
}
