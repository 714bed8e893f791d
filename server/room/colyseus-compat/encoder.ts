// Guards on one room's state encoder. They use members that Colyseus keeps private, so each has a test.
import type { Client, Room } from "@colyseus/core";
import { $changes, $refId, type ChangeTree, Encoder, type Schema, StateView } from "@colyseus/schema";
import type { NavState } from "../sync/state.js";

interface Serializer {
  encoder?: Encoder;
  fullEncodeBuffer: Uint8Array;
  fullEncodeCache?: Uint8Array;
}

const treeOf = (part: object): ChangeTree => Reflect.get(part, $changes);

const guarded = new WeakSet<Encoder>();

/**
 * With views, state that outgrows the encoder's buffers arrives incomplete. This grows the room's own
 * buffers ahead of need, and leaves the process-wide `Encoder.BUFFER_SIZE` to the host.
 */
export function reserveStateBytes(room: Room, bytes: number): void {
  const serializer: Serializer = Reflect.get(room, "_serializer");
  const { encoder } = serializer;
  if (!encoder) return;
  if (!guarded.has(encoder)) guardViews(serializer, encoder);
  const needed = bytes + Encoder.BUFFER_SIZE;
  if (encoder.sharedBuffer.length < needed) encoder.sharedBuffer = grown(encoder.sharedBuffer, needed);
  if (serializer.fullEncodeBuffer.length < needed) {
    serializer.fullEncodeBuffer = grown(serializer.fullEncodeBuffer, needed);
  }
}

function grown(buffer: Uint8Array, needed: number): Uint8Array {
  const larger = new Uint8Array(2 * needed);
  larger.set(buffer);
  return larger;
}

function guardViews(serializer: Serializer, encoder: Encoder): void {
  guarded.add(encoder);
  const { encodeView, encodeAllView } = encoder;
  // Colyseus appends each client's part after the last one's, though it has copied that out already.
  // Starting each at the same place means that room for one client is room for all.
  encoder.encodeView = (view, sharedOffset, cursor) => {
    cursor.offset = sharedOffset;
    return encodeView.call(encoder, view, sharedOffset, cursor);
  };
  // When the host's unfiltered state overflows, Colyseus encodes it into a new buffer but reads the old one.
  encoder.encodeAllView = (view, sharedOffset, cursor, buffer) => {
    const shared = serializer.fullEncodeCache;
    const whole =
      shared && buffer && shared.buffer !== buffer.buffer ? new Uint8Array(shared.buffer) : buffer;
    return encodeAllView.call(encoder, view, sharedOffset, cursor, whole);
  };
}

/** A view has no way to add a map without its entries, so a client that sees no unit would have no `units`. */
export function showEmptyUnits(view: StateView, state: NavState): void {
  Reflect.get(view, "_bindRoot").call(view, treeOf(state).root);
  view.markVisible(treeOf(state));
  view.markVisible(treeOf(state.units));
}

/** Lends a client a view for its full state alone, since each view that stays is walked over every change. */
export function withEmptyUnits(client: Client, state: NavState, sendFullState: () => void): void {
  const hostsView = client.view;
  const view = hostsView ?? new StateView();
  client.view = view;
  showEmptyUnits(view, state);
  sendFullState();
  client.view = hostsView;
  if (!hostsView) view.dispose();
}

/**
 * The encoder keeps a count for every object that it has ever held, which leaks as units come and go. From schema
 * 5.0.41 it does not, and `refCount` is a getter that copies every count, so only a plain field is touched.
 */
export function forgetRemoved(state: NavState, removed: Schema): void {
  const counts = Object.getOwnPropertyDescriptor(treeOf(state).root ?? {}, "refCount")?.value;
  const refId = removed[$refId];
  if (counts && refId !== undefined) delete counts[refId];
}
