// A unit's line would tell a client that has just come to see it where it was while hidden. To start the line anew
// would tell its owner that it has been spotted. So only what is encoded for the newcomer starts at the present tick.
import type { Room } from "@colyseus/core";
import type { Encoder, StateView } from "@colyseus/schema";
import { type NavState, UnitState } from "../sync/state.js";
import { wrap } from "./wrap.js";

const wrapped = new WeakSet<Encoder>();

export function startLinesAfreshInViews(room: Room, currentState: () => NavState): void {
  const encoder: Encoder | undefined = Reflect.get(room, "_serializer").encoder;
  if (!encoder || wrapped.has(encoder)) return;
  wrapped.add(encoder);
  wrap(encoder, "encodeView", (encode, view: StateView) => {
    const entering = Array.from(view.changes.keys(), (refId) => encoder.root.changeTrees[refId]?.ref);
    return asOf(
      currentState().tick,
      entering.filter((entry) => entry instanceof UnitState),
      encode,
    );
  });
  wrap(encoder, "encodeAllView", (encode, view: StateView) => {
    const { tick, units } = currentState();
    return asOf(
      tick,
      [...units.values()].filter((entry) => view.has(entry)),
      encode,
    );
  });
}

function asOf(now: number, entries: UnitState[], encode: () => unknown): unknown {
  const set = (entry: UnitState, anchor: object): unknown =>
    entry.untracked(() => Object.assign(entry, anchor));
  const anchors = entries.map((entry) => {
    const { x, y, vx, vy, tick } = entry;
    set(entry, { x: x + vx * (now - tick), y: y + vy * (now - tick), tick: now });
    return { x, y, tick };
  });
  try {
    return encode();
  } finally {
    for (const [index, entry] of entries.entries()) set(entry, anchors[index]);
  }
}
